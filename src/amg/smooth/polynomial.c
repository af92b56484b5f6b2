/* The smoothers that are polynomials in inverse(D) A: Jacobi and Chebyshev. D is the l1 diagonal,
 * which bounds the spectrum by 1, so that an update needs no estimate of it.
 *
 * Chebyshev takes another D for two kinds of system. On a Hermitian level with nodes that is their
 * diagonal blocks, and the spectrum is estimated for each new set of values. For a nonsymmetric
 * system by unknown, see kernels/coupling.h. */
#include "amg/radius.h"
#include "amg/smooth/smoother.h"
#include "amg/smooth/spectrum.h"
#include "amg/smooth/steps.h"

#include <math.h>

/* Over the estimate, which is itself rounded up. The polynomial amplifies only beyond a further 8%
 * at degree 4, and 17% at degree 2. */
static const double RADIUS_MARGIN = 1.05;

typedef struct smoothing {
    rap_polynomial how;
    const void *scales;       /* inverse(D), for the own rows */
    double upper;             /* where a real spectrum ended at the setup; at most 1 */
    rap_vec for_estimates[2]; /* on a level with node inverses */
    void *inverse_by_kind;    /* on one with kinds, for the square view's rows */
} smoothing;

static const rap_polynomial *polynomial_of(const rap_level *level)
{
    return &((const smoothing *)level->smoother)->how;
}

static rap_fused_spmv spmv_of(const rap_level *level, rap_relaxation by, rap_vec b,
                              const rap_iterate *iterate)
{
    return (rap_fused_spmv){.b = b.values,
                            .scales = ((const smoothing *)level->smoother)->scales,
                            .scaled_rows = level->node_radius > 0 ? level->a.nodes.rows : 0,
                            .y = iterate->x.values,
                            .result = iterate->spare.values,
                            .alpha = by.step,
                            .beta = by.keep,
                            .gamma = by.recall,
                            .is_rounded = level->is_mixed};
}

/* From zero, the first step needs no A, and the second recalls nothing. */
static void before(const rap_level *level, rap_vec b, bool from_zero, rap_iterate *iterate)
{
    const rap_polynomial *how = polynomial_of(level);
    for (int k = 0; k < how->degree; k++, rap_exchange(iterate)) {
        const bool is_first = from_zero && k == 0;
        rap_fused_spmv spmv = spmv_of(level, how->steps[k], b, iterate);
        spmv.y = is_first ? NULL : spmv.y;
        spmv.is_scratch = is_first && how->degree == 2;
        spmv.gamma = from_zero && k == 1 ? 0 : spmv.gamma;
        rap_queue_spmv(iterate->pipeline, is_first ? NULL : &level->op, iterate->x, spmv);
    }
}

static void after(const rap_level *level, rap_vec b, rap_iterate *iterate)
{
    const rap_polynomial *how = polynomial_of(level);
    for (int k = 0; k < how->degree; k++, rap_exchange(iterate)) {
        const rap_fused_spmv spmv = spmv_of(level, how->steps[k], b, iterate);
        if (iterate->wanted_dot && k + 1 == how->degree)
            *iterate->wanted_dot =
                rap_flush_pipeline_with_dot(iterate->pipeline, iterate->x, spmv, b);
        else
            rap_queue_spmv(iterate->pipeline, &level->op, iterate->x, spmv);
    }
    iterate->wanted_dot = NULL;
}

static rap_status keep_smoothing(rap_level *level, rap_polynomial how, double upper)
{
    smoothing *state = rap_allocate_host(&level->arena, 1, sizeof *state);
    RAP_TRY(level->arena.status);
    *state = (smoothing){.how = how,
                         .scales = rap_own_values(level, level->diagonal.inverse).values,
                         .upper = upper};
    level->smoother = state;
    return RAP_SUCCESS;
}

static rap_status set_up_jacobi(rap_level *level)
{
    return keep_smoothing(level, rap_jacobi_steps(level->sweeps), 1);
}

/* Only a graph without triangles takes the spectrum up to 1. Long rows seldom have one, and there a
 * lower end saves about one iteration in twelve. It is tested on the finest level alone. A single
 * step gains from an end that is lower still, and so on coarse levels too. */
static rap_status choose_upper_end(const rap_level *level, double *upper)
{
    const double for_single_step = 0.8;
    const double lowered =
        fmax(rap_least_safe_upper_end(2), rap_least_safe_upper_end(level->sweeps));
    const rap_level *finest = rap_finest_of(level);
    bool is_within = level->number > 0 && ((const smoothing *)finest->smoother)->upper < 1;
    if (level->number == 0 && level->nnz >= RAP_LARGE_LEVEL && !rap_has_short_rows(level) &&
        !level->diagonal.node_inverses)
        RAP_TRY(rap_spectrum_is_within(level, lowered, &is_within));
    if (is_within && level->sweeps == 1 && finest->transfer.is_thin)
        *upper = fmax(for_single_step, rap_least_safe_upper_end(1));
    else
        *upper = is_within && level->number == 0 ? lowered : 1;
    return RAP_SUCCESS;
}

static rap_status set_up_chebyshev(rap_level *level)
{
    const bool has_nodes = level->diagonal.node_inverses != NULL;
    double upper = 1;
    RAP_TRY(choose_upper_end(level, &upper));
    RAP_TRY(keep_smoothing(level, rap_for_dominant_rows(level->sweeps), upper));
    smoothing *state = level->smoother;
    for (size_t k = 0; has_nodes && k < RAP_COUNT(state->for_estimates); k++)
        state->for_estimates[k] = rap_new_vec(&level->arena, rap_row_shape(&level->op));
    if (level->transfer.kinds)
        state->inverse_by_kind = rap_allocate_values(&level->arena, level->a, level->a.rows);
    return level->arena.status;
}

/* Chebyshev amplifies near the imaginary axis, and the more so the higher its degree. Up to degree
 * 4 it is the better smoother below this rotation, measured on central differences with uniform
 * winds and with jets. */
static bool chebyshev_diverges(const rap_level *level, rap_local_csr mirror, rap_diagonal diagonal)
{
    const double limit = 0.4 * fmin(1, 4.0 / level->sweeps);
    rap_context *ctx = level->arena.ctx;
    if (rap_share_values(level, diagonal.inverse) != RAP_SUCCESS)
        return false;
    return rap_on_any_rank(ctx, rap_smooth_values(level)->count_rotating_rows(
                                    &ctx->queue, level->a, mirror, diagonal, limit) > 0);
}

/* Returns whether it had to take the mild polynomial. */
static bool tune_for_nonsymmetric(const rap_level *level, smoothing *state)
{
    rap_context *ctx = level->arena.ctx;
    const rap_local_csr mirror = rap_refresh_mirror(ctx, &level->mirror, &level->op);
    rap_diagonal diagonal = level->diagonal;
    if (state->inverse_by_kind) {
        rap_smooth_values(level)->invert_by_kind(&ctx->queue, level->a, mirror, diagonal,
                                                 level->transfer.kinds, state->inverse_by_kind);
        diagonal.inverse = state->inverse_by_kind;
    }
    const bool diverges = chebyshev_diverges(level, mirror, diagonal);
    state->scales = rap_own_values(level, diagonal.inverse).values;
    state->how = (diverges ? rap_for_half_disc : rap_for_dominant_rows)(level->sweeps);
    return diverges;
}

static void tune_for_hermitian(rap_level *level, smoothing *state)
{
    const rap_diagonal *diagonal = &level->diagonal;
    if (diagonal->node_inverses)
        level->node_radius =
            rap_estimate_node_radius(level, state->for_estimates[0], state->for_estimates[1]);
    const bool is_by_node = level->node_radius > 0;
    state->scales =
        is_by_node ? diagonal->node_inverses : rap_own_values(level, diagonal->inverse).values;
    state->how = rap_for_real_spectrum(
        level->sweeps, is_by_node ? RADIUS_MARGIN * level->node_radius : state->upper);
}

static void tune_chebyshev(rap_level *level, bool is_hermitian)
{
    level->node_radius = 0;
    if (is_hermitian)
        tune_for_hermitian(level, level->smoother);
    rap_set_note(level, RAP_NOTE_MILD_SMOOTHER,
                 !is_hermitian && tune_for_nonsymmetric(level, level->smoother));
}

const rap_smoother_method rap_l1_jacobi = {.is_symmetric = true,
                                           .uses_pipeline = true,
                                           .default_sweeps = 1,
                                           .passes = 1,
                                           .setup = set_up_jacobi,
                                           .before = before,
                                           .after = after};

const rap_smoother_method rap_chebyshev = {.is_symmetric = true,
                                           .uses_pipeline = true,
                                           .passes = 1,
                                           .setup = set_up_chebyshev,
                                           .tune = tune_chebyshev,
                                           .before = before,
                                           .after = after};

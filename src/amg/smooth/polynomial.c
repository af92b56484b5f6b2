/* The smoothers that are polynomials in inverse(D) A: Jacobi and Chebyshev. D is the l1 diagonal,
 * which bounds the spectrum by 1, so that an update needs no estimate of it.
 *
 * Chebyshev takes another D for three kinds of system. For a Hermitian operator with nodes it is
 * their diagonal blocks, and the spectrum is estimated for each new set of values. For a
 * nonsymmetric system by unknown, see kernels/coupling.h, and for one by node
 * kernels/node_scales.h. */
#include "amg/operator/lanczos.h"
#include "amg/smooth/coefficients.h"

#include <math.h>

typedef struct smoothing {
    rap_polynomial polynomial;
    const void *scales;       /* inverse(D), for the own rows; NULL if D is the l1 diagonal */
    int32_t scale_block_size; /* of a block of D, or 0 if that is diagonal */
    void *inverse_by_kind;    /* for a system by unknown, with ghosts */
    void *node_scales[2];     /* for a system by node, and for its transpose */
} smoothing;

static rap_fused_spmv spmv_of(const smoothing *state, int k, rap_vec b, const rap_iterate *iterate)
{
    const rap_sweep sweep = state->polynomial.sweeps[k];
    rap_fused_spmv spmv = rap_sweep_spmv(iterate, b);
    spmv.scales = state->scales ? state->scales : iterate->l1_inverse;
    if (iterate->is_transposed && state->scales && state->scales == state->node_scales[false])
        spmv.scales = state->node_scales[true];
    spmv.scale_block_size = state->scale_block_size;
    spmv.y = iterate->x.values;
    spmv.alpha = sweep.alpha;
    spmv.beta = sweep.beta;
    spmv.gamma = sweep.gamma;
    return spmv;
}

/* The second sweep from zero has no earlier x, and its x is a multiple of inverse(D) b. */
static void read_only_x(const smoothing *state, rap_fused_spmv *second)
{
    second->beta += second->alpha / state->polynomial.sweeps[0].alpha;
    second->b = NULL;
    second->gamma = 0;
}

/* From zero, the first sweep needs no A. */
static void before(const rap_smoother_instance *smoother, rap_vec b, rap_iterate *iterate)
{
    const smoothing *state = smoother->state;
    const int degree = state->polynomial.degree;
    for (int k = 0; k < degree; k++, rap_swap_with_spare(iterate)) {
        const bool is_first = iterate->is_zero && k == 0;
        rap_fused_spmv spmv = spmv_of(state, k, b, iterate);
        spmv.y = is_first ? NULL : spmv.y;
        spmv.is_scratch = is_first && degree == 2;
        if (iterate->is_zero && k == 1)
            read_only_x(state, &spmv);
        rap_queue_spmv(iterate->pipeline, is_first ? NULL : iterate->a, iterate->x, spmv);
    }
    iterate->is_zero = false;
}

static void after(const rap_smoother_instance *smoother, rap_vec b, rap_iterate *iterate)
{
    const smoothing *state = smoother->state;
    const int degree = state->polynomial.degree;
    for (int k = 0; k < degree; k++, rap_swap_with_spare(iterate)) {
        const rap_fused_spmv spmv = spmv_of(state, k, b, iterate);
        if (iterate->wanted_dot && k + 1 == degree)
            *iterate->wanted_dot =
                rap_flush_pipeline_with_dot(iterate->pipeline, iterate->x, spmv, b);
        else
            rap_queue_spmv(iterate->pipeline, iterate->a, iterate->x, spmv);
    }
    iterate->wanted_dot = NULL;
}

static rap_status set_up_jacobi(rap_smoother_instance *smoother, rap_arena *arena)
{
    (void)arena;
    smoothing *state = smoother->state;
    state->polynomial = rap_jacobi_sweeps(smoother->settings.sweeps);
    return RAP_SUCCESS;
}

static rap_status set_up_chebyshev(rap_smoother_instance *smoother, rap_arena *arena)
{
    const rap_local_csr a = smoother->a->square;
    smoothing *state = smoother->state;
    state->polynomial = rap_for_dominant_rows(smoother->settings.sweeps);
    if (smoother->settings.kinds)
        state->inverse_by_kind = rap_allocate_values(arena, a, a.rows);
    for (int k = 0; smoother->settings.inverts_nodes && k < 2; k++)
        state->node_scales[k] = rap_allocate_values(arena, a, a.rows * a.nodes.rows);
    return arena->status;
}

/* Chebyshev amplifies near the imaginary axis, and the more so the higher its degree. Up to degree
 * 4 it is the better smoother below this rotation, measured on central differences with uniform
 * winds and with jets.
 *
 * Testing every row takes a fifth of a step on quadratic tetrahedra. So a large level tests one in
 * eight, at random; the narrowest jet across it has some 40 rows. */
static bool chebyshev_diverges(const rap_operator *a, int degree, rap_local_csr mirror,
                               rap_diagonal diagonal)
{
    const double limit = 0.4 * fmin(1, 4.0 / degree);
    const int64_t least_sampled_rows = 1 << 16;
    const uint64_t skipping_bits = a->matrix.rows.total >= least_sampled_rows ? 7 : 0;
    if (rap_exchange_values(a, diagonal.inverse) != RAP_SUCCESS)
        return false;
    const int64_t rows = rap_smooth_values(a->ctx, a->square)
                             ->count_rotating_rows(&a->ctx->queue, a->square, mirror, diagonal,
                                                   limit, a->matrix.rows.first, skipping_bits);
    return rap_on_any_rank(a->ctx, rows > 0);
}

static void tune_for_nonsymmetric(rap_smoother_instance *smoother)
{
    const rap_operator *a = smoother->a;
    const int degree = smoother->settings.sweeps;
    smoothing *state = smoother->state;
    const rap_local_csr mirror = rap_refresh_mirror(a->ctx, &a->mirror, &a->matrix);
    rap_diagonal diagonal = a->diagonal;
    if (state->inverse_by_kind) {
        rap_smooth_values(a->ctx, a->square)
            ->invert_by_kind(&a->ctx->queue, a->square, mirror, diagonal, smoother->settings.kinds,
                             state->inverse_by_kind);
        diagonal.inverse = state->inverse_by_kind;
    }
    smoother->is_mild = chebyshev_diverges(a, degree, mirror, diagonal);
    state->scales = rap_own_values(a, state->inverse_by_kind).values;
    state->polynomial = (smoother->is_mild ? rap_for_half_disc : rap_for_dominant_rows)(degree);
}

/* Where mass and coupling balance, the spectrum lies far off the real axis. Chebyshev's weights
 * took up to four times the iterations of plain sweeps on Cahn-Hilliard's equations. */
static void tune_for_nodes(const rap_smoother_instance *smoother)
{
    const rap_operator *a = smoother->a;
    smoothing *state = smoother->state;
    rap_smooth_values(a->ctx, a->square)
        ->find_node_scales(&a->ctx->queue, a->square, a->diagonal, state->node_scales[false],
                           state->node_scales[true]);
    state->scales = state->node_scales[false];
    state->scale_block_size = a->square.nodes.rows;
    state->polynomial = rap_jacobi_sweeps(smoother->settings.sweeps);
}

/* Fixed rows have the eigenvalue 1, where the second polynomial is smaller. Where their columns
 * remain, a caller's CG needs them nearly solved. That costs our own about one iteration. */
static rap_polynomial polynomial_for_l1(rap_smoother_settings settings, rap_symmetry symmetry)
{
    return symmetry == RAP_HERMITIAN ? rap_for_real_spectrum(settings.sweeps, settings.spectrum_end)
                                     : rap_for_dominant_rows(settings.sweeps);
}

static void tune_chebyshev(rap_smoother_instance *smoother, rap_symmetry symmetry,
                           rap_scratch scratch)
{
    const rap_operator *a = smoother->a;
    smoothing *state = smoother->state;
    const bool has_real_spectrum = symmetry != RAP_NONSYMMETRIC;
    const double radius =
        has_real_spectrum && a->diagonal.node_inverses ? rap_estimate_node_radius(a, scratch) : 0;
    const bool is_by_node = radius > 0;
    state->scale_block_size = is_by_node ? a->square.nodes.rows : 0;
    smoother->is_mild = false;
    if (has_real_spectrum) {
        state->scales = is_by_node ? a->diagonal.node_inverses : NULL;
        state->polynomial = is_by_node ? rap_for_estimated_radius(smoother->settings.sweeps, radius)
                                       : polynomial_for_l1(smoother->settings, symmetry);
    } else if (smoother->settings.inverts_nodes) {
        tune_for_nodes(smoother);
    } else {
        tune_for_nonsymmetric(smoother);
    }
    smoother->tuning = rap_fold(rap_fold(rap_fold(0, symmetry), smoother->is_mild), radius);
}

const rap_smoother_method rap_l1_jacobi = {.is_symmetric = true,
                                           .uses_pipeline = true,
                                           .takes_any_order = true,
                                           .default_sweeps = 1,
                                           .spmvs_per_sweep = 1,
                                           .state_bytes = sizeof(smoothing),
                                           .setup = set_up_jacobi,
                                           .before = before,
                                           .after = after};

const rap_smoother_method rap_chebyshev = {.is_symmetric = true,
                                           .uses_pipeline = true,
                                           .takes_any_order = true,
                                           .spmvs_per_sweep = 1,
                                           .state_bytes = sizeof(smoothing),
                                           .setup = set_up_chebyshev,
                                           .tune = tune_chebyshev,
                                           .before = before,
                                           .after = after};

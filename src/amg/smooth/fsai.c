/* Chebyshev in M A, where M is a factorised sparse approximate inverse. The spectrum is estimated
 * for each new set of values. For values that M cannot serve, the usual Chebyshev smoother runs. */
#include "amg/operator/lanczos.h"
#include "amg/smooth/approximate_inverse.h"
#include "amg/smooth/coefficients.h"

extern const rap_smoother_method rap_chebyshev;

typedef struct fsai {
    rap_approximate_inverse m;
    rap_vec residual;
    rap_polynomial polynomial; /* of degree 0 while M does not serve */
    rap_smoother_instance fallback;
} fsai;

static rap_status setup(rap_smoother_instance *smoother, rap_arena *arena)
{
    fsai *state = smoother->state;
    RAP_TRY(rap_plan_approximate_inverse(arena, smoother->a, RAP_WIDE_MULTIVECTOR, &state->m));
    state->residual = rap_column_shape(&state->m.u);
    state->residual.width = RAP_WIDE_MULTIVECTOR;
    state->residual = rap_new_vec(arena, state->residual);
    RAP_TRY(arena->status);
    return rap_make_smoother(arena, &rap_chebyshev, smoother->a, smoother->settings,
                             &state->fallback);
}

static rap_status update(rap_smoother_instance *smoother)
{
    fsai *state = smoother->state;
    rap_update_approximate_inverse(&state->m);
    return rap_update_smoother(&state->fallback);
}

static void multiply(const void *m, rap_vec r, rap_vec z)
{
    rap_run_approximate_inverse(m, r, rap_product_spmv(z, false));
}

/* A transposed cycle uses M as it is. A complex M is its own adjoint, but not its own transpose. */
static void tune(rap_smoother_instance *smoother, rap_symmetry symmetry, rap_scratch scratch)
{
    const rap_operator *a = smoother->a;
    fsai *state = smoother->state;
    const bool may_serve =
        symmetry == RAP_HERMITIAN &&
        (smoother->settings.is_transposed_as_adjoint || !rap_is_complex(a->square.value_type));
    const double radius = may_serve ? rap_estimate_radius(a, multiply, &state->m, scratch) : 0;
    smoother->lacks_fsai = !(radius > 0);
    if (radius > 0) {
        state->polynomial = rap_for_estimated_radius(smoother->settings.sweeps, radius);
        smoother->is_mild = false;
        smoother->tuning = rap_fold(0, radius);
        return;
    }
    state->polynomial.degree = 0;
    state->fallback.method->tune(&state->fallback, symmetry, scratch);
    smoother->is_mild = state->fallback.is_mild;
    smoother->tuning = state->fallback.tuning;
}

static rap_vec residual_of(const fsai *state, rap_vec b, const rap_iterate *iterate)
{
    rap_vec residual = state->residual;
    residual.width = b.width;
    rap_fused_spmv spmv = rap_sweep_spmv(iterate, b);
    spmv.result = residual.values;
    if (!iterate->is_zero)
        rap_queue_spmv(iterate->pipeline, iterate->a, iterate->x, spmv);
    rap_flush_pipeline(iterate->pipeline);
    return iterate->is_zero ? rap_with_room(state->m.a->ctx, b, residual) : residual;
}

/* From zero, the first sweep has no x, and the second has no earlier x. */
static void apply_polynomial(const fsai *state, rap_vec b, rap_iterate *iterate)
{
    const bool is_from_zero = iterate->is_zero;
    for (int k = 0; k < state->polynomial.degree; k++, rap_swap_with_spare(iterate)) {
        const rap_sweep sweep = state->polynomial.sweeps[k];
        const rap_fused_spmv spmv = {.y = iterate->is_zero ? NULL : iterate->x.values,
                                     .result = iterate->spare.values,
                                     .alpha = -sweep.alpha,
                                     .beta = sweep.beta,
                                     .gamma = is_from_zero && k == 1 ? 0 : sweep.gamma};
        rap_run_approximate_inverse(&state->m, residual_of(state, b, iterate), spmv);
        iterate->is_zero = false;
    }
}

static void before(const rap_smoother_instance *smoother, rap_vec b, rap_iterate *iterate)
{
    const fsai *state = smoother->state;
    if (state->polynomial.degree > 0)
        apply_polynomial(state, b, iterate);
    else
        state->fallback.method->before(&state->fallback, b, iterate);
}

static void after(const rap_smoother_instance *smoother, rap_vec b, rap_iterate *iterate)
{
    const fsai *state = smoother->state;
    if (state->polynomial.degree > 0)
        apply_polynomial(state, b, iterate);
    else
        state->fallback.method->after(&state->fallback, b, iterate);
}

const rap_smoother_method rap_fsai = {.is_symmetric = true,
                                      .uses_pipeline = true,
                                      .needs_tuning = true,
                                      .spmvs_per_sweep = 2,
                                      .state_bytes = sizeof(fsai),
                                      .setup = setup,
                                      .update = update,
                                      .tune = tune,
                                      .before = before,
                                      .after = after};

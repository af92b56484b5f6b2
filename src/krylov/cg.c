/* Preconditioned conjugate gradients. A and the cycle may both be negative definite. */
#include "krylov/inner.h"

#include <math.h>

static int64_t vector_count(const rap_solve_options *options)
{
    (void)options;
    return 2;
}

/* The quadratic forms of a Hermitian operator are real but for rounding. */
static rap_scalars real_parts(rap_scalars forms)
{
    for (int m = 0; m < RAP_WIDE_MULTIVECTOR; m++)
        forms.of[m] = creal(forms.of[m]);
    return forms;
}

/* A definite operator's forms keep the sign of the first. Returns whether any track is left. */
static bool keep_definite(rap_inner_solve *inner, rap_scalars forms, rap_scalars first)
{
    for (int m = -1; (m = rap_next_running(inner, m)) >= 0;) {
        const double form = creal(first.of[m]) < 0 ? -creal(forms.of[m]) : creal(forms.of[m]);
        if (!isfinite(form))
            rap_end_track(inner, m, RAP_STOP_BREAKDOWN);
        else if (form <= 0)
            rap_end_track(inner, m, RAP_STOP_INDEFINITE);
    }
    return inner->running != 0;
}

static void run(rap_inner_solve *inner)
{
    const rap_vec p = inner->work[0];
    const rap_vec z = inner->work[1]; /* the preconditioned residual, then A p */
    const rap_scalars first = real_parts(rap_precondition_and_dot(inner, false, p));
    for (rap_scalars rz = first; keep_definite(inner, rz, first);) {
        const rap_scalars curvature = real_parts(rap_multiply_and_dot(inner, p, z));
        if (!keep_definite(inner, curvature, first) ||
            !rap_next_iteration(inner,
                                rap_advance(inner, rap_quotients(inner, rz, curvature), p, z)))
            return;
        const rap_scalars previous = rz;
        rz = real_parts(rap_precondition_and_dot(inner, true, z));
        rap_inner_add(inner, z, rap_quotients(inner, rz, previous), p, p);
    }
}

const rap_krylov_method rap_cg = {
    .name = "CG", .needs_symmetry = true, .vector_count = vector_count, .run = run};

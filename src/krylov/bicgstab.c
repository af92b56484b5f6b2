/* BiCGStab (van der Vorst, 1992), preconditioned on the right. From p = shadow = r and
 * rho = shadow^H r, an iteration is
 *
 *     z = M p,  v = A z,  sigma = shadow^H v,  alpha = rho / sigma,  e += alpha z,  r -= alpha v
 *     z = M r,  t = A z,  omega = (t^H r) / (t^H t),  e += omega z,  r -= omega t
 *     rho' = shadow^H r,  beta = rho' / (sigma omega),  p = r + beta (p - omega v)
 *
 * That beta equals the usual (rho' / rho) (alpha / omega). A column that reaches its target in the
 * first line skips the second. */
#include "krylov/inner.h"

enum { SHADOW, P, Z, V, T, VECTORS };

static int64_t vector_count(const rap_solve_options *options)
{
    (void)options;
    return VECTORS;
}

static rap_column_set above_target(const rap_inner_solve *inner, rap_scalars norms)
{
    rap_column_set above = 0;
    for (int col = -1; (col = rap_next_running(inner, col)) >= 0;)
        above |= (unsigned)!rap_reaches_target(inner, col, creal(norms.of[col])) << col;
    return above;
}

/* The second half of an iteration. Sets omega in the chosen columns, and returns the norms of r. */
static rap_scalars stabilise(rap_inner_solve *inner, rap_column_set chosen, rap_scalars *omega)
{
    const rap_vec z = inner->work[Z];
    const rap_vec t = inner->work[T];
    rap_inner_precondition(inner, inner->r, z);
    rap_inner_multiply(inner, z, t);
    rap_scalars dots[2];
    rap_two_dots_each(inner->ctx, t, t, inner->r, dots);
    for (int col = 0; col < RAP_WIDE_MULTIVECTOR; col++) {
        const double tt = creal(dots[0].of[col]);
        const double complex tr = dots[1].of[col];
        if (rap_has_column(chosen, col) && tt > 0)
            omega->of[col] = tr / tt;
    }
    return rap_update_iterate(inner, *omega, z, t);
}

/* Where rho is 0 the column stops, and its next inner solve starts with a new shadow residual. */
static rap_scalars find_beta(rap_inner_solve *inner, rap_scalars rho, rap_scalars sigma,
                             rap_scalars omega)
{
    rap_scalars divisors = {0};
    for (int col = -1; (col = rap_next_running(inner, col)) >= 0;) {
        divisors.of[col] = sigma.of[col] * omega.of[col];
        if (rho.of[col] == 0)
            rap_stop_column(inner, col, RAP_STOP_CONVERGED);
    }
    return rap_inner_divide(inner, rho, divisors);
}

static void run(rap_inner_solve *inner)
{
    rap_context *ctx = inner->ctx;
    const rap_vec r = inner->r;
    const rap_vec shadow = inner->work[SHADOW];
    const rap_vec p = inner->work[P];
    const rap_vec z = inner->work[Z];
    const rap_vec v = inner->work[V];
    rap_assign(ctx, r, shadow);
    rap_assign(ctx, r, p);
    rap_scalars rho = rap_dot_each(ctx, shadow, r);
    while (inner->running) {
        rap_inner_precondition(inner, p, z);
        rap_inner_multiply(inner, z, v);
        const rap_scalars sigma = rap_dot_each(ctx, shadow, v);
        if (!rap_can_divide(inner, sigma))
            return;
        const rap_scalars alpha = rap_inner_divide(inner, rho, sigma);
        rap_scalars norms = rap_update_iterate(inner, alpha, z, v);
        rap_scalars omega = {0};
        const rap_column_set unfinished = above_target(inner, norms);
        if (unfinished)
            norms = stabilise(inner, unfinished, &omega);
        if (!rap_end_iteration(inner, norms) || !rap_can_divide(inner, omega))
            return;
        rho = rap_dot_each(ctx, shadow, r);
        const rap_scalars beta = find_beta(inner, rho, sigma, omega);
        rap_inner_add(inner, p, rap_negated(omega), v, p);
        rap_inner_add(inner, r, beta, p, p);
    }
}

const rap_krylov_method rap_bicgstab = {
    .name = "BiCGStab", .applies_twice = true, .vector_count = vector_count, .run = run};

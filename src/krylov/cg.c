/* Preconditioned conjugate gradients (Hestenes and Stiefel, 1952). From p = M r and rho = r^H p, an
 * iteration is
 *
 *     q = A p,  alpha = rho / (p^H q),  e += alpha p,  r -= alpha q
 *     z = M r,  rho' = r^H z,  beta = rho' / rho,  p = z + beta p
 *
 * A and M may both be negative definite. Where only the columns of fixed rows make A nonsymmetric,
 * those rows are solved first. All vectors are then zero there, and A acts as if it were Hermitian.
 */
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
    for (int col = 0; col < RAP_WIDE_MULTIVECTOR; col++)
        forms.of[col] = creal(forms.of[col]);
    return forms;
}

/* Stops the columns whose quadratic form has lost the sign of the first, which cannot happen if A
 * and M are definite. Returns whether any column is still running. */
static bool check_definite(rap_inner_solve *inner, rap_scalars forms, rap_scalars first)
{
    for (int col = -1; (col = rap_next_running(inner, col)) >= 0;) {
        const double form = creal(first.of[col]) < 0 ? -creal(forms.of[col]) : creal(forms.of[col]);
        if (!isfinite(form))
            rap_stop_column(inner, col, RAP_STOP_BREAKDOWN);
        else if (form <= 0)
            rap_stop_column(inner, col, RAP_STOP_INDEFINITE);
    }
    return inner->running != 0;
}

static void add_energy(rap_inner_solve *inner, rap_scalars alpha, rap_scalars rho)
{
    for (int col = -1; (col = rap_next_running(inner, col)) >= 0;)
        inner->progress[col].energy += fabs(creal(alpha.of[col]) * creal(rho.of[col]));
}

static void eliminate_fixed_rows(rap_inner_solve *inner, rap_vec p, rap_vec q)
{
    const rap_preconditioner_form m = inner->solver->m;
    const rap_scalars ones = {{1, 1, 1, 1, 1, 1, 1, 1}};
    m.solve_fixed_rows(m.self, inner->r, p);
    rap_inner_multiply(inner, p, q);
    (void)rap_update_iterate(inner, ones, p, q);
}

static void run(rap_inner_solve *inner)
{
    const rap_vec p = inner->work[0];
    const rap_vec z = inner->work[1];
    const rap_vec q = z; /* they are never needed at the same time */
    if (inner->solver->m.solve_fixed_rows)
        eliminate_fixed_rows(inner, p, q);
    const rap_scalars first_rho = real_parts(rap_precondition_and_dot(inner, false, p));
    rap_scalars rho = first_rho;
    while (check_definite(inner, rho, first_rho)) {
        const rap_scalars pq = real_parts(rap_multiply_and_dot(inner, p, q));
        if (!check_definite(inner, pq, first_rho))
            return;
        const rap_scalars alpha = rap_inner_divide(inner, rho, pq);
        add_energy(inner, alpha, rho);
        const rap_scalars norms = rap_update_iterate(inner, alpha, p, q);
        if (!rap_end_iteration(inner, norms))
            return;
        const rap_scalars old_rho = rho;
        rho = real_parts(rap_precondition_and_dot(inner, true, z));
        const rap_scalars beta = rap_inner_divide(inner, rho, old_rho);
        rap_inner_add(inner, z, beta, p, p);
    }
}

const rap_krylov_method rap_cg = {
    .name = "CG", .needs_symmetry = true, .vector_count = vector_count, .run = run};

/* The FSAI smoother, beyond the contract that smoothers.c holds it to. */
#include "amg/cycle_checks.h"
#include "amg/suite.h"
#include "amg/system_matrices.h"
#include "support/reference.h"

#include <stdlib.h>

static const rap_amg_options FSAI = {.smoother = RAP_SMOOTHER_FSAI, .coarse_rows = FEW_COARSE_ROWS};

/* Returns the iterations. */
static int64_t assert_right_x(const hierarchy *h)
{
    const number *exact = noise(h, 1, 1);
    const solution s =
        try_solve(h, reference_spmv(h->a, exact), NULL, (rap_solve_options){.tolerance = 1e-11});
    ASSERT_OK(h->ctx, s.status);
    assert_values_near(s.x, exact, h->a.rows, 1e-5);
    return s.report.iterations;
}

/* Dense Hermitian blocks on the diagonal, with the ratio^|i - j| of Kac, Murdock and Szego. */
static host_matrix dense_blocks(int64_t size, number ratio)
{
    const int64_t rows = 8 * size;
    host_matrix a = start_matrix(rows, rows, rows * size);
    for (int64_t i = 0; i < rows; i++) {
        for (int64_t j = i - i % size; j < i - i % size + size; j++) {
            number entry = 1;
            for (int64_t k = 0; k < llabs(i - j); k++)
                entry *= j > i ? ratio : conj(ratio);
            add_entry(&a, j, entry);
        }
        end_row(&a);
    }
    return a;
}

/* The inverse factor of those blocks is bidiagonal, so it is exact even where rows are cut short.
 * Smoothing alone then gives a multiple of inverse(A). */
static void assert_exact_inverse(test_type type, host_matrix a)
{
    const rap_amg_options options = {.smoother = RAP_SMOOTHER_FSAI,
                                     .max_levels = 1,
                                     .sweeps = 1,
                                     .coarse_rows = FEW_COARSE_ROWS};
    const hierarchy h = new_hierarchy(new_context(), a, (matrix_form){.type = type}, options);
    const number *x = noise(&h, 1, 2);
    number *z = apply(&h, reference_spmv(a, x));
    const number factor = reference_dot(x, z, a.rows) / reference_dot(x, x, a.rows);
    for (int64_t i = 0; i < a.rows; i++)
        z[i] /= factor;
    assert_values_near(z, x, a.rows, 1e-3);
}

START_TEST(an_inverse_that_fits_the_pattern_is_found)
{
    const test_type type = type_at(_i);
    const number ratio = is_complex(type.value) ? make_number(0.5, 0.5) : 0.75;
    assert_exact_inverse(type, dense_blocks(20, ratio));
    assert_exact_inverse(type, scaled_matrix(dense_blocks(20, ratio), -4));
    assert_exact_inverse(type, with_rows_reversed(dense_blocks(60, ratio)));
}

START_TEST(a_thin_plate_takes_fewer_iterations)
{
    rap_context *ctx = new_context();
    const plate shape = thin_plate(12, 0.05);
    const matrix_form form = {.type = DOUBLE_32};
    rap_amg_options options = {.block_size = 3,
                               .near_nullspace = plate_modes(ctx, shape, 0, shape.nodes)};
    const hierarchy usual = new_hierarchy(ctx, shape.a, form, options);
    options.smoother = RAP_SMOOTHER_FSAI;
    const hierarchy h = new_hierarchy(ctx, shape.a, form, options);
    ck_assert_int_le(3 * assert_right_x(&h), 2 * assert_right_x(&usual));
}

START_TEST(awkward_matrices_get_the_right_x)
{
    const int rows = usual_rows();
    const host_matrix matrices[] = {disordered(grid(rows)), with_rows_reversed(star(1500)),
                                    dirichlet_grid(rows), disconnected_triples(rows),
                                    shifted_grid(400, -0.1)};
    for (int k = 0; k < COUNT(matrices); k++) {
        const hierarchy h = new_plain_hierarchy(matrices[k], FSAI);
        (void)assert_right_x(&h);
    }
}

START_TEST(chebyshev_serves_while_the_values_are_not_hermitian)
{
    const host_matrix a = grid(usual_rows());
    const host_matrix skew = with_entry(a, 0, 1, -0.25);
    hierarchy h = new_plain_hierarchy(a, FSAI);
    hierarchy usual = new_plain_hierarchy(a, (rap_amg_options){.coarse_rows = FEW_COARSE_ROWS});
    const number *r = noise(&h, 1, 3);
    const number *first = apply(&h, r);
    ASSERT_OK(h.ctx, update_values(&h, skew, RAP_REUSE_GALERKIN));
    ASSERT_OK(usual.ctx, update_values(&usual, skew, RAP_REUSE_GALERKIN));
    assert_values_near(apply(&h, r), apply(&usual, r), a.rows, 1e-12);
    ASSERT_OK(h.ctx, update_values(&h, a, RAP_REUSE_GALERKIN));
    assert_values_near(apply(&h, r), first, a.rows, 1e-12);
}

void add_fsai_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_inverse_that_fits_the_pattern_is_found, 0, type_count());
    tcase_add_test(tests, a_thin_plate_takes_fewer_iterations);
    tcase_add_test(tests, awkward_matrices_get_the_right_x);
    tcase_add_test(tests, chebyshev_serves_while_the_values_are_not_hermitian);
}

/* The FSAI smoother, beyond the contract that smoothers.c holds it to. */
#include "amg/cycle_checks.h"
#include "amg/suite.h"
#include "amg/system_matrices.h"
#include "support/reference.h"

#include <stdlib.h>
#include <string.h>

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
static void assert_exact_inverse(test_type type, host_matrix a, int32_t block_size)
{
    const rap_amg_options options = {.method = RAP_METHOD_AGGREGATION,
                                     .block_size = block_size,
                                     .smoother = RAP_SMOOTHER_FSAI,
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
    const test_type type = type_at(_i / 2);
    const int32_t block_size = _i % 2 ? 4 : 1;
    const number ratio = is_complex(type.value) ? make_number(0.5, 0.5) : 0.75;
    assert_exact_inverse(type, dense_blocks(20, ratio), block_size);
    assert_exact_inverse(type, scaled_matrix(dense_blocks(20, ratio), -4), block_size);
    assert_exact_inverse(type, with_rows_reversed(dense_blocks(60, ratio)), block_size);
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

/* Springs, 10,000 times as stiff as the solid, tie some nodes to the mean of two others. */
static host_matrix with_penalty_ties(host_matrix a)
{
    const number stiffness = 1e4 * a.values[0];
    const number one = 1;
    host_matrix gaps = start_matrix(a.rows, a.cols, 3 * a.rows);
    for (int64_t i = 3; i + 3 < a.rows; i++) {
        if (i / 3 % 3 != 1)
            continue;
        add_entry(&gaps, i - 3, -0.5);
        add_entry(&gaps, i, 1);
        add_entry(&gaps, i + 3, -0.5);
        end_row(&gaps);
    }
    return reference_csrgemm((reference_terms){
        RAP_VALUE_DOUBLE, &stiffness, reference_op(gaps, RAP_OP_TRANSPOSE), gaps, &one, a});
}

START_TEST(a_slow_solve_with_penalty_ties_is_advised_what_resolves_them)
{
    rap_context *ctx = new_context();
    const plate shape = thin_plate(11, 1);
    const matrix_form form = {.type = DOUBLE_32};
    rap_amg_options options = {.block_size = 3,
                               .near_nullspace = plate_modes(ctx, shape, 0, shape.nodes)};
    hierarchy h = new_hierarchy(ctx, with_penalty_ties(shape.a), form, options);
    for (int step = 0; step < 2; step++) {
        const solution slow = try_solve(&h, noise(&h, 1, 1), NULL, (rap_solve_options){0});
        ASSERT_OK(ctx, slow.status);
        ck_assert_ptr_nonnull(strstr(slow.report.advice, "the fsai smoother"));
        ASSERT_OK(ctx, update_values(&h, scaled_matrix(h.a, 2), RAP_REUSE_GALERKIN));
    }
    options.smoother = RAP_SMOOTHER_FSAI;
    h = new_hierarchy(ctx, h.a, form, options);
    const solution fast = try_solve(&h, noise(&h, 1, 1), NULL, (rap_solve_options){0});
    ASSERT_OK(ctx, fast.status);
    ck_assert_int_le(fast.report.iterations, 60);
    ck_assert_str_eq(fast.report.advice, "");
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
    ck_assert(level_report(h.amg, 0).notes & RAP_NOTE_NO_FSAI);
    ASSERT_OK(h.ctx, update_values(&h, a, RAP_REUSE_GALERKIN));
    assert_values_near(apply(&h, r), first, a.rows, 1e-12);
    ck_assert(!(amg_report(h.amg).notes & RAP_NOTE_NO_FSAI));
}

void add_fsai_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_inverse_that_fits_the_pattern_is_found, 0, 2 * type_count());
    tcase_add_test(tests, a_thin_plate_takes_fewer_iterations);
    tcase_add_loop_test(tests, a_slow_solve_with_penalty_ties_is_advised_what_resolves_them, 0,
                        test_size(1, 0));
    tcase_add_test(tests, awkward_matrices_get_the_right_x);
    tcase_add_test(tests, chebyshev_serves_while_the_values_are_not_hermitian);
}

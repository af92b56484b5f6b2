/* The fixed depths of an update, and what a failed one leaves behind. */
#include "amg/matrices.h"
#include "amg/suite.h"

#include <math.h>
#include <string.h>

/* The depths that reuse every pattern come first. */
static const struct {
    rap_method method;
    rap_reuse reuse;
    rap_smoother smoother;
} CASES[] = {
    {RAP_METHOD_CLASSICAL, RAP_REUSE_GALERKIN, RAP_SMOOTHER_AUTO},
    {RAP_METHOD_CLASSICAL, RAP_REUSE_GALERKIN, RAP_SMOOTHER_GAUSS_SEIDEL},
    {RAP_METHOD_AGGREGATION, RAP_REUSE_GALERKIN, RAP_SMOOTHER_L1_JACOBI},
    {RAP_METHOD_AGGREGATION, RAP_REUSE_WEIGHTS, RAP_SMOOTHER_AUTO},
    {RAP_METHOD_PLAIN_AGGREGATION, RAP_REUSE_WEIGHTS, RAP_SMOOTHER_GAUSS_SEIDEL},
    {RAP_METHOD_CLASSICAL, RAP_REUSE_REBUILD, RAP_SMOOTHER_GAUSS_SEIDEL},
    {RAP_METHOD_AGGREGATION, RAP_REUSE_REBUILD, RAP_SMOOTHER_AUTO},
};
enum { NUMERIC_CASES = 5 };

static host_matrix at_time(double time)
{
    return diffusion(test_size(40, 10), time);
}

static hierarchy hierarchy_for(int i, host_matrix a)
{
    const rap_amg_options options = {.method = CASES[i].method,
                                     .smoother = CASES[i].smoother,
                                     .coarse_rows = FEW_COARSE_ROWS,
                                     .plan_budget = i % 3 == 1 ? RAP_NONE : 0};
    const matrix_form form = {DOUBLE_32, (placement)(i % PLACEMENTS), i % 2};
    return new_hierarchy(new_context(), a, form, options);
}

START_TEST(numeric_update_allocates_nothing_and_keeps_the_patterns)
{
    hierarchy h = hierarchy_for(_i, at_time(0));
    const rap_matrix *p = level_report(h.amg, 0).p;
    const host_matrix old_p = read_matrix(p);
    const host_matrix later = at_time(0.02);
    const rap_context_report before = context_report(h.ctx);
    ASSERT_OK(h.ctx, update_values(&h, later, CASES[_i].reuse));
    assert_only_numeric_work(h.ctx, before);
    ck_assert_int_eq(amg_report(h.amg).reuse, CASES[_i].reuse);
    assert_galerkin_levels(&h);
    (void)count_iterations(&h);

    const host_matrix new_p = read_matrix(p);
    assert_same_pattern(new_p, old_p);
    const bool smoothed_anew =
        CASES[_i].reuse == RAP_REUSE_WEIGHTS && CASES[_i].method == RAP_METHOD_AGGREGATION;
    const size_t bytes = (size_t)old_p.nnz * sizeof(number);
    ck_assert_int_eq(memcmp((char *)new_p.values, (char *)old_p.values, bytes) != 0, smoothed_anew);
}

START_TEST(values_a_b_a_give_the_first_bits_again)
{
    const host_matrix first = at_time(0);
    hierarchy h = hierarchy_for(_i, first);
    const uint64_t original = fingerprint(&h);
    ASSERT_OK(h.ctx, update_values(&h, at_time(0.3), CASES[_i].reuse));
    ck_assert_uint_ne(fingerprint(&h), original);
    ASSERT_OK(h.ctx, update_values(&h, first, CASES[_i].reuse));
    ck_assert_uint_eq(fingerprint(&h), original);
}

/* Any smoother or coarsest solve that the update forgot would keep the old scale. */
START_TEST(update_reaches_every_part_of_the_cycle)
{
    hierarchy h = hierarchy_for(_i, at_time(0));
    const int64_t rows = h.a.rows;
    number *expected = apply(&h, ones(rows));
    for (int64_t i = 0; i < rows; i++)
        expected[i] /= -4;
    ASSERT_OK(h.ctx, update_values(&h, scaled_matrix(h.a, -4), CASES[_i].reuse));
    assert_values_near(apply(&h, ones(rows)), expected, rows, 1e-12);
}

START_TEST(update_borrows_another_matrix_and_lets_go_of_the_old_one)
{
    hierarchy h = hierarchy_for(_i, at_time(0));
    const rap_csr csr = new_csr(h.a, h.form);
    rap_matrix *passing = NULL;
    ASSERT_OK(h.ctx, rap_matrix_copy(h.ctx, &csr, &passing));
    ASSERT_OK(h.ctx, rap_amg_update(h.amg, passing, CASES[_i].reuse));
    rap_matrix_destroy(passing);
    write_values(h.matrix, scaled_matrix(h.a, NAN).values);

    h.a = at_time(0.02);
    h.matrix = new_plain_matrix(h.ctx, h.a);
    ASSERT_OK(h.ctx, rap_amg_update(h.amg, h.matrix, CASES[_i].reuse));
    assert_galerkin_levels(&h);
    (void)count_iterations(&h);
}

START_TEST(rebuild_takes_another_pattern_and_equals_a_setup)
{
    hierarchy h = hierarchy_for(_i, at_time(0));
    (void)count_iterations(&h);
    h.a = generated("poisson7:%d", test_size(13, 5));
    h.matrix = new_matrix(h.ctx, h.a, h.form);
    ASSERT_OK(h.ctx, rap_amg_update(h.amg, h.matrix, RAP_REUSE_REBUILD));
    const hierarchy fresh = hierarchy_for(_i, h.a);
    ck_assert_uint_eq(fingerprint(&h), fingerprint(&fresh));
    ck_assert_int_eq(count_iterations(&h), count_iterations(&fresh));
}

static void assert_unusable(const hierarchy *h)
{
    const number *b = ones(h->a.rows);
    ASSERT_STATUS(h->ctx, rap_amg_apply(h->amg, vector_for(h, b), vector_for(h, NULL)),
                  RAP_ERROR_STAGE_ORDER, "update");
    const solution s = try_solve(h, b, b, (rap_solve_options){0});
    ASSERT_STATUS(h->ctx, s.status, RAP_ERROR_STAGE_ORDER, "update");
    assert_same_bits(s.x, b, h->a.rows);
}

START_TEST(after_a_failed_update_only_an_update_is_accepted)
{
    const host_matrix good = at_time(0);
    const struct {
        host_matrix a;
        rap_status status;
        const char *cause;
    } faults[] = {
        {with_entry(good, 23, 24, NAN), RAP_ERROR_NOT_FINITE, "row 23"},
        {with_entry(good, 45, 45, INFINITY), RAP_ERROR_NOT_FINITE, "row 45"},
        {with_entry(good, 67, 67, 0), RAP_ERROR_ZERO_DIAGONAL, "row 67"},
    };
    hierarchy h = hierarchy_for(_i, good);
    const uint64_t original = fingerprint(&h);
    for (int i = 0; i < COUNT(faults); i++) {
        ASSERT_STATUS(h.ctx, update_values(&h, faults[i].a, CASES[_i].reuse), faults[i].status,
                      faults[i].cause);
        assert_matrix_near(read_matrix(h.matrix), faults[i].a, 0);
        assert_unusable(&h);
        ASSERT_OK(h.ctx, update_values(&h, good, i == 0 ? RAP_REUSE_GALERKIN : CASES[_i].reuse));
        ck_assert_uint_eq(fingerprint(&h), original);
    }
}

START_TEST(another_pattern_is_refused)
{
    hierarchy h = hierarchy_for(_i, at_time(0));
    const uint64_t original = fingerprint(&h);
    const host_matrix others[] = {with_moved_entry(h.a, 1), grid(25)};
    for (int i = 0; i < COUNT(others); i++) {
        const rap_matrix *other = new_plain_matrix(h.ctx, others[i]);
        ASSERT_STATUS(h.ctx, rap_amg_update(h.amg, other, CASES[_i].reuse),
                      RAP_ERROR_PATTERN_MISMATCH, "pattern");
        assert_unusable(&h);
        ASSERT_OK(h.ctx, rap_amg_update(h.amg, h.matrix, CASES[_i].reuse));
        ck_assert_uint_eq(fingerprint(&h), original);
    }
}

static host_matrix with_cut_link(host_matrix a, int64_t row)
{
    return with_entry(with_entry(a, row, row + 1, 0), row + 1, row, 0);
}

/* The first matrix is gone by then, and so the hierarchy must know its pattern by itself. */
START_TEST(entries_that_a_later_matrix_lacks_count_as_zeros)
{
    host_matrix (*const form)(host_matrix) = _i / NUMERIC_CASES ? disordered : without_zeros;
    const int i = _i % NUMERIC_CASES;
    const host_matrix full = at_time(0);
    hierarchy h = hierarchy_for(i, form(full));
    hierarchy zeros = hierarchy_for(i, form(full));
    for (int step = 0; step < 4; step++) {
        const size_t mark = keep_mark();
        const host_matrix cut = step == 2 ? full : with_cut_link(full, 12 + step);
        ASSERT_OK(zeros.ctx, update_values(&zeros, _i / NUMERIC_CASES ? disordered(cut) : cut,
                                           CASES[i].reuse));
        h.a = step == 2 ? form(cut) : without_zeros(cut);
        h.matrix = new_matrix(h.ctx, h.a, h.form);
        ASSERT_OK(h.ctx, rap_amg_update(h.amg, h.matrix, CASES[i].reuse));
        const rap_context_report before = context_report(h.ctx);
        ASSERT_OK(h.ctx, rap_amg_update(h.amg, h.matrix, CASES[i].reuse));
        assert_only_numeric_work(h.ctx, before);
        const number *b = ones(full.rows);
        assert_values_near(apply(&h, b), apply(&zeros, b), full.rows, 1e-12);
        assert_values_near(try_solve(&h, b, NULL, (rap_solve_options){0}).x,
                           try_solve(&zeros, b, NULL, (rap_solve_options){0}).x, full.rows, 1e-7);
        release_to(mark);
    }
}

START_TEST(auto_takes_fewer_entries_without_a_rebuild)
{
    const host_matrix inputs[] = {generated("mesh:%d", test_size(8, 5)),
                                  generated("elasticity:%d", 3)};
    const rap_amg_options options = {.block_size = _i ? 3 : 1, .coarse_rows = FEW_COARSE_ROWS};
    hierarchy h = new_plain_hierarchy(inputs[_i], options);
    const int64_t other = h.a.columns[h.a.offsets[1] - 1];
    h.a = without_zeros(with_entry(with_entry(h.a, 0, other, 0), other, 0, 0));
    h.matrix = new_plain_matrix(h.ctx, h.a);
    ASSERT_OK(h.ctx, rap_amg_update(h.amg, h.matrix, RAP_REUSE_AUTO));
    ck_assert_int_eq(amg_report(h.amg).reuse, RAP_REUSE_GALERKIN);
    (void)count_iterations(&h);
}

START_TEST(weights_on_a_classical_hierarchy_names_the_alternatives)
{
    const hierarchy h = hierarchy_for(0, at_time(0));
    const rap_status status = rap_amg_update(h.amg, h.matrix, RAP_REUSE_WEIGHTS);
    ck_assert_int_ne(status, RAP_SUCCESS);
    ck_assert_ptr_nonnull(strcasestr(rap_context_message(h.ctx), "galerkin"));
    ck_assert_ptr_nonnull(strcasestr(rap_context_message(h.ctx), "rebuild"));
}

START_TEST(weights_serves_blocks_and_modes)
{
    hierarchy h = elasticity_hierarchy(new_context(), DOUBLE_32, test_size(7, 3),
                                       (rap_amg_options){.coarse_rows = FEW_COARSE_ROWS});
    const host_matrix first = h.a;
    const host_matrix stiffer = generated("elasticity:%d,poisson=0.4", test_size(7, 3));
    const uint64_t original = fingerprint(&h);
    const rap_context_report before = context_report(h.ctx);
    ASSERT_OK(h.ctx, update_values(&h, stiffer, RAP_REUSE_WEIGHTS));
    assert_only_numeric_work(h.ctx, before);
    assert_galerkin_levels(&h);
    (void)count_iterations(&h);
    ASSERT_OK(h.ctx, update_values(&h, first, RAP_REUSE_WEIGHTS));
    ck_assert_uint_eq(fingerprint(&h), original);
}

void add_update_tests(TCase *tests)
{
    tcase_add_loop_test(tests, numeric_update_allocates_nothing_and_keeps_the_patterns, 0,
                        NUMERIC_CASES);
    tcase_add_loop_test(tests, values_a_b_a_give_the_first_bits_again, 0, COUNT(CASES));
    tcase_add_loop_test(tests, update_reaches_every_part_of_the_cycle, 0, COUNT(CASES));
    tcase_add_loop_test(tests, update_borrows_another_matrix_and_lets_go_of_the_old_one,
                        test_size(0, 3), COUNT(CASES));
    tcase_add_loop_test(tests, rebuild_takes_another_pattern_and_equals_a_setup, NUMERIC_CASES,
                        COUNT(CASES));
    tcase_add_loop_test(tests, after_a_failed_update_only_an_update_is_accepted, 0, COUNT(CASES));
    tcase_add_loop_test(tests, another_pattern_is_refused, 0, NUMERIC_CASES);
    tcase_add_loop_test(tests, entries_that_a_later_matrix_lacks_count_as_zeros, 0,
                        2 * NUMERIC_CASES);
    tcase_add_loop_test(tests, auto_takes_fewer_entries_without_a_rebuild, 0, 2);
    tcase_add_test(tests, weights_on_a_classical_hierarchy_names_the_alternatives);
    tcase_add_test(tests, weights_serves_blocks_and_modes);
}

/* Modes without a block size: the nodes are found, and padded if they differ in size. */
#include "amg/cycle_checks.h"
#include "amg/suite.h"
#include "amg/supports.h"
#include "support/blocks.h"
#include "support/random.h"
#include "support/reference.h"

#include <math.h>

enum { MANY_SUPPORTS = 8, FEW_SUPPORTS = 150 };

static hierarchy set_up_as(supported solid, matrix_form form, int block_size)
{
    rap_context *ctx = new_context();
    const rap_amg_options options = {.block_size = block_size,
                                     .near_nullspace =
                                         modes_of(ctx, form.type.value, solid, 0, solid.a.rows)};
    return new_hierarchy(ctx, solid.a, form, options);
}

static hierarchy set_up(supported solid, int block_size)
{
    return set_up_as(solid, (matrix_form){.type = DOUBLE_32}, block_size);
}

static supported small_solid(void)
{
    return solid_without_fixed_rows(test_size(5, 3), MANY_SUPPORTS);
}

/* Returns the iterations. */
static int64_t assert_finds_known_x(const hierarchy *h)
{
    const bool is_rough = is_single(h->form.type.value);
    const number *x = noise(h, 1, 3);
    const solution s = try_solve(h, reference_spmv(h->a, x), NULL,
                                 (rap_solve_options){.tolerance = is_rough ? 1e-5 : 1e-10});
    ASSERT_OK(h->ctx, s.status);
    assert_values_near(s.x, x, h->a.rows, is_rough ? 1e-2 : 1e-7);
    return s.report.iterations;
}

/* Each mode takes a part of those after it, so that none is a translation. */
static supported with_mixed_modes(supported solid)
{
    for (int64_t k = 0; k < solid.a.rows * SOLID_MODES; k++)
        for (int64_t later = 1; later < SOLID_MODES - k % SOLID_MODES; later++)
            solid.modes[k] += solid.modes[k + later] / (double)(2 + later);
    return solid;
}

START_TEST(eliminated_unknowns_cost_about_what_identity_rows_do)
{
    const int side = test_size(12, 6);
    const int one_in = _i % 2 ? MANY_SUPPORTS : FEW_SUPPORTS;
    supported eliminated = solid_without_fixed_rows(side, one_in);
    supported blocked = solid_with_identity_rows(side, one_in);
    if (_i / 2 == 1) {
        eliminated.a = without_zeros(eliminated.a);
        blocked.a = without_zeros(blocked.a);
    } else if (_i / 2 == 2) {
        eliminated = with_mixed_modes(eliminated);
        blocked = with_mixed_modes(blocked);
    }
    const hierarchy h = set_up(eliminated, 0);
    const hierarchy expected = set_up(blocked, 3);
    ck_assert_int_le(assert_finds_known_x(&h), assert_finds_known_x(&expected) + 2);
    ck_assert_double_le((double)context_report(h.ctx).peak_bytes,
                        1.5 * (double)context_report(expected.ctx).peak_bytes);
    ck_assert_double_le((double)level_report(h.amg, 1).nnz,
                        1.3 * (double)level_report(expected.amg, 1).nnz);
    ck_assert_int_eq(level_report(h.amg, 0).rows, h.a.rows);
    ck_assert_ptr_eq(level_report(h.amg, 0).a, h.matrix);
}

START_TEST(whole_nodes_give_the_hierarchy_of_their_block_size)
{
    supported solid = solid_with_identity_rows(test_size(5, 3), MANY_SUPPORTS);
    if (_i == 1)
        solid.a = without_zeros(solid.a);
    else if (_i == 2)
        solid.a = with_rows_reversed(solid.a);
    else if (_i == 3)
        solid = with_mixed_modes(solid);
    const hierarchy h = set_up(solid, _i % 2);
    const hierarchy expected = set_up(solid, 3);
    ck_assert_uint_eq(fingerprint(&h), fingerprint(&expected));
    ck_assert_int_eq(amg_report(h.amg).bytes, amg_report(expected.amg).bytes);
}

/* A discontinuous basis has three rows with the same columns in each cell. With nodes of three
 * rows, the next level would be planned and stored by blocks. */
START_TEST(a_scalar_problem_has_no_nodes)
{
    const host_matrix a = kronecker(grid(100), (block_shape){3, 3},
                                    (const number[]){3, -1, -1, -1, 3, -1, -1, -1, 3});
    generator random = {.inexact = true};
    number *modes = random_numbers(&random, 3 * a.rows);
    for (int64_t i = 0; i < a.rows; i++)
        modes[i] = 1;
    uint64_t hashes[2];
    for (int k = 0; k < 2; k++) {
        rap_context *ctx = new_context();
        const rap_array array = {.rows = a.rows, .cols = 3};
        const rap_amg_options options = {.block_size = 3 * k,
                                         .near_nullspace = new_dense(ctx, array, modes, COPY_HOST)};
        const hierarchy h = new_hierarchy(ctx, a, (matrix_form){.type = DOUBLE_32}, options);
        (void)assert_finds_known_x(&h);
        hashes[k] = fingerprint(&h);
    }
    ck_assert_uint_ne(hashes[0], hashes[1]);
}

START_TEST(padded_levels_follow_each_update)
{
    const matrix_form form = {.type = sampled_type_at(_i), .place = (placement)(_i % PLACEMENTS)};
    hierarchy h = set_up_as(small_solid(), form, 0);
    const rap_reuse depths[] = {RAP_REUSE_GALERKIN, RAP_REUSE_WEIGHTS, RAP_REUSE_AUTO,
                                RAP_REUSE_REBUILD};
    assert_galerkin_levels(&h);
    for (int k = 0; k < COUNT(depths); k++) {
        const rap_context_report before = context_report(h.ctx);
        ASSERT_OK(h.ctx, update_values(&h, with_entry(h.a, 17, 17, 3 + k), depths[k]));
        if (k < 2)
            assert_only_numeric_work(h.ctx, before);
        assert_galerkin_levels(&h);
        ck_assert_int_le(assert_finds_known_x(&h), 20);
    }
    h.a = scaled_matrix(h.a, 2);
    write_values(h.matrix, h.a.values);
    (void)assert_finds_known_x(&h);
}

START_TEST(padding_follows_the_scale_and_any_order_of_entries)
{
    supported solid = small_solid();
    const hierarchy expected = set_up(solid, 0);
    const double factor = _i == 0 ? -0x1p-100 : 1;
    solid.a = _i == 0 ? scaled_matrix(solid.a, factor) : with_rows_reversed(solid.a);
    const hierarchy h = set_up(solid, 0);
    assert_matrix_near(read_matrix(level_report(h.amg, 1).a),
                       scaled_matrix(read_matrix(level_report(expected.amg, 1).a), factor), 0);
    ck_assert_int_eq(assert_finds_known_x(&h), assert_finds_known_x(&expected));
}

static rap_status update_pattern(hierarchy *h, host_matrix a, rap_reuse reuse)
{
    h->a = a;
    h->matrix = new_matrix(h->ctx, a, h->form);
    return rap_amg_update(h->amg, h->matrix, reuse);
}

START_TEST(padded_levels_take_other_patterns)
{
    const supported solid = small_solid();
    hierarchy h = set_up(solid, 0);
    ASSERT_OK(h.ctx, update_pattern(&h, without_zeros(solid.a), RAP_REUSE_GALERKIN));
    ck_assert_int_lt(h.a.nnz, solid.a.nnz);
    const int64_t iterations = assert_finds_known_x(&h);
    ASSERT_STATUS(h.ctx, update_pattern(&h, grid(100), RAP_REUSE_AUTO), RAP_ERROR_SHAPE_MISMATCH,
                  "near-nullspace");
    ASSERT_OK(h.ctx, update_pattern(&h, disordered(solid.a), RAP_REUSE_AUTO));
    ck_assert_int_le(assert_finds_known_x(&h), iterations + 2);
    ASSERT_OK(h.ctx, update_pattern(&h, solid.a, RAP_REUSE_WEIGHTS));
    ck_assert_int_le(assert_finds_known_x(&h), iterations + 2);
}

START_TEST(a_padded_cycle_has_a_transpose_and_takes_many_columns)
{
    supported solid = small_solid();
    if (_i == 1)
        solid.a = with_entry(solid.a, 20, solid.a.columns[solid.a.offsets[20]], 0.01);
    const hierarchy h = set_up(solid, 0);
    const columns b = random_columns(&h, 5, 1);
    assert_cycles_as_alone(&h, 5, 2);
    assert_transposed_cycle(&h, RAP_OP_TRANSPOSE, 1);
    assert_transposed_cycle(&h, RAP_OP_TRANSPOSE, 4);
    const rap_solve_options options = {.op = RAP_OP_TRANSPOSE, .tolerance = 1e-8};
    assert_all_solved(&h, reference_op(h.a, options.op), b, solve_columns(&h, b, NULL, options),
                      options.tolerance);
}

START_TEST(a_fault_is_reported_in_the_callers_row)
{
    const supported solid = small_solid();
    hierarchy h = set_up(solid, 0);
    ASSERT_STATUS(h.ctx, update_values(&h, with_entry(solid.a, 100, 100, 0), RAP_REUSE_GALERKIN),
                  RAP_ERROR_ZERO_DIAGONAL, "row 100 ");
    ASSERT_STATUS(h.ctx, update_values(&h, with_entry(solid.a, 90, 90, NAN), RAP_REUSE_REBUILD),
                  RAP_ERROR_NOT_FINITE, "row 90 ");
    ASSERT_OK(h.ctx, update_values(&h, solid.a, RAP_REUSE_GALERKIN));
    assert_galerkin_levels(&h);
    (void)assert_finds_known_x(&h);
}

void add_found_node_tests(TCase *tests)
{
    tcase_add_loop_test(tests, eliminated_unknowns_cost_about_what_identity_rows_do, 0, 6);
    tcase_add_loop_test(tests, whole_nodes_give_the_hierarchy_of_their_block_size, 0, 4);
    tcase_add_test(tests, a_scalar_problem_has_no_nodes);
    tcase_add_loop_test(tests, padded_levels_follow_each_update, 0, sampled_type_count());
    tcase_add_loop_test(tests, padding_follows_the_scale_and_any_order_of_entries, 0, 2);
    tcase_add_test(tests, padded_levels_take_other_patterns);
    tcase_add_loop_test(tests, a_padded_cycle_has_a_transpose_and_takes_many_columns, 0, 2);
    tcase_add_test(tests, a_fault_is_reported_in_the_callers_row);
}

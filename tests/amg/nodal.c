/* Nodal AMG, and its choice by trial. */
#include "amg/cycle_checks.h"
#include "amg/suite.h"
#include "amg/system_matrices.h"
#include "support/blocks.h"

#include <math.h>
#include <string.h>

static const rap_amg_options NODAL = {
    .method = RAP_METHOD_NODAL, .block_size = 2, .coarse_rows = FEW_COARSE_ROWS};

START_TEST(a_phase_field_takes_few_iterations_by_default)
{
    const int side = _i ? test_size(128, 56) : 48;
    hierarchy h =
        new_plain_hierarchy(phase_field(side * side, 1), (rap_amg_options){.block_size = 2});
    ck_assert_int_eq(amg_report(h.amg).method, RAP_METHOD_NODAL);
    ck_assert_int_le(count_to_right_x(&h), 40);
    const rap_context_report before = context_report(h.ctx);
    ASSERT_OK(h.ctx, update_values(&h, phase_field(side * side, 2), RAP_REUSE_GALERKIN));
    assert_only_numeric_work(h.ctx, before);
    ck_assert_int_le(count_to_right_x(&h), 40);
    ASSERT_OK(h.ctx, update_values(&h, h.a, RAP_REUSE_REBUILD));
    ck_assert_int_eq(amg_report(h.amg).method, RAP_METHOD_NODAL);
    ASSERT_OK(h.ctx, update_values(&h, h.a, RAP_REUSE_WEIGHTS));
    ck_assert_int_eq(amg_report(h.amg).method, RAP_METHOD_AGGREGATION);
}

/* From steps in which the mass rules on a middle level, to those in which it rules on the finest.
 */
START_TEST(so_does_a_short_time_step)
{
    const hierarchy h = new_plain_hierarchy(phase_field(usual_rows(), pow(10, -1 - _i)), NODAL);
    ck_assert_int_le(count_to_right_x(&h), 30);
}

START_TEST(all_unknowns_of_a_node_have_the_same_weights)
{
    const hierarchy h = new_plain_hierarchy(phase_field(usual_rows(), 1), NODAL);
    const host_matrix p = read_matrix(level_report(h.amg, 0).p);
    for (int64_t i = 0; i < p.rows; i += 2) {
        const number *first = p.values + p.offsets[i];
        const number *second = p.values + p.offsets[i + 1];
        for (int64_t k = 0; first + k < second; k += 2)
            ck_assert(first[k] != 0 && first[k] == second[k + 1] && first[k + 1] == 0 &&
                      second[k] == 0);
    }
    assert_galerkin_levels(&h);
}

/* Every node's equations are mixed by a matrix that is far from definite. */
START_TEST(mixing_the_equations_costs_no_iterations)
{
    const number mixing[] = {1, 7, -3, -20, 2, 5, 4, 30, -1};
    const host_matrix scalar = grid(usual_rows());
    rap_amg_options options = NODAL;
    options.block_size = 3;
    options.sweeps = 1 + _i;
    const hierarchy h =
        new_plain_hierarchy(kronecker(scalar, (block_shape){3, 3}, mixing), options);
    ck_assert_int_le(count_to_right_x(&h), _i ? 16 : 26);
}

START_TEST(one_unknown_a_node_is_classical)
{
    rap_amg_options options = {.method = RAP_METHOD_NODAL};
    const hierarchy h = new_plain_hierarchy(grid(usual_rows()), options);
    options.method = RAP_METHOD_CLASSICAL;
    const hierarchy classical = new_plain_hierarchy(h.a, options);
    ck_assert_uint_eq(fingerprint(&h), fingerprint(&classical));
}

START_TEST(a_slow_phase_field_is_told_of_nodes_and_not_of_convection)
{
    const rap_amg_options options = {
        .method = RAP_METHOD_CLASSICAL, .block_size = 1 + _i, .max_levels = 1};
    const hierarchy h = new_plain_hierarchy(phase_field(usual_rows(), 1), options);
    const solution s =
        try_solve(&h, noise(&h, 1, 1), NULL, (rap_solve_options){.max_iterations = 5});
    ASSERT_STATUS(h.ctx, s.status, RAP_ERROR_NOT_CONVERGED, _i ? "nodal method" : "block size");
    ck_assert_ptr_null(strstr(s.report.advice, "convection"));
}

void add_nodal_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_phase_field_takes_few_iterations_by_default, 0, 2);
    tcase_add_loop_test(tests, so_does_a_short_time_step, 0, 4);
    tcase_add_test(tests, all_unknowns_of_a_node_have_the_same_weights);
    tcase_add_loop_test(tests, mixing_the_equations_costs_no_iterations, 0, 2);
    tcase_add_test(tests, one_unknown_a_node_is_classical);
    tcase_add_loop_test(tests, a_slow_phase_field_is_told_of_nodes_and_not_of_convection, 0, 2);
}

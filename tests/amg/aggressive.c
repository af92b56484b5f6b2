/* Aggressive coarsening, asked for on small matrices. */
#include "amg/hard_matrices.h"
#include "amg/suite.h"
#include "support/reference.h"

static host_matrix rough_grid(int rows)
{
    return diffusion(rows < 1000 ? 18 : 40, 0);
}

static host_matrix mesh(int rows)
{
    return generated("mesh:%d", rows < 1000 ? 7 : 12);
}

static host_matrix disordered_grid(int rows)
{
    return disordered(grid(rows));
}

/* It coarsens along its lines alone, by three in place of two, which short lines blur. */
static host_matrix long_lines(int rows)
{
    return anisotropic_grid(rows < 1000 ? 900 : rows);
}

static host_matrix (*const PROBLEMS[])(int rows) = {
    grid, rough_grid, mesh, long_lines, chain, disordered_grid, dirichlet_grid, convection_grid};

static hierarchy aggressive_hierarchy(host_matrix a, int levels)
{
    const rap_amg_options options = {.aggressive_levels = levels, .coarse_rows = FEW_COARSE_ROWS};
    return new_plain_hierarchy(a, options);
}

START_TEST(it_keeps_fewer_points_and_converges)
{
    const hierarchy h = aggressive_hierarchy(PROBLEMS[_i](usual_rows()), 1);
    const hierarchy usual = aggressive_hierarchy(h.a, RAP_NONE);
    ck_assert(level_report(h.amg, 0).is_aggressive && !level_report(h.amg, 1).is_aggressive);
    ck_assert_int_lt(3 * level_report(h.amg, 1).rows, 2 * level_report(usual.amg, 1).rows);
    ck_assert_int_le(longest_row(read_matrix(level_report(h.amg, 0).p)), 4);
    assert_galerkin_levels(&h);
    ck_assert_int_le(count_iterations(&h), 2 * count_iterations(&usual));
}

START_TEST(p_keeps_the_constant_where_a_does)
{
    const hierarchy h = aggressive_hierarchy(neumann_grid(usual_rows()), 2);
    for (int level = 0; level < 2; level++) {
        const host_matrix p = read_matrix(level_report(h.amg, level).p);
        assert_values_near(reference_spmv(p, ones(p.cols)), ones(p.rows), p.rows, 1e-13);
    }
}

/* Each such level lengthens its correction, which must not add up to a divergent cycle. */
START_TEST(on_every_level_the_cycle_converges_by_itself)
{
    const rap_amg_options options = {
        .aggressive_levels = 32, .coarse_rows = 1, .cycle = (rap_cycle)_i};
    const hierarchy h = new_plain_hierarchy(grid(usual_rows()), options);
    ck_assert(level_report(h.amg, 1).is_aggressive);
    ck_assert_int_le(solve_ones(&h, (rap_solve_options){.krylov = RAP_KRYLOV_NONE}), 60);
}

START_TEST(the_report_shows_each_levels_choices)
{
    const hierarchy h = aggressive_hierarchy(grid(usual_rows()), 1);
    const int last = amg_report(h.amg).levels - 1;
    ck_assert_int_ge(last, 2);
    for (int level = 0; level <= last; level++) {
        const rap_level_report shown = level_report(h.amg, level);
        ck_assert_int_eq(shown.sweeps, level < last ? 2 : 0);
        ck_assert_int_eq(shown.interpolation_entries, level < last ? 4 : 0);
        ck_assert_double_eq(shown.correction_weight, level == last ? 0 : level < 2 ? 1.125 : 1);
    }
}

START_TEST(a_level_with_hubs_is_coarsened_as_usual)
{
    const hierarchy h = aggressive_hierarchy(grid_with_linked_hubs(test_size(40, 30), 2), 1);
    ck_assert(!level_report(h.amg, 0).is_aggressive);
}

START_TEST(each_real_type_sets_up_and_updates)
{
    const test_type type = type_at(_i);
    if (is_complex(type.value))
        return;
    hierarchy h = new_hierarchy(new_context(), grid(usual_rows()), (matrix_form){.type = type},
                                (rap_amg_options){.aggressive_levels = 1});
    ck_assert(level_report(h.amg, 0).is_aggressive);
    ASSERT_OK(h.ctx, update_values(&h, with_entry(h.a, 17, 17, 9), RAP_REUSE_GALERKIN));
    assert_galerkin_levels(&h);
    ck_assert_int_le(solve_ones(&h, (rap_solve_options){.tolerance = 1e-3}), 8);
}

void add_aggressive_tests(TCase *tests)
{
    tcase_add_loop_test(tests, it_keeps_fewer_points_and_converges, 0, COUNT(PROBLEMS));
    tcase_add_test(tests, p_keeps_the_constant_where_a_does);
    tcase_add_loop_test(tests, on_every_level_the_cycle_converges_by_itself, 0, 2);
    tcase_add_test(tests, the_report_shows_each_levels_choices);
    tcase_add_test(tests, a_level_with_hubs_is_coarsened_as_usual);
    tcase_add_loop_test(tests, each_real_type_sets_up_and_updates, 0, type_count());
}

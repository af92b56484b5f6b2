/* Graphs and discretisations on which the defaults must not fall off a cliff, in cost or in
 * iterations; and the notes that say what was done about them. */
#include "amg/hard_matrices.h"
#include "amg/suite.h"
#include "support/blocks.h"
#include "support/log.h"
#include "support/random.h"

#include <math.h>

static int64_t iterations_for_noise(const hierarchy *h)
{
    generator random = {.state = 5, .inexact = true};
    const solution s =
        try_solve(h, random_numbers(&random, h->a.rows), NULL, (rap_solve_options){0});
    ASSERT_OK(h->ctx, s.status);
    return s.report.iterations;
}

static double peak_over_matrix(rap_context *ctx, host_matrix a)
{
    return (double)context_report(ctx).peak_bytes / (double)(12 * a.nnz + 4 * a.rows);
}

static host_matrix hard_graph(int kind, int side)
{
    switch (kind) {
    case 0:
        return grid_with_linked_hubs(side, 2);
    case 1:
        return grid_with_wells(side);
    case 2:
        return power_law_graph(side * side);
    case 3:
        return random_graph(side * side);
    default:
        return grid_with_linked_hubs(side, 30);
    }
}

START_TEST(memory_is_proportional_to_the_matrix_whatever_its_graph)
{
    const host_matrix a = hard_graph(_i / MAIN_METHODS % 5, test_size(_i < 10 ? 100 : 200, 36));
    const hierarchy h =
        new_plain_hierarchy(a, (rap_amg_options){.method = METHODS[_i % MAIN_METHODS]});
    ck_assert_int_le(iterations_for_noise(&h), 60);
    ck_assert_double_le(peak_over_matrix(h.ctx, a), 30);
}

START_TEST(a_lean_p_is_noted_and_takes_updates)
{
    test_log *log = NULL;
    const host_matrix a = random_graph(test_size(20000, 1500));
    hierarchy h =
        new_hierarchy(new_context_with(log_options(RAP_LOG_INFO, &log)), a,
                      (matrix_form){.type = DOUBLE_32}, (rap_amg_options){.method = METHODS[_i]});
    ck_assert(amg_report(h.amg).notes & RAP_NOTE_LEAN_P);
    assert_logged(log, rap_note_string(RAP_NOTE_LEAN_P));
    ck_assert_int_eq(log->counts[RAP_LOG_ERROR], 0);
    ASSERT_OK(h.ctx,
              update_values(&h, scaled_matrix(a, 2), _i ? RAP_REUSE_WEIGHTS : RAP_REUSE_GALERKIN));
    assert_galerkin_levels(&h);
}

START_TEST(a_fine_hub_in_the_callers_splitting_costs_no_more_than_its_links)
{
    const int side = test_size(100, 30);
    const host_matrix a = grid_with_linked_hubs(side, 1);
    uint8_t *is_coarse = new_array(a.rows, 1);
    for (int i = 0; i < side * side; i++)
        is_coarse[i] = (i / side + i % side) % 2 == 1;
    rap_context *ctx = new_context();
    rap_matrix *result = NULL;
    ASSERT_OK(ctx, rap_classical_prolongator(new_plain_matrix(ctx, a), is_coarse, NULL, &result));
    ck_assert_double_le(peak_over_matrix(ctx, a), 10);
    const host_matrix p = read_matrix(keep_matrix(result));
    number sum = 0;
    for (int64_t k = p.offsets[2]; k < p.offsets[3]; k++)
        sum += p.values[k];
    ck_assert_double_eq_tol(creal(sum), 1, 1e-3);
}

START_TEST(ordinary_problems_have_no_notes)
{
    static const char *const specs[] = {"poisson5:300", "poisson7:40", "mesh:30", "diffusion3d:40"};
    const rap_amg_options options = {.method = METHODS[_i % MAIN_METHODS], .cycle = RAP_CYCLE_W};
    const hierarchy h = new_plain_hierarchy(generated("%s", specs[_i / MAIN_METHODS]), options);
    ck_assert_uint_eq(amg_report(h.amg).notes, 0);
}

/* A level is visited twice as often as the one before, unless that one has the note. */
START_TEST(a_w_cycle_costs_a_bounded_multiple_of_the_matrix)
{
    const rap_amg_options options = {.cycle = RAP_CYCLE_W};
    const hierarchy h = new_plain_hierarchy(upwind_chain(test_size(30000, 600)), options);
    double visits = 1;
    double work = 0;
    for (int level = 0; level + 1 < amg_report(h.amg).levels; level++) {
        const rap_level_report report = level_report(h.amg, level);
        work += visits * (double)report.nnz;
        visits *= report.notes & RAP_NOTE_FEWER_VISITS ? 1 : 2;
    }
    ck_assert_double_le(work, 21 * (double)h.a.nnz);
    ck_assert(amg_report(h.amg).notes & RAP_NOTE_FEWER_VISITS);
    ck_assert_int_le(count_iterations(&h), 30);
}

static host_matrix central_convection(double peclet, double jet_width)
{
    const double along = jet_width > 0 ? 1 : -0.5;
    return multilinear((box){.side = test_size(jet_width > 0 ? 96 : 47, 15),
                             .dimensions = 2,
                             .sizes = {1, 1},
                             .wind = {2 * peclet * along, 2 * peclet * sqrt(1 - along * along)},
                             .jet_width = jet_width});
}

START_TEST(central_convection_converges_at_any_degree)
{
    static const struct {
        double peclet, jet_width;
        int sweeps;
    } cases[] = {{2, 0, 0}, {3, 0, 0}, {3, 0, 3}, {2, 0, 16}, {3, 0.03, 0}, {3, 0.03, 6}};
    const int i = _i / MAIN_METHODS;
    const rap_amg_options options = {.method = METHODS[_i % MAIN_METHODS],
                                     .sweeps = cases[i].sweeps};
    const hierarchy h =
        new_plain_hierarchy(central_convection(cases[i].peclet, cases[i].jet_width), options);
    ck_assert(amg_report(h.amg).notes & RAP_NOTE_MILD_SMOOTHER);
    ck_assert_int_le(count_iterations(&h), 60);
}

START_TEST(the_smoother_follows_the_wind_through_updates)
{
    hierarchy h = new_plain_hierarchy(central_convection(0, 0), (rap_amg_options){0});
    for (int step = 1; step <= 2; step++) {
        ASSERT_OK(h.ctx,
                  update_values(&h, central_convection(step % 2 * 2, 0), RAP_REUSE_GALERKIN));
        ck_assert_int_le(count_iterations(&h), 60);
        ck_assert_uint_eq(amg_report(h.amg).notes & RAP_NOTE_MILD_SMOOTHER,
                          step % 2 ? RAP_NOTE_MILD_SMOOTHER : 0);
    }
}

START_TEST(stretched_elements_coarsen_along_their_ties)
{
    const int side = test_size(150, 16);
    const struct {
        box shape;
        int limits[MAIN_METHODS];
    } cases[] = {
        {{side, 2, .sizes = {1, 0.01}}, {25, 40}},     {{side, 2, .sizes = {1, 0.1}}, {25, 25}},
        {{side, 2, .sizes = {0.25, 1}}, {25, 25}},     {{23, 3, .sizes = {1, 1, 0.01}}, {30, 25}},
        {{23, 3, .sizes = {0.01, 0.01, 1}}, {25, 25}},
    };
    const int method = _i % MAIN_METHODS;
    const hierarchy h = new_plain_hierarchy(multilinear(cases[_i / MAIN_METHODS].shape),
                                            (rap_amg_options){.method = METHODS[method]});
    ck_assert_int_le(iterations_for_noise(&h), cases[_i / MAIN_METHODS].limits[method]);
}

/* As the velocity at a wall drives the vorticity there. */
static number drive_at_wall(int64_t row, int64_t col, number value, const void *user)
{
    const int side = *(const int *)user;
    return row < 2 * side && row % 2 == 1 && col == row - 1 ? 16 : value;
}

START_TEST(no_level_below_a_skew_one_has_a_smoothed_p)
{
    const int side = test_size(80, 30);
    const host_matrix pair =
        kronecker(grid(side * side), (block_shape){2, 2}, (const number[]){1, 0, 0, 1});
    const rap_amg_options options = {.method = RAP_METHOD_AGGREGATION, .block_size = 2};
    const hierarchy h = new_plain_hierarchy(changed(pair, drive_at_wall, &side), options);
    ck_assert_int_ge(amg_report(h.amg).levels, 3);
    for (int level = 0; level + 1 < amg_report(h.amg).levels; level++)
        ck_assert(level_report(h.amg, level).notes & RAP_NOTE_UNSMOOTHED_P);
    ck_assert_int_le(iterations_for_noise(&h), 60);
}

START_TEST(doing_less_than_was_asked_is_noted_on_its_level)
{
    const rap_amg_options aggregation = {.method = RAP_METHOD_AGGREGATION};
    const hierarchy windy = new_plain_hierarchy(central_convection(1, 0), aggregation);
    ck_assert(level_report(windy.amg, 0).notes & RAP_NOTE_UNSMOOTHED_P);
    const hierarchy shallow =
        new_plain_hierarchy(neumann_grid(900), (rap_amg_options){.max_levels = 2});
    ck_assert_uint_eq(level_report(shallow.amg, 0).notes, 0);
    ck_assert_uint_eq(level_report(shallow.amg, 1).notes, RAP_NOTE_SMOOTHED_LAST_LEVEL);
}

START_TEST(each_note_has_its_own_text)
{
    for (int i = 1; i <= 2 * RAP_NOTE_NO_FSAI; i *= 2)
        for (int j = 1; j < i; j *= 2)
            ck_assert_str_ne(rap_note_string((rap_note)i), rap_note_string((rap_note)j));
}

void add_cliff_tests(TCase *tests)
{
    tcase_add_loop_test(tests, memory_is_proportional_to_the_matrix_whatever_its_graph, 0,
                        test_size(10, 1) * MAIN_METHODS);
    tcase_add_loop_test(tests, a_lean_p_is_noted_and_takes_updates, test_size(0, 1), MAIN_METHODS);
    tcase_add_test(tests, a_fine_hub_in_the_callers_splitting_costs_no_more_than_its_links);
    tcase_add_loop_test(tests, ordinary_problems_have_no_notes, 0, test_size(4 * MAIN_METHODS, 0));
    tcase_add_loop_test(tests, a_w_cycle_costs_a_bounded_multiple_of_the_matrix, 0,
                        test_size(1, 0));
    tcase_add_loop_test(tests, central_convection_converges_at_any_degree, 0,
                        test_size(6, 1) * MAIN_METHODS);
    tcase_add_test(tests, the_smoother_follows_the_wind_through_updates);
    tcase_add_loop_test(tests, stretched_elements_coarsen_along_their_ties, 0,
                        test_size(5, 1) * MAIN_METHODS);
    tcase_add_test(tests, no_level_below_a_skew_one_has_a_smoothed_p);
    tcase_add_test(tests, doing_less_than_was_asked_is_noted_on_its_level);
    tcase_add_test(tests, each_note_has_its_own_text);
}

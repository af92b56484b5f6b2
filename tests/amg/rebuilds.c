/* Updates for values that need a rebuild. */
#include "amg/hard_matrices.h"
#include "amg/suite.h"
#include "support/log.h"

#include <math.h>

static int side(void)
{
    return test_size(96, 16);
}

/* Implicit Euler for the heat equation, divided by the step. */
static host_matrix heat_step(double step)
{
    return shifted_grid(side() * side(), 1 / step);
}

static host_matrix fixed_disc(double radius, double penalty)
{
    const region where = {side(), true, radius};
    const host_matrix a = neumann_grid(side() * side());
    return penalty > 0 ? with_penalty(a, where, penalty) : with_identity_rows(a, where, true);
}

typedef struct change {
    host_matrix before, after;
} change;

enum { CHANGES = 6 };

static change spending_change(int i)
{
    const region hole = {.side = side(), .radius = 0.3};
    switch (i) {
    case 0:
        return (change){heat_step(1e-2), heat_step(1e4)};
    case 1:
        return (change){fixed_disc(0.3, 0), fixed_disc(0.05, 0)};
    case 2: /* shows only on the coarse levels */
        return (change){heat_step(10), heat_step(1e4)};
    case 3:
        return (change){fixed_disc(0.04, 1e12), fixed_disc(0, 1e12)};
    case 4:
        return (change){fixed_disc(0.05, 1e12), fixed_disc(0.3, 1e12)};
    default:
        return (change){with_inactive_cells(hole, 1e-4),
                        with_inactive_cells((region){.side = side()}, 1e-4)};
    }
}

START_TEST(auto_rebuilds_before_a_solve_pays)
{
    const change values = spending_change(_i / MAIN_METHODS);
    const rap_amg_options options = {.method = METHODS[_i % MAIN_METHODS]};
    hierarchy h = new_plain_hierarchy(values.before, options);
    ASSERT_OK(h.ctx, update_values(&h, values.after, RAP_REUSE_AUTO));
    const hierarchy fresh = new_plain_hierarchy(values.after, options);
    ck_assert_int_eq(count_iterations(&h), count_iterations(&fresh));
    ck_assert_uint_eq(amg_report(h.amg).notes & RAP_NOTE_REBUILD_DUE, 0);
    ASSERT_OK(h.ctx, update_values(&h, values.after, RAP_REUSE_AUTO));
    ck_assert_int_eq(amg_report(h.amg).reuse, RAP_REUSE_GALERKIN);
}

START_TEST(with_more_drift_allowed_short_steps_rebuild_once_that_pays)
{
    const change values = spending_change(0);
    hierarchy h = new_plain_hierarchy(values.before, (rap_amg_options){.max_drift = 4});
    (void)solve_ones(&h, (rap_solve_options){.tolerance = 0.1});
    ASSERT_OK(h.ctx, update_values(&h, values.after, RAP_REUSE_AUTO));
    ck_assert_int_eq(amg_report(h.amg).reuse, RAP_REUSE_GALERKIN);
    (void)count_iterations(&h);
    ASSERT_OK(h.ctx, update_values(&h, values.after, RAP_REUSE_AUTO));
    ck_assert_int_eq(amg_report(h.amg).reuse, RAP_REUSE_REBUILD);
}

START_TEST(a_fixed_depth_keeps_its_contract_and_says_that_a_rebuild_is_due)
{
    const change values = spending_change(_i / MAIN_METHODS);
    const rap_reuse reuse = _i % MAIN_METHODS ? RAP_REUSE_WEIGHTS : RAP_REUSE_GALERKIN;
    test_log *log = NULL;
    hierarchy h = new_hierarchy(new_context_with(log_options(RAP_LOG_INFO, &log)), values.before,
                                (matrix_form){.type = DOUBLE_32},
                                (rap_amg_options){.method = METHODS[_i % MAIN_METHODS]});
    const rap_context_report before = context_report(h.ctx);
    ASSERT_OK(h.ctx, update_values(&h, values.after, reuse));
    assert_only_numeric_work(h.ctx, before);
    ck_assert_int_eq(amg_report(h.amg).reuse, reuse);
    ck_assert(amg_report(h.amg).notes & RAP_NOTE_REBUILD_DUE);
    assert_logged(log, "a rebuild is due");
    ASSERT_OK(h.ctx, update_values(&h, values.before, reuse));
    ck_assert_uint_eq(amg_report(h.amg).notes & RAP_NOTE_REBUILD_DUE, 0);
}

START_TEST(a_step_that_grows_slowly_never_takes_twice_a_rebuilds_iterations)
{
    const rap_amg_options options = {.method = METHODS[_i]};
    hierarchy h = new_plain_hierarchy(heat_step(1e-3), options);
    int rebuilds = 0;
    for (int doublings = 1; doublings <= 24; doublings++) {
        const size_t mark = keep_mark();
        ASSERT_OK(h.ctx, update_values(&h, heat_step(1e-3 * (1 << doublings)), RAP_REUSE_AUTO));
        rebuilds += amg_report(h.amg).reuse == RAP_REUSE_REBUILD;
        const hierarchy fresh = new_plain_hierarchy(h.a, options);
        ck_assert_int_le(count_iterations(&h), 2 * count_iterations(&fresh));
        release_to(mark);
    }
    ck_assert_int_le(rebuilds, 8);
}

START_TEST(harmless_changes_do_not_call_for_a_rebuild)
{
    const change changes[] = {{diffusion(side(), 0), diffusion(side(), 0.3)},
                              {heat_step(1), heat_step(2)},
                              {heat_step(1e4), heat_step(1)},
                              {heat_step(1), scaled_matrix(heat_step(1), -1e-20)}};
    hierarchy h = new_plain_hierarchy(changes[_i].before, (rap_amg_options){0});
    ASSERT_OK(h.ctx, update_values(&h, changes[_i].after, RAP_REUSE_GALERKIN));
    ck_assert_uint_eq(amg_report(h.amg).notes & RAP_NOTE_REBUILD_DUE, 0);
}

static rap_reuse next_depth(hierarchy *h)
{
    ASSERT_OK(h->ctx, update_values(h, scaled_matrix(h->a, 2), RAP_REUSE_AUTO));
    return amg_report(h->amg).reuse;
}

START_TEST(auto_goes_deeper_after_a_solve_that_failed)
{
    hierarchy h = new_plain_hierarchy(grid(usual_rows()), (rap_amg_options){.method = METHODS[_i]});
    const number *b = ones(h.a.rows);
    (void)count_iterations(&h);
    (void)try_solve(&h, b, NULL, (rap_solve_options){.tolerance = RAP_NONE, .max_iterations = 2});
    ck_assert_int_eq(next_depth(&h), RAP_REUSE_GALERKIN);
    ASSERT_OK(h.ctx, rap_amg_record_failure(h.amg));
    ck_assert_int_eq(next_depth(&h), _i ? RAP_REUSE_WEIGHTS : RAP_REUSE_REBUILD);
    const solution s = try_solve(&h, b, NULL, (rap_solve_options){.max_iterations = 2});
    ASSERT_STATUS(h.ctx, s.status, RAP_ERROR_NOT_CONVERGED, _i ? "rebuild" : "try");
    ck_assert_int_eq(next_depth(&h), RAP_REUSE_REBUILD);
}

START_TEST(auto_rebuilds_for_another_pattern)
{
    hierarchy h = new_plain_hierarchy(grid(100), (rap_amg_options){.method = METHODS[_i]});
    const host_matrix others[] = {with_moved_entry(h.a, 1), grid(144)};
    for (int i = 0; i < COUNT(others); i++) {
        h.a = others[i];
        h.matrix = new_plain_matrix(h.ctx, h.a);
        ck_assert_int_eq(next_depth(&h), RAP_REUSE_REBUILD);
        (void)count_iterations(&h);
    }
}

START_TEST(the_hierarchys_own_matrices_are_refused)
{
    const hierarchy h = new_plain_hierarchy(grid(usual_rows()), (rap_amg_options){0});
    const rap_matrix *own = level_report(h.amg, 1).a;
    const host_matrix before = read_matrix(own);
    const rap_csr arrays = csr_of(own);
    rap_matrix *alias = NULL;
    ASSERT_OK(h.ctx, rap_matrix_wrap(h.ctx, &arrays, &alias));
    ASSERT_STATUS(h.ctx, rap_amg_update(h.amg, own, RAP_REUSE_REBUILD), RAP_ERROR_INVALID_ARGUMENT,
                  "own");
    ASSERT_STATUS(h.ctx, rap_amg_update(h.amg, keep_matrix(alias), RAP_REUSE_AUTO),
                  RAP_ERROR_INVALID_ARGUMENT, "own");
    assert_matrix_near(read_matrix(own), before, 0);
    ASSERT_OK(h.ctx, rap_amg_update(h.amg, h.matrix, RAP_REUSE_GALERKIN));
    ASSERT_OK(h.ctx, rap_amg_update(h.amg, level_report(h.amg, 0).a, RAP_REUSE_REBUILD));
}

/* The report's time of a phase is exactly zero if that has not run. */
static bool multiplies_for(hierarchy *h, host_matrix values, rap_reuse depth)
{
    ASSERT_OK(h->ctx, update_values(h, values, depth));
    assert_galerkin_levels(h);
    return amg_report(h->amg).numeric_seconds > 0;
}

START_TEST(auto_multiplies_only_for_values_that_the_levels_lack)
{
    const host_matrix first = heat_step(100);
    const host_matrix second = heat_step(110);
    hierarchy h = new_plain_hierarchy(first, (rap_amg_options){.method = METHODS[_i]});
    const int64_t iterations = count_iterations(&h);
    ck_assert(!multiplies_for(&h, first, RAP_REUSE_AUTO));
    ck_assert_int_eq(count_iterations(&h), iterations);
    ck_assert(multiplies_for(&h, first, RAP_REUSE_GALERKIN));
    ck_assert(multiplies_for(&h, second, RAP_REUSE_AUTO));
    ck_assert(!multiplies_for(&h, second, RAP_REUSE_AUTO));

    /* A solve has seen these already, but only the finest level has followed. */
    h.a = first;
    write_values(h.matrix, first.values);
    (void)count_iterations(&h);
    ck_assert(multiplies_for(&h, first, RAP_REUSE_AUTO));

    const host_matrix bad = with_entry(first, 5, 5, NAN);
    for (int tries = 0; tries < 2; tries++)
        ck_assert_int_eq(update_values(&h, bad, RAP_REUSE_AUTO), RAP_ERROR_NOT_FINITE);
}

void add_rebuild_tests(TCase *tests)
{
    const int changes = test_size(CHANGES, 2) * MAIN_METHODS;
    tcase_add_loop_test(tests, with_more_drift_allowed_short_steps_rebuild_once_that_pays, 0,
                        test_size(1, 0));
    tcase_add_loop_test(tests, auto_rebuilds_before_a_solve_pays, 0, changes);
    tcase_add_loop_test(tests, a_fixed_depth_keeps_its_contract_and_says_that_a_rebuild_is_due, 0,
                        changes);
    tcase_add_loop_test(tests, a_step_that_grows_slowly_never_takes_twice_a_rebuilds_iterations, 0,
                        test_size(MAIN_METHODS, 0));
    tcase_add_loop_test(tests, harmless_changes_do_not_call_for_a_rebuild, 0, 4);
    tcase_add_loop_test(tests, auto_goes_deeper_after_a_solve_that_failed, 0, MAIN_METHODS);
    tcase_add_loop_test(tests, auto_rebuilds_for_another_pattern, 0, MAIN_METHODS);
    tcase_add_loop_test(tests, auto_multiplies_only_for_values_that_the_levels_lack, 0,
                        MAIN_METHODS);
    tcase_add_test(tests, the_hierarchys_own_matrices_are_refused);
}

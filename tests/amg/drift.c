/* Runs of many steps with a moving coefficient. */
#include "amg/matrices.h"
#include "amg/suite.h"

#include <inttypes.h>

enum { STEPS = 50, SIDE = 96 };

/* Time per step. The coefficient crosses the grid in one unit of time. */
static const double SPEEDS[] = {0.001, 0.02};

typedef struct run {
    int64_t iterations;
    int updates[RAP_REUSE_AUTO + 1]; /* by the depth that was reported */
} run;

static run run_steps(rap_method method, rap_reuse reuse, double speed)
{
    const size_t start = keep_mark();
    hierarchy h = new_plain_hierarchy(diffusion(SIDE, 0), (rap_amg_options){.method = method});
    run total = {.iterations = count_iterations(&h)};
    for (int step = 1; step < STEPS; step++) {
        const size_t mark = keep_mark();
        ASSERT_OK(h.ctx, update_values(&h, diffusion(SIDE, step * speed), reuse));
        total.updates[amg_report(h.amg).reuse]++;
        total.iterations += count_iterations(&h);
        release_to(mark);
    }
    release_to(start);
    return total;
}

START_TEST(weights_stays_within_15_percent_of_a_rebuild)
{
    const run weights = run_steps(RAP_METHOD_AGGREGATION, RAP_REUSE_WEIGHTS, SPEEDS[_i]);
    const run rebuild = run_steps(RAP_METHOD_AGGREGATION, RAP_REUSE_REBUILD, SPEEDS[_i]);
    ck_assert_msg(100 * weights.iterations <= 115 * rebuild.iterations,
                  "weights took %" PRId64 " iterations, and rebuild %" PRId64, weights.iterations,
                  rebuild.iterations);
}

START_TEST(auto_saves_iterations_without_always_rebuilding)
{
    const run chosen = run_steps(METHODS[_i], RAP_REUSE_AUTO, 0.004);
    ck_assert_int_lt(chosen.iterations,
                     run_steps(METHODS[_i], RAP_REUSE_GALERKIN, 0.004).iterations);
    ck_assert_int_lt(chosen.updates[RAP_REUSE_REBUILD], STEPS / 2);
    ck_assert_int_eq(chosen.updates[RAP_REUSE_AUTO], 0);
}

/* The values are new, and need the same hierarchy. */
static rap_reuse next_depth(hierarchy *h)
{
    ASSERT_OK(h->ctx, update_values(h, scaled_matrix(h->a, 1.01), RAP_REUSE_AUTO));
    return amg_report(h->amg).reuse;
}

static rap_reuse depth_after(hierarchy *h, int64_t iterations)
{
    ASSERT_OK(h->ctx, rap_amg_record_solve(h->amg, iterations));
    return next_depth(h);
}

/* The steps of a slowly rising count until the first rebuild. */
static int steps_until_rebuild(rap_method method, bool *used_weights)
{
    hierarchy h = new_plain_hierarchy(grid(usual_rows()), (rap_amg_options){.method = method});
    for (int step = 0; step < test_size(20, 3); step++)
        ck_assert_int_eq(depth_after(&h, 10), RAP_REUSE_GALERKIN);
    int step = 1;
    for (rap_reuse depth; (depth = depth_after(&h, 10 + step)) != RAP_REUSE_REBUILD; step++) {
        *used_weights |= depth == RAP_REUSE_WEIGHTS;
        ck_assert_int_lt(step, 100);
    }
    ck_assert_int_ne(depth_after(&h, 10), RAP_REUSE_REBUILD);
    return step;
}

START_TEST(auto_goes_deeper_as_the_recorded_iterations_rise_and_repeats_itself)
{
    bool used_weights = false;
    const int steps = steps_until_rebuild(METHODS[_i], &used_weights);
    ck_assert_int_gt(steps, 1);
    ck_assert_int_eq(used_weights, METHODS[_i] == RAP_METHOD_AGGREGATION);
    ck_assert_int_eq(steps_until_rebuild(METHODS[_i], &used_weights), steps);
}

START_TEST(an_unchanged_matrix_is_never_rebuilt)
{
    const hierarchy h =
        new_plain_hierarchy(grid(usual_rows()), (rap_amg_options){.method = METHODS[_i]});
    for (int step = 0; step < 4; step++) {
        ASSERT_OK(h.ctx, rap_amg_record_solve(h.amg, 10 + 100 * step));
        ASSERT_OK(h.ctx, rap_amg_record_failure(h.amg));
        ASSERT_OK(h.ctx, rap_amg_update(h.amg, h.matrix, RAP_REUSE_AUTO));
        ck_assert_int_eq(amg_report(h.amg).reuse, RAP_REUSE_GALERKIN);
    }
}

START_TEST(tolerances_that_take_turns_cause_no_deeper_update)
{
    hierarchy h = new_plain_hierarchy(diffusion(SIDE, 0),
                                      (rap_amg_options){.method = METHODS[_i % MAIN_METHODS]});
    for (int step = _i / MAIN_METHODS; step < STEPS; step++) {
        (void)solve_ones(&h, (rap_solve_options){.tolerance = step % 2 ? 1e-8 : 1e-2});
        ck_assert_int_eq(next_depth(&h), RAP_REUSE_GALERKIN);
    }
}

START_TEST(a_callers_loop_is_judged_by_its_rate)
{
    hierarchy h = new_plain_hierarchy(grid(usual_rows()), (rap_amg_options){0});
    for (int step = 0; step < test_size(STEPS, 8); step++) {
        ASSERT_OK(h.ctx,
                  rap_amg_record_reduction(h.amg, step % 2 ? 12 : 4, step % 2 ? 1e-8 : 1e-2));
        ck_assert_int_eq(next_depth(&h), RAP_REUSE_GALERKIN);
    }
    int steps = 0;
    do
        ASSERT_OK(h.ctx, rap_amg_record_reduction(h.amg, 12, 1e-2));
    while (next_depth(&h) != RAP_REUSE_REBUILD && ++steps < STEPS);
    ck_assert_int_lt(steps, 10);
    ASSERT_STATUS(h.ctx, rap_amg_record_reduction(h.amg, 3, -1), RAP_ERROR_INVALID_ARGUMENT,
                  "reduction");
}

START_TEST(an_update_before_the_first_solve_does_not_set_the_standard)
{
    const rap_amg_options options = {.method = METHODS[_i]};
    hierarchy h = new_plain_hierarchy(diffusion(SIDE, 0), options);
    const hierarchy fresh = new_plain_hierarchy(diffusion(SIDE, 0.3), options);
    int64_t iterations = 0;
    for (int step = 0; step < 20; step++) {
        ASSERT_OK(h.ctx, update_values(&h, fresh.a, RAP_REUSE_AUTO));
        iterations = count_iterations(&h);
    }
    ck_assert_int_le(iterations, count_iterations(&fresh) + 4);
}

START_TEST(solves_without_an_update_cause_no_deeper_one)
{
    hierarchy h = new_plain_hierarchy(diffusion(SIDE, 0), (rap_amg_options){.method = METHODS[_i]});
    const int64_t fresh = count_iterations(&h);
    for (int step = 0; step < 12; step++) {
        h.a = scaled_matrix(h.a, 0.1);
        write_values(h.matrix, h.a.values);
        ck_assert_int_gt(count_iterations(&h), fresh);
        ck_assert_int_eq(next_depth(&h), RAP_REUSE_GALERKIN);
    }
}

void add_drift_tests(TCase *tests)
{
    tcase_add_loop_test(tests, solves_without_an_update_cause_no_deeper_one, 0,
                        test_size(MAIN_METHODS, 0));
    tcase_add_loop_test(tests, an_unchanged_matrix_is_never_rebuilt, 0, MAIN_METHODS);
    tcase_add_loop_test(tests, tolerances_that_take_turns_cause_no_deeper_update, 0,
                        test_size(2 * MAIN_METHODS, 0));
    tcase_add_test(tests, a_callers_loop_is_judged_by_its_rate);
    tcase_add_loop_test(tests, an_update_before_the_first_solve_does_not_set_the_standard, 0,
                        test_size(MAIN_METHODS, 0));
    tcase_add_loop_test(tests, weights_stays_within_15_percent_of_a_rebuild, 0,
                        test_size(COUNT(SPEEDS), 0));
    tcase_add_loop_test(tests, auto_saves_iterations_without_always_rebuilding, 0,
                        test_size(MAIN_METHODS, 0));
    tcase_add_loop_test(tests, auto_goes_deeper_as_the_recorded_iterations_rise_and_repeats_itself,
                        0, MAIN_METHODS);
}

#include "own/hierarchy.h"
#include "own/threads.h"
#include "timer.h"

#include <math.h>

/* The worst over the levels of how far the next matrix is from R * A * P. AIR drops entries of
 * that on purpose, so its hierarchy is verified by its solve alone, as hypre's is. */
static double galerkin_error(const solver *own)
{
    const rap_amg_report report = solver_report(own);
    rap_level_report fine = {.struct_size = sizeof fine}, coarse = fine;
    double error = 0;
    for (int32_t next = 0; next < report.levels; next++, fine = coarse) {
        if (rap_amg_get_level(own->amg, next, &coarse) != RAP_SUCCESS)
            return NAN;
        if (fine.p && report.method != RAP_METHOD_AIR)
            error = bench_worse(error, own->kind->level_error(own, &fine, coarse.a));
    }
    return report.levels > 0 ? error : NAN;
}

static void add_setup_figures(const solver *own)
{
    if (!own->results)
        return;
    bench_results *results = own->results;
    const char *prefix = own->kind->figure_prefix;
    const rap_amg_report report = solver_report(own);
    bench_add_figure(results, report.levels, "%slevels", prefix);
    bench_add_figure(results, report.operator_complexity, "%soperator complexity", prefix);
    bench_add_figure(results, 1e3 * report.coarsening_seconds, "%ssetup ms, coarsening", prefix);
    bench_add_figure(results, 1e3 * report.interpolation_seconds, "%ssetup ms, interpolation",
                     prefix);
    bench_add_figure(results, 1e3 * report.symbolic_seconds, "%ssetup ms, symbolic", prefix);
    bench_add_figure(results, 1e3 * report.numeric_seconds, "%ssetup ms, numeric", prefix);
    bench_add_figure(results, 1e3 * report.smoother_seconds, "%ssetup ms, smoother", prefix);
    bench_add_figure(results, 1e3 * report.coarsest_seconds, "%ssetup ms, coarsest", prefix);
}

static rap_status time_setup(solver *own, bench_measurement *measured)
{
    bench_timer timer = {.repeats = own->run->options->repeats};
    while (bench_timer_wants_more(&timer)) {
        double seconds = 0;
        BENCH_TRY(solver_set_up(own, &seconds));
        bench_timer_add(&timer, seconds);
    }
    measured->seconds = bench_timer_median(&timer);
    measured->error = galerkin_error(own);
    measured->plan_bytes = solver_report(own).schedule_bytes;
    add_setup_figures(own);
    return RAP_SUCCESS;
}

static rap_status stop_timer(const solver *own, bench_timer *timer, double start)
{
    BENCH_TRY(rap_context_synchronize(own->ctx));
    bench_timer_add(timer, own->kind->now(own) - start);
    return RAP_SUCCESS;
}

/* A solve is timed together with the setup or the update before it, which leaves it work to do. */
static rap_status time_solve(solver *own, bench_measurement *measured)
{
    bench_timer timer = {.repeats = own->run->options->repeats};
    while (bench_timer_wants_more(&timer)) {
        double setup = 0;
        if (measured->task == BENCH_SETUP_AND_SOLVE)
            BENCH_TRY(solver_set_up(own, &setup));
        const double start = own->kind->now(own) - setup;
        if (measured->task == BENCH_STEP)
            BENCH_TRY(rap_amg_update(own->amg, own->a, RAP_REUSE_GALERKIN));
        BENCH_TRY(solver_solve(own, &measured->iterations));
        BENCH_TRY(stop_timer(own, &timer, start));
    }
    measured->seconds = bench_timer_median(&timer);
    measured->error = own->kind->residual(own);
    return RAP_SUCCESS;
}

static rap_status time_update(const solver *own, rap_reuse reuse, bench_measurement *measured)
{
    BENCH_TRY(own->kind->double_values(own));
    bench_timer timer = {.repeats = own->run->options->repeats};
    while (bench_timer_wants_more(&timer)) {
        const double start = own->kind->now(own);
        BENCH_TRY(rap_amg_update(own->amg, own->a, reuse));
        BENCH_TRY(stop_timer(own, &timer, start));
    }
    measured->seconds = bench_timer_median(&timer);
    measured->error = galerkin_error(own);
    return RAP_SUCCESS;
}

static void measure_update(const solver *own, bench_task task, rap_reuse reuse)
{
    bench_measurement measured = {.task = task};
    const rap_status status = time_update(own, reuse, &measured);
    own->kind->record(own, status, measured);
}

/* `prepared` is the status of what had to come first. Returns whether x is verified. */
static bool measure_solve(solver *own, bench_task task, rap_status prepared)
{
    bench_measurement measured = {.task = task};
    const rap_status status = prepared == RAP_SUCCESS ? time_solve(own, &measured) : prepared;
    own->kind->record(own, status, measured);
    return status == RAP_SUCCESS && bench_is_solved(measured.error, own->run->options->tolerance);
}

bool solver_measure(solver *own, rap_status opened)
{
    bench_measurement setup = {.task = BENCH_SETUP};
    const rap_status status = opened == RAP_SUCCESS ? time_setup(own, &setup) : opened;
    own->kind->record(own, status, setup);
    if (status != RAP_SUCCESS)
        return false;
    const bool is_solved = measure_solve(own, BENCH_SOLVE, own->kind->make_vectors(own));
    measure_update(own, BENCH_UPDATE, RAP_REUSE_GALERKIN);
    if (!is_solved)
        return true;
    measure_solve(own, BENCH_STEP, own->kind->double_values(own));
    measure_solve(own, BENCH_SETUP_AND_SOLVE, RAP_SUCCESS);
    return own->amg != NULL;
}

void own_hierarchy(bench_run *run)
{
    solver own;
    const rap_status opened = solver_open(run, &own);
    if (solver_measure(&own, opened) && run->options->parts & BENCH_PART_DEPTHS) {
        if (solver_report(&own).method != RAP_METHOD_CLASSICAL)
            measure_update(&own, BENCH_WEIGHTS, RAP_REUSE_WEIGHTS);
        measure_update(&own, BENCH_REBUILD, RAP_REUSE_REBUILD);
    }
    solver_close(&own);
}

/* rapamg's setup, solve, updates and step. */
#include "own/solver.h"

#include <math.h>

/* The worst over the levels of how far the next operator is from R * A * P. */
static double galerkin_error(const solver *own)
{
    const bench_verifier *verifier = &own->run->verifier;
    rap_level_report fine = {.struct_size = sizeof fine}, coarse = fine;
    if (rap_amg_get_level(own->amg, 0, &fine) != RAP_SUCCESS)
        return NAN;
    double error = 0;
    for (int32_t next = 1; fine.p; next++, fine = coarse) {
        if (rap_amg_get_level(own->amg, next, &coarse) != RAP_SUCCESS)
            return NAN;
        const rap_csr factors[] = {bench_csr_of(fine.r), bench_csr_of(fine.a),
                                   bench_csr_of(fine.p)};
        const rap_csr found = bench_csr_of(coarse.a);
        const bench_digest expected = bench_digest_of(verifier, factors, 3);
        error = bench_worse(error, bench_matrix_error(verifier, &found, expected));
    }
    return error;
}

static void add_setup_figures(const solver *own)
{
    bench_results *results = &own->run->results;
    const rap_amg_report report = solver_report(own);
    bench_add_figure(results, report.levels, "levels");
    bench_add_figure(results, report.operator_complexity, "operator complexity");
    bench_add_figure(results, 1e3 * report.coarsening_seconds, "setup ms, coarsening");
    bench_add_figure(results, 1e3 * report.interpolation_seconds, "setup ms, interpolation");
    bench_add_figure(results, 1e3 * report.symbolic_seconds, "setup ms, symbolic");
    bench_add_figure(results, 1e3 * report.numeric_seconds, "setup ms, numeric");
    bench_add_figure(results, 1e3 * report.smoother_seconds, "setup ms, smoother");
    bench_add_figure(results, 1e3 * report.coarsest_seconds, "setup ms, coarsest");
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

/* A step times an update with each solve, so that work which an update defers is counted too. */
static rap_status time_solve(const solver *own, bench_measurement *measured)
{
    bench_timer timer = {.repeats = own->run->options->repeats};
    while (bench_timer_wants_more(&timer)) {
        const double start = bench_now();
        if (measured->task == BENCH_STEP)
            BENCH_TRY(rap_amg_update(own->amg, own->a, RAP_REUSE_GALERKIN));
        BENCH_TRY(solver_solve(own, &measured->iterations));
        BENCH_TRY(bench_timer_stop(&timer, own->ctx, start));
    }
    const rap_csr current = bench_csr_of(own->a);
    measured->seconds = bench_timer_median(&timer);
    measured->error = solver_residual(own, &current);
    return RAP_SUCCESS;
}

/* New values make an update that does nothing fail its check. */
static rap_status double_values(const solver *own)
{
    const double two = 2;
    const rap_csrgemm_terms terms = {.struct_size = sizeof terms, .beta = &two, .d = own->a};
    rap_csrgemm_info *info = NULL;
    BENCH_TRY(rap_csrgemm_info_create(own->ctx, NULL, &info));
    const rap_status status = rap_csrgemm_numeric(info, &terms, own->a);
    rap_csrgemm_info_destroy(info);
    return status;
}

static rap_status time_update(const solver *own, rap_reuse reuse, bench_measurement *measured)
{
    BENCH_TRY(double_values(own));
    bench_timer timer = {.repeats = own->run->options->repeats};
    while (bench_timer_wants_more(&timer)) {
        const double start = bench_now();
        BENCH_TRY(rap_amg_update(own->amg, own->a, reuse));
        BENCH_TRY(bench_timer_stop(&timer, own->ctx, start));
    }
    measured->seconds = bench_timer_median(&timer);
    measured->error = galerkin_error(own);
    return RAP_SUCCESS;
}

static void measure_update(const solver *own, bench_task task, rap_reuse reuse)
{
    bench_measurement measured = {.task = task};
    const rap_status status = time_update(own, reuse, &measured);
    own_record(own->run, own->ctx, status, measured);
}

/* `prepared` is the status of what had to come first. */
static void measure_solve(const solver *own, bench_task task, rap_status prepared)
{
    bench_measurement measured = {.task = task};
    const rap_status status = prepared == RAP_SUCCESS ? time_solve(own, &measured) : prepared;
    own_record(own->run, own->ctx, status, measured);
}

static void measure_uses(solver *own)
{
    measure_solve(own, BENCH_SOLVE, solver_make_vectors(own));
    measure_update(own, BENCH_UPDATE, RAP_REUSE_GALERKIN);
    if (bench_hierarchy_seconds(&own->run->results, BENCH_SOLVE) > 0)
        measure_solve(own, BENCH_STEP, double_values(own));
    if (solver_report(own).method != RAP_METHOD_CLASSICAL)
        measure_update(own, BENCH_WEIGHTS, RAP_REUSE_WEIGHTS);
    measure_update(own, BENCH_REBUILD, RAP_REUSE_REBUILD);
}

void own_hierarchy(bench_run *run)
{
    solver own;
    bench_measurement setup = {.task = BENCH_SETUP};
    rap_status status = solver_open(run, &own);
    if (status == RAP_SUCCESS)
        status = time_setup(&own, &setup);
    own_record(run, own.ctx, status, setup);
    if (status == RAP_SUCCESS)
        measure_uses(&own);
    solver_close(&own);
}

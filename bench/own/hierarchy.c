/* rapamg's setup, solve and updates. The context holds a copy of A, so its peak includes A. */
#include "own/own.h"

#include <math.h>

typedef struct solver {
    bench_run *run;
    rap_context *ctx;
    rap_matrix *a;
    rap_amg *amg;
    rap_vector *b;
    rap_vector *x;
} solver;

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

static rap_amg_report report_of(const solver *own)
{
    rap_amg_report report = {.struct_size = sizeof report};
    (void)rap_amg_get_report(own->amg, &report);
    return report;
}

static void add_setup_figures(const solver *own)
{
    bench_results *results = &own->run->results;
    const rap_amg_report report = report_of(own);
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
    const bench_run *run = own->run;
    BENCH_TRY(bench_open_context(run, &own->ctx));
    BENCH_TRY(rap_matrix_copy(own->ctx, &run->a, &own->a));
    bench_timer timer = {.repeats = run->options->repeats};
    while (bench_timer_wants_more(&timer)) {
        rap_amg_destroy(own->amg);
        own->amg = NULL;
        BENCH_TRY(rap_context_synchronize(own->ctx));
        const double start = bench_now();
        BENCH_TRY(bench_set_up(run, own->ctx, own->a, run->options->amg.plan_budget, &own->amg));
        BENCH_TRY(bench_timer_stop(&timer, own->ctx, start));
    }
    measured->seconds = bench_timer_median(&timer);
    measured->error = galerkin_error(own);
    measured->plan_bytes = report_of(own).schedule_bytes;
    add_setup_figures(own);
    return RAP_SUCCESS;
}

static rap_status make_vectors(solver *own)
{
    const int64_t rows = own->run->a.rows;
    double *ones = own->run->verifier.host;
    BENCH_TRY(rap_vector_create(own->ctx, RAP_VALUE_DOUBLE, rows, &own->b));
    BENCH_TRY(rap_vector_create(own->ctx, RAP_VALUE_DOUBLE, rows, &own->x));
    for (int64_t i = 0; i < rows; i++)
        ones[i] = 1;
    return rap_dense_set_values(own->b, ones, RAP_MEMORY_HOST);
}

static rap_status time_solve(solver *own, bench_measurement *measured)
{
    const rap_solve_options options = {.struct_size = sizeof options, .tolerance = BENCH_TOLERANCE};
    rap_solve_report report = {.struct_size = sizeof report};
    BENCH_TRY(make_vectors(own));
    bench_timer timer = {.repeats = own->run->options->repeats};
    while (bench_timer_wants_more(&timer)) {
        const double start = bench_now();
        const rap_status status = rap_amg_solve(own->amg, own->b, own->x, &options, &report);
        own->run->krylov = report.krylov;
        BENCH_TRY(status);
        BENCH_TRY(bench_timer_stop(&timer, own->ctx, start));
    }
    const rap_array x = bench_array_of(own->x);
    measured->seconds = bench_timer_median(&timer);
    measured->iterations = report.iterations;
    measured->error = bench_residual(&own->run->verifier, &own->run->a, &x);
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

static void measure_uses(solver *own)
{
    bench_measurement solve = {.task = BENCH_SOLVE};
    const rap_status status = time_solve(own, &solve);
    own_record(own->run, own->ctx, status, solve);
    measure_update(own, BENCH_UPDATE, RAP_REUSE_GALERKIN);
    if (report_of(own).method != RAP_METHOD_CLASSICAL)
        measure_update(own, BENCH_WEIGHTS, RAP_REUSE_WEIGHTS);
    measure_update(own, BENCH_REBUILD, RAP_REUSE_REBUILD);
}

void own_hierarchy(bench_run *run)
{
    solver own = {.run = run};
    bench_measurement setup = {.task = BENCH_SETUP};
    const rap_status status = time_setup(&own, &setup);
    own_record(run, own.ctx, status, setup);
    if (status == RAP_SUCCESS)
        measure_uses(&own);
    rap_vector_destroy(own.x);
    rap_vector_destroy(own.b);
    rap_amg_destroy(own.amg);
    rap_matrix_destroy(own.a);
    rap_context_destroy(own.ctx);
}

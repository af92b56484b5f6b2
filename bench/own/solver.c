#include "own/solver.h"

void solver_close(solver *own)
{
    rap_vector_destroy(own->x);
    rap_vector_destroy(own->b);
    rap_amg_destroy(own->amg);
    rap_matrix_destroy(own->a);
    rap_context_destroy(own->ctx);
}

rap_status solver_make_vectors(solver *own)
{
    const int64_t rows = own->run->a.rows;
    double *ones = own->run->verifier.host;
    BENCH_TRY(rap_vector_create(own->ctx, RAP_VALUE_DOUBLE, rows, &own->b));
    BENCH_TRY(rap_vector_create(own->ctx, RAP_VALUE_DOUBLE, rows, &own->x));
    for (int64_t i = 0; i < rows; i++)
        ones[i] = 1;
    return rap_dense_set_values(own->b, ones, RAP_MEMORY_HOST);
}

rap_status solver_set_up(solver *own, double *seconds)
{
    const bench_run *run = own->run;
    rap_amg_destroy(own->amg);
    own->amg = NULL;
    BENCH_TRY(rap_context_synchronize(own->ctx));
    const double start = own->kind->now(own);
    BENCH_TRY(bench_set_up(run, own->ctx, own->a, run->options->amg.plan_budget, &own->amg));
    BENCH_TRY(rap_context_synchronize(own->ctx));
    *seconds = own->kind->now(own) - start;
    return RAP_SUCCESS;
}

rap_status solver_solve(const solver *own, int64_t *iterations)
{
    const rap_solve_options options = bench_solve_options(own->run);
    rap_solve_report report = {.struct_size = sizeof report};
    const rap_status status = rap_amg_solve(own->amg, own->b, own->x, &options, &report);
    own->run->krylov = report.krylov;
    *iterations = report.iterations;
    return status;
}

double solver_residual(const solver *own, const rap_csr *a)
{
    const rap_array x = bench_array_of(own->x);
    return bench_residual(&own->run->verifier, a, &x);
}

rap_amg_report solver_report(const solver *own)
{
    rap_amg_report report = {.struct_size = sizeof report};
    (void)rap_amg_get_report(own->amg, &report);
    return report;
}

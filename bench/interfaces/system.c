#include "interfaces/system.h"
#include "timer.h"

#include <math.h>
#include <stdlib.h>

static rap_status copy_matrix(const bench_run *run, const rap_csr *to)
{
    rap_matrix *a = NULL;
    BENCH_TRY(rap_matrix_wrap(run->ctx, &run->a, &a));
    const rap_status status = rap_matrix_export(a, to);
    rap_matrix_destroy(a);
    return status;
}

rap_status host_system_open(bench_run *run, int32_t base, host_system *system)
{
    const size_t rows = (size_t)run->a.rows, nnz = (size_t)run->a.nnz;
    *system = (host_system){.run = run, .a = run->a, .scale = 1};
    rap_csr *a = &system->a;
    a->memory = RAP_MEMORY_HOST;
    a->base = base;
    a->row_offsets = calloc(rows + 1, sizeof(int32_t));
    a->columns = calloc(nnz + 1, sizeof(int32_t));
    a->values = calloc(nnz + 1, sizeof(double));
    system->b = calloc(rows + 1, sizeof *system->b);
    system->x = calloc(rows + 1, sizeof *system->x);
    if (!a->row_offsets || !a->columns || !a->values || !system->b || !system->x)
        return RAP_ERROR_OUT_OF_MEMORY;
    for (size_t i = 0; i < rows; i++)
        system->b[i] = 1;
    return copy_matrix(run, a);
}

void host_system_close(const host_system *system)
{
    free(system->x);
    free(system->b);
    free(system->a.values);
    free(system->a.columns);
    free(system->a.row_offsets);
}

static void scale_array(const bench_run *run, double *values, int64_t count, double factor)
{
#pragma omp parallel for num_threads(run->context.threads)
    for (int64_t i = 0; i < count; i++)
        values[i] *= factor;
}

/* The scale goes to 2 and then between 4 and 2, so that it is never that of the setup. */
static void change_values(host_system *system)
{
    const double factor = system->scale < 4 ? 2 : 0.5;
    scale_array(system->run, system->a.values, system->a.nnz, factor);
    system->scale *= factor;
}

/* Spoils x. */
static double residual(const host_system *system)
{
    const bench_run *run = system->run;
    rap_array x = {.struct_size = sizeof x, .rows = run->a.rows, .cols = 1, .values = system->x};
    rap_dense *copy = NULL;
    scale_array(run, system->x, x.rows, system->scale);
    if (rap_dense_copy(run->ctx, &x, &copy) != RAP_SUCCESS)
        return NAN;
    x = bench_array_of(copy);
    const double error = bench_residual(&run->verifier, &run->a, &x);
    rap_dense_destroy(copy);
    return error;
}

bench_measurement host_system_time_steps(host_system *system, stepper interface)
{
    bench_measurement measured = {.task = BENCH_STEP};
    bench_timer timer = {.repeats = system->run->options->repeats};
    while (!measured.failure && bench_timer_wants_more(&timer)) {
        change_values(system);
        measured.failure = interface.take_values(interface.state);
        const double start = bench_now();
        if (!measured.failure)
            measured.failure = interface.step(interface.state, &measured.iterations);
        bench_timer_add(&timer, bench_now() - start);
    }
    if (!measured.failure && interface.give_solution)
        measured.failure = interface.give_solution(interface.state);
    measured.seconds = bench_timer_median(&timer);
    measured.error = residual(system);
    return measured;
}

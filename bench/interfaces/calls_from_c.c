#include "interfaces/calls_from_c.h"
#include "interfaces/system.h"
#include "record.h"
#include "timer.h"

#include <math.h>

/* A `galerkin` update and a solve. */
typedef rap_status step_fn(rap_amg *amg, const rap_matrix *a, const rap_vector *b, rap_vector *x,
                           double tolerance, rap_solve_report *report);

/* In step.f90. */
step_fn bench_fortran_step;

static rap_status step_in_c(rap_amg *amg, const rap_matrix *a, const rap_vector *b, rap_vector *x,
                            double tolerance, rap_solve_report *report)
{
    const rap_solve_options options = {.struct_size = sizeof options, .tolerance = tolerance};
    BENCH_TRY(rap_amg_update(amg, a, RAP_REUSE_GALERKIN));
    return rap_amg_solve(amg, b, x, &options, report);
}

typedef struct caller {
    const char *name;
    step_fn *step;
    bool borrows; /* the host arrays; otherwise it has copies in the back end's memory */
    int32_t base;
} caller;

static const caller callers[] = {{"rapamg", step_in_c, false, 0},
                                 {"C on host arrays", step_in_c, true, 0},
#ifdef BENCH_WITH_FORTRAN
                                 {"Fortran", bench_fortran_step, true, 1},
#endif
                                 {NULL, NULL, false, 0}};

typedef struct program {
    const caller *caller;
    host_system system;
    rap_context *ctx;
    rap_matrix *a;
    rap_vector *b;
    rap_vector *x;
    rap_amg *amg;
} program;

static rap_status open_vector(const program *p, void *values, rap_vector **vector)
{
    const rap_array array = {
        .struct_size = sizeof array, .rows = p->system.a.rows, .cols = 1, .values = values};
    return (p->caller->borrows ? rap_dense_wrap : rap_dense_copy)(p->ctx, &array, vector);
}

static rap_status open_program(bench_run *run, program *p)
{
    BENCH_TRY(host_system_open(run, p->caller->base, &p->system));
    BENCH_TRY(bench_open_context(run, &p->ctx));
    BENCH_TRY(
        (p->caller->borrows ? rap_matrix_wrap : rap_matrix_copy)(p->ctx, &p->system.a, &p->a));
    BENCH_TRY(open_vector(p, p->system.b, &p->b));
    BENCH_TRY(open_vector(p, p->system.x, &p->x));
    return bench_set_up(run, p->ctx, p->a, run->options->amg.plan_budget, &p->amg);
}

static void close_program(const program *p)
{
    rap_amg_destroy(p->amg);
    rap_vector_destroy(p->x);
    rap_vector_destroy(p->b);
    rap_matrix_destroy(p->a);
    rap_context_destroy(p->ctx);
    host_system_close(&p->system);
}

static const char *finish(const program *p, rap_status status)
{
    return bench_failure(p->ctx, status == RAP_SUCCESS ? rap_context_synchronize(p->ctx) : status);
}

static const char *take_values(void *state)
{
    const program *p = state;
    if (p->caller->borrows)
        return NULL;
    return finish(p, rap_matrix_set_values(p->a, p->system.a.values, RAP_MEMORY_HOST));
}

static const char *step(void *state, int64_t *iterations)
{
    const program *p = state;
    bench_run *run = p->system.run;
    rap_solve_report report = {.struct_size = sizeof report};
    const rap_status status =
        p->caller->step(p->amg, p->a, p->b, p->x, run->options->tolerance, &report);
    run->krylov = report.krylov;
    *iterations = report.iterations;
    return finish(p, status);
}

static const char *give_solution(void *state)
{
    const program *p = state;
    if (p->caller->borrows)
        return NULL;
    return finish(p, rap_dense_get_values(p->x, p->system.x, RAP_MEMORY_HOST));
}

/* As for the run's own values. */
static bench_digest digest_of_x(const host_system *system)
{
    double value = 0, squares = 0;
    for (int64_t i = 0; i < system->a.rows; i++) {
        const double entry = system->scale * system->x[i];
        value += bench_left_probe(i) * entry;
        squares += entry * entry;
    }
    return (bench_digest){value, sqrt(squares)};
}

/* The result must be that of the first caller, whose cycle is verified by its solve. */
static void measure_cycle(program *p, bench_digest *first)
{
    bench_measurement measured = {.library = p->caller->name, .task = BENCH_CYCLE};
    bench_timer timer = {.repeats = p->system.run->options->repeats};
    while (!measured.failure && bench_timer_wants_more(&timer)) {
        const double start = bench_now();
        measured.failure = finish(p, rap_amg_apply(p->amg, p->b, p->x));
        bench_timer_add(&timer, bench_now() - start);
    }
    measured.seconds = bench_timer_median(&timer);
    if (!measured.failure)
        measured.failure = give_solution(p);
    const bench_digest found = digest_of_x(&p->system);
    if (p->caller == callers)
        *first = found;
    measured.error = bench_digest_error(found.value, *first);
    bench_record(p->system.run, measured);
}

static void measure(bench_run *run, const caller *chosen, bench_digest *first_cycle)
{
    program p = {.caller = chosen};
    const rap_status status = open_program(run, &p);
    bench_measurement measured = {.task = BENCH_STEP, .failure = bench_failure(p.ctx, status)};
    if (status == RAP_SUCCESS)
        measured =
            host_system_time_steps(&p.system, (stepper){&p, take_values, step, give_solution});
    measured.library = chosen->name;
    bench_record(run, measured);
    if (!measured.failure && chosen->step == step_in_c)
        measure_cycle(&p, first_cycle);
    close_program(&p);
}

void interfaces_time_calls(bench_run *run)
{
    bench_digest first_cycle = {NAN, NAN};
    for (const caller *chosen = callers; chosen->name; chosen++)
        measure(run, chosen, &first_cycle);
}

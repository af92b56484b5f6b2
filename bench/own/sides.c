/* Eight right-hand sides in one solve, beside eight solves. */
#include "own/threads.h"
#include "parts.h"
#include "record.h"
#include "timer.h"

#include <math.h>
#include <stdlib.h>

enum { COLUMNS = 8 };

typedef struct systems {
    solver own;
    double *host; /* as large as b */
    rap_dense *b, *x;
} systems;

static double right_hand_side(int64_t k)
{
    return 1 + bench_right_probe(k);
}

static rap_status open_systems(bench_run *run, systems *s)
{
    const int64_t count = COLUMNS * run->a.rows;
    rap_array array = {.struct_size = sizeof array, .rows = run->a.rows, .cols = COLUMNS};
    double seconds = 0;
    BENCH_TRY(solver_open(run, &s->own));
    BENCH_TRY(solver_set_up(&s->own, &seconds));
    BENCH_TRY(rap_dense_copy(s->own.ctx, &array, &s->x));
    array.values = s->host = malloc((size_t)(count + 1) * sizeof *s->host);
    if (!s->host)
        return RAP_ERROR_OUT_OF_MEMORY;
    for (int64_t k = 0; k < count; k++)
        s->host[k] = right_hand_side(k);
    return rap_dense_copy(s->own.ctx, &array, &s->b);
}

static rap_status solve_together(const systems *s, int64_t *iterations)
{
    rap_solve_report reports[COLUMNS] = {{.struct_size = sizeof *reports}};
    const rap_solve_options options = bench_solve_options(s->own.run);
    BENCH_TRY(rap_amg_solve_many(s->own.amg, s->b, s->x, &options, reports));
    for (int column = 0; column < COLUMNS; column++)
        *iterations += reports[column].iterations;
    return RAP_SUCCESS;
}

static rap_status wrap_column(const systems *s, const rap_dense *dense, int column,
                              rap_vector **vector)
{
    const rap_array array = bench_array_of(dense);
    return rap_vector_wrap(s->own.ctx, RAP_VALUE_DOUBLE, array.rows,
                           (double *)array.values + column * array.rows, array.memory, vector);
}

static rap_status solve_one_by_one(const systems *s, int64_t *iterations)
{
    const rap_solve_options options = bench_solve_options(s->own.run);
    rap_status status = RAP_SUCCESS;
    for (int column = 0; status == RAP_SUCCESS && column < COLUMNS; column++) {
        rap_solve_report report = {.struct_size = sizeof report};
        rap_vector *b = NULL;
        rap_vector *x = NULL;
        (void)wrap_column(s, s->b, column, &b);
        (void)wrap_column(s, s->x, column, &x);
        status = rap_amg_solve(s->own.amg, b, x, &options, &report);
        *iterations += report.iterations;
        rap_vector_destroy(b);
        rap_vector_destroy(x);
    }
    return status;
}

static double worst_residual(const systems *s)
{
    const int64_t rows = s->own.run->a.rows;
    const rap_array shape = {.struct_size = sizeof shape, .rows = rows, .cols = COLUMNS};
    rap_dense *image = NULL;
    const bool is_read = rap_dense_copy(s->own.ctx, &shape, &image) == RAP_SUCCESS &&
                         bench_multiply_dense(s->own.ctx, s->own.a, s->x, image) == RAP_SUCCESS &&
                         rap_dense_get_values(image, s->host, RAP_MEMORY_HOST) == RAP_SUCCESS;
    double worst = is_read ? 0 : (double)NAN;
    rap_dense_destroy(image);
    for (int64_t first = 0; first < COLUMNS * rows; first += rows) {
        double of_residual = 0;
        double of_b = 0;
        for (int64_t k = first; k < first + rows; k++) {
            of_residual += pow(right_hand_side(k) - s->host[k], 2);
            of_b += pow(right_hand_side(k), 2);
        }
        worst = bench_worse(worst, sqrt(of_residual / of_b));
    }
    return worst;
}

/* `host` holds b or A x, and so spoils the last solution. */
static void measure(const systems *s, const char *name,
                    rap_status (*solve)(const systems *, int64_t *))
{
    bench_measurement measured = {.library = name, .task = BENCH_SOLVE};
    bench_timer timer = {.repeats = s->own.run->options->repeats};
    rap_status status = rap_dense_set_values(s->x, s->host, RAP_MEMORY_HOST);
    while (status == RAP_SUCCESS && bench_timer_wants_more(&timer)) {
        const double start = bench_now();
        measured.iterations = 0;
        status = solve(s, &measured.iterations);
        bench_timer_add(&timer, bench_now() - start);
    }
    measured.seconds = bench_timer_median(&timer);
    measured.failure = bench_failure(s->own.ctx, status);
    measured.error = worst_residual(s);
    bench_record(s->own.run, measured);
}

void bench_run_sides(bench_run *run)
{
    if (!(run->options->parts & BENCH_PART_SIDES))
        return;
    systems s = {0};
    const rap_status status = open_systems(run, &s);
    bench_record_unprepared(run, "sides", s.own.ctx, status);
    if (status == RAP_SUCCESS) {
        bench_begin_part(run, "sides", (bench_work){0});
        measure(&s, "rapamg", solve_together);
        measure(&s, "one by one", solve_one_by_one);
    }
    free(s.host);
    rap_dense_destroy(s.b);
    rap_dense_destroy(s.x);
    solver_close(&s.own);
}

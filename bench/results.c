#include "bench.h"
#include "report.h"

#include <stdarg.h>
#include <string.h>

/* Far above rounding, and far below what one wrong entry in 2^31 causes. */
static const double product_error_limit = 1e-9;

/* Peers stop on a recurrence, which the true residual may exceed a little. */
static const double residual_limit = 2 * BENCH_TOLERANCE;

const char *bench_task_name(bench_task task)
{
    static const char *const names[] = {"setup",  "solve",    "setup+solve", "step",
                                        "update", "weights",  "rebuild",     "scratch",
                                        "nnz",    "symbolic", "plan",        "numeric"};
    return names[task];
}

void bench_begin_part(bench_run *run, const char *name, bench_work work)
{
    (void)snprintf(run->results.part, sizeof run->results.part, "%s", name);
    run->results.work = work;
    bench_print_part(name, work, run->bandwidth);
}

static bool is_ours(const bench_row *row)
{
    return strcmp(row->measured.library, "rapamg") == 0;
}

static bool is_on_ranks(const bench_row *row)
{
    return strcmp(row->measured.library, BENCH_ON_RANKS) == 0;
}

bench_measurement bench_find(const bench_results *results, const char *part, const char *library,
                             bench_task task)
{
    for (const bench_row *row = results->rows; row < results->rows + results->row_count; row++)
        if (row->measured.task == task && !*row->failure && strcmp(row->part, part) == 0 &&
            strcmp(row->measured.library, library) == 0)
            return row->measured;
    return (bench_measurement){0};
}

bool bench_is_solved(double residual)
{
    return residual <= residual_limit;
}

static void judge(bench_row *row, const char *failure)
{
    const bench_task task = row->measured.task;
    const bool is_solve =
        task == BENCH_SOLVE || task == BENCH_SETUP_AND_SOLVE || task == BENCH_STEP;
    if (failure)
        (void)snprintf(row->failure, sizeof row->failure, "%s", failure);
    else if (!(row->measured.error <= (is_solve ? residual_limit : product_error_limit)))
        (void)snprintf(row->failure, sizeof row->failure, "the result does not verify: %s %.1e",
                       is_solve ? "residual" : "error", row->measured.error);
}

static void add_rates(const bench_run *run, bench_row *row)
{
    const bench_results *results = &run->results;
    const bench_task task = row->measured.task;
    const double seconds = row->measured.seconds;
    const double ours = bench_find(results, row->part, "rapamg", task).seconds;
    if (ours > 0)
        row->ratio = seconds / ours;
    if (task != BENCH_NUMERIC && task != BENCH_SCRATCH && task != BENCH_UPDATE)
        return;
    row->gflops = 1e-9 * results->work.flops / seconds;
    row->gbytes_per_second = 1e-9 * results->work.bytes / seconds;
    row->floor_share = results->work.bytes / seconds / run->bandwidth;
}

static bool add_row(bench_run *run, bench_measurement measured)
{
    bench_results *results = &run->results;
    bench_row row = {.measured = measured};
    row.measured.failure = NULL;
    memcpy(row.part, results->part, sizeof row.part);
    judge(&row, measured.failure);
    if (*row.failure)
        results->rapamg_failed |= is_ours(&row) || is_on_ranks(&row);
    else
        add_rates(run, &row);
    if (results->row_count < BENCH_MAX_ROWS)
        results->rows[results->row_count++] = row;
    bench_print_row(&row);
    return !*row.failure;
}

void bench_record(bench_run *run, bench_measurement measured)
{
    if (!add_row(run, measured) || measured.task != BENCH_SOLVE)
        return;
    const double setup =
        bench_find(&run->results, run->results.part, measured.library, BENCH_SETUP).seconds;
    measured.task = BENCH_SETUP_AND_SOLVE;
    measured.seconds += setup;
    if (setup == 0)
        return;
    (void)add_row(run, measured);
    /* A peer's only way to a current hierarchy is a new setup. */
    measured.task = BENCH_STEP;
    if (measured.peer)
        (void)add_row(run, measured);
}

void bench_add_figure(bench_results *results, double value, const char *format, ...)
{
    if (results->figure_count == BENCH_MAX_FIGURES)
        return;
    bench_figure *figure = &results->figures[results->figure_count++];
    *figure = (bench_figure){.value = value};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(figure->name, sizeof figure->name, format, arguments);
    va_end(arguments);
}

double bench_hierarchy_seconds(const bench_results *results, bench_task task)
{
    return bench_find(results, "hierarchy", "rapamg", task).seconds;
}

bench_figure *bench_add_ratio(bench_results *results, const char *part, const char *what,
                              const char *against, double theirs, double ours)
{
    if (theirs <= 0 || ours <= 0 || results->figure_count == BENCH_MAX_FIGURES)
        return NULL;
    bench_add_figure(results, theirs / ours, "%s %s vs %s", part, what, against);
    bench_figure *ratio = &results->figures[results->figure_count - 1];
    ratio->is_ratio = true;
    return ratio;
}

static void compare_with_peer(bench_results *results, const bench_row *row)
{
    const bench_measurement *theirs = &row->measured;
    const bench_measurement ours = bench_find(results, row->part, "rapamg", theirs->task);
    bench_add_ratio(results, row->part, bench_task_name(theirs->task), theirs->library,
                    theirs->seconds, ours.seconds);
    bench_add_ratio(results, row->part, "plan bytes", theirs->library, (double)theirs->plan_bytes,
                    (double)ours.plan_bytes);
    if (is_on_ranks(row) && theirs->task == BENCH_STEP)
        bench_add_ratio(results, row->part, "peak bytes", theirs->library,
                        (double)theirs->peak_bytes, (double)ours.peak_bytes);
    if (theirs->task != BENCH_SETUP || is_on_ranks(row))
        return;
    char their_setup[BENCH_NAME_BYTES];
    (void)snprintf(their_setup, sizeof their_setup, "%s setup", theirs->library);
    bench_add_ratio(results, row->part, "update", their_setup, theirs->seconds,
                    bench_hierarchy_seconds(results, BENCH_UPDATE));
}

/* These stay level as a problem grows, if the method scales. */
static void add_costs_per_nonzero(bench_run *run)
{
    static const bench_task tasks[] = {BENCH_SETUP, BENCH_SOLVE, BENCH_UPDATE};
    bench_results *results = &run->results;
    const double nnz = (double)run->a.nnz;
    for (size_t i = 0; i < sizeof tasks / sizeof *tasks; i++) {
        const double seconds = bench_hierarchy_seconds(results, tasks[i]);
        if (seconds > 0)
            bench_add_figure(results, 1e9 * seconds / nnz, "%s ns per nonzero",
                             bench_task_name(tasks[i]));
    }
    const double peak = (double)bench_find(results, "hierarchy", "rapamg", BENCH_UPDATE).peak_bytes;
    if (peak > 0) {
        bench_add_figure(results, peak / nnz, "peak bytes per nonzero");
        bench_add_figure(results, peak / (12 * nnz + 4 * (double)(run->a.rows + 1)),
                         "peak bytes over the bytes of A");
    }
}

void bench_derive_figures(bench_run *run, double serial_update)
{
    bench_results *results = &run->results;
    add_costs_per_nonzero(run);
    for (const bench_row *row = results->rows; row < results->rows + results->row_count; row++)
        if (!is_ours(row) && !*row->failure && strncmp(row->part, "level", 5) != 0)
            compare_with_peer(results, row);
    const double rebuild = bench_hierarchy_seconds(results, BENCH_REBUILD);
    const double update = bench_hierarchy_seconds(results, BENCH_UPDATE);
    bench_add_ratio(results, "hierarchy", "update", "rebuild", rebuild, update);
    bench_add_ratio(results, "hierarchy", "weights", "rebuild", rebuild,
                    bench_hierarchy_seconds(results, BENCH_WEIGHTS));
    bench_add_ratio(results, "hierarchy", "update", "one thread", serial_update, update);
}

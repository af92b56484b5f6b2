#include "record.h"
#include "report_table.h"

#include <stdio.h>
#include <string.h>

/* Far above rounding, and far below what one wrong entry in 2^31 causes. */
static const double product_error_limit = 1e-9;

void bench_begin_part(bench_run *run, const char *name, bench_work work)
{
    (void)snprintf(run->results.part, sizeof run->results.part, "%s", name);
    run->results.work = work;
    bench_print_part(name, work, run->bandwidth);
}

static void judge(bench_row *row, const char *failure, double tolerance)
{
    const bench_task task = row->measured.task;
    const bool is_solve =
        task == BENCH_SOLVE || task == BENCH_SETUP_AND_SOLVE || task == BENCH_STEP;
    if (failure)
        (void)snprintf(row->failure, sizeof row->failure, "%s", failure);
    else if (!(is_solve ? bench_is_solved(row->measured.error, tolerance)
                        : row->measured.error <= product_error_limit))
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
    row->floor_fraction = results->work.bytes / seconds / run->bandwidth;
}

static bool add_row(bench_run *run, bench_measurement measured)
{
    bench_results *results = &run->results;
    bench_row row = {.measured = measured};
    row.measured.failure = NULL;
    memcpy(row.part, results->part, sizeof row.part);
    judge(&row, measured.failure, run->options->tolerance);
    if (*row.failure)
        results->rapamg_failed |= bench_is_ours(&row) || bench_is_on_ranks(&row) ||
                                  strcmp(row.part, BENCH_INTERFACES) == 0;
    else
        add_rates(run, &row);
    if (results->row_count < BENCH_MAX_ROWS)
        results->rows[results->row_count++] = row;
    bench_print_row(&row);
    return !*row.failure;
}

void bench_record(bench_run *run, bench_measurement measured)
{
    if (!add_row(run, measured) || measured.task != BENCH_SOLVE || !measured.peer)
        return;
    const double setup =
        bench_find(&run->results, run->results.part, measured.library, BENCH_SETUP).seconds;
    measured.task = BENCH_SETUP_AND_SOLVE;
    measured.seconds += setup;
    if (setup == 0)
        return;
    (void)add_row(run, measured);
    /* Without an update, a peer's only way to a current hierarchy is a new setup. */
    measured.task = BENCH_STEP;
    if (!measured.has_update)
        (void)add_row(run, measured);
}

void bench_record_unprepared(bench_run *run, const char *part, const rap_context *ctx,
                             rap_status status)
{
    if (status == RAP_SUCCESS)
        return;
    bench_begin_part(run, part, (bench_work){0});
    bench_record(run, (bench_measurement){.library = "rapamg",
                                          .task = BENCH_SETUP,
                                          .failure = bench_failure(ctx, status)});
}

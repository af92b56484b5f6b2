#include "figures.h"

#include <stdio.h>
#include <string.h>

static void compare_with_peer(bench_results *results, const bench_row *row)
{
    const bench_measurement *theirs = &row->measured;
    const bench_measurement ours = bench_find(results, row->part, "rapamg", theirs->task);
    bench_add_ratio(results, row->part, bench_task_name(theirs->task), theirs->library,
                    theirs->seconds, ours.seconds);
    bench_add_ratio(results, row->part, "plan bytes", theirs->library, (double)theirs->plan_bytes,
                    (double)ours.plan_bytes);
    if (bench_is_on_ranks(row) && theirs->task == BENCH_STEP)
        bench_add_ratio(results, row->part, "peak bytes", theirs->library,
                        (double)theirs->peak_bytes, (double)ours.peak_bytes);
    if (theirs->task != BENCH_SETUP || bench_is_on_ranks(row))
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
}

/* What is held after a solve includes A and the vectors, as the peak does. */
static void add_memory(bench_run *run)
{
    bench_results *results = &run->results;
    const double nnz = (double)run->a.nnz, of_a = 12 * nnz + 4 * (double)(run->a.rows + 1);
    const double peak = (double)bench_find(results, "hierarchy", "rapamg", BENCH_UPDATE).peak_bytes;
    const double held = (double)bench_find(results, "hierarchy", "rapamg", BENCH_STEP).held_bytes;
    if (peak > 0) {
        bench_add_figure(results, peak / nnz, "peak bytes per nonzero");
        bench_add_figure(results, peak / of_a, "peak bytes over the bytes of A");
    }
    if (held > 0)
        bench_add_figure(results, held / of_a, "held bytes over the bytes of A");
}

void bench_derive_figures(bench_run *run, double serial_update)
{
    bench_results *results = &run->results;
    add_costs_per_nonzero(run);
    add_memory(run);
    for (const bench_row *row = results->rows; row < results->rows + results->row_count; row++)
        if (!bench_is_ours(row) && !*row->failure && strncmp(row->part, "level", 5) != 0)
            compare_with_peer(results, row);
    const double rebuild = bench_hierarchy_seconds(results, BENCH_REBUILD);
    const double update = bench_hierarchy_seconds(results, BENCH_UPDATE);
    bench_add_ratio(results, "hierarchy", "update", "rebuild", rebuild, update);
    bench_add_ratio(results, "hierarchy", "weights", "rebuild", rebuild,
                    bench_hierarchy_seconds(results, BENCH_WEIGHTS));
    bench_add_ratio(results, "hierarchy", "update", "one thread", serial_update, update);
}

#include "best.h"

#include <stdio.h>
#include <string.h>

typedef struct comparison {
    const char *what;
    const char *against; /* after the peer's name */
    bench_task our_task;
    bench_task their_task;
    bool is_of_peak;
} comparison;

/* The step comes first, as the headline. A sequence has no other figure. */
static const comparison comparisons[] = {
    {"step", "best", BENCH_STEP, BENCH_STEP, false},
    {"solve", "best", BENCH_SOLVE, BENCH_SOLVE, false},
    {"setup+solve", "best", BENCH_SETUP_AND_SOLVE, BENCH_SETUP_AND_SOLVE, false},
    {"setup", "best", BENCH_SETUP, BENCH_SETUP, false},
    {"update", "best setup", BENCH_UPDATE, BENCH_SETUP, false},
    {"peak bytes", "best", BENCH_STEP, BENCH_STEP, true}};

static double cost_of(bench_measurement measured, const comparison *figure)
{
    return figure->is_of_peak ? (double)measured.peak_bytes : measured.seconds;
}

static const char *const peers[] = {"hypre", "AMGCL", "PETSc"};

/* In a ratio's name, for all peers together. */
static const char all_peers[] = "overall";

static bool is_of(const bench_row *row, const char *part, const char *peer)
{
    return row->measured.peer && (peer == all_peers || strcmp(row->measured.peer, peer) == 0) &&
           strcmp(row->part, part) == 0;
}

/* A setting competes only if its step is verified, since a quick setup may be a useless one. */
static bool competes(const bench_row *row, const char *part, const char *peer)
{
    return is_of(row, part, peer) && row->measured.task == BENCH_STEP && !*row->failure;
}

/* All zeros if no setting has this figure. */
static bench_measurement find_best(const bench_results *results, const char *part, const char *peer,
                                   const comparison *figure)
{
    bench_measurement best = {0};
    for (const bench_row *row = results->rows; row < results->rows + results->row_count; row++) {
        if (!competes(row, part, peer))
            continue;
        const bench_measurement tried =
            bench_find(results, part, row->measured.library, figure->their_task);
        const double cost = cost_of(tried, figure);
        if (cost > 0 && (!best.peer || cost < cost_of(best, figure)))
            best = tried;
    }
    return best;
}

static void compare(bench_results *results, const char *part, const char *peer,
                    const comparison *figure, bool on_ranks)
{
    const bench_measurement best = find_best(results, part, peer, figure);
    if (!best.peer)
        return;
    const double theirs = cost_of(best, figure);
    const char *library = on_ranks ? BENCH_ON_RANKS : "rapamg";
    const double ours = cost_of(bench_find(results, part, library, figure->our_task), figure);
    char what[BENCH_NAME_BYTES], against[BENCH_NAME_BYTES];
    (void)snprintf(what, sizeof what, "%s%s", figure->what, on_ranks ? " on ranks" : "");
    (void)snprintf(against, sizeof against, "%s %s", peer, figure->against);
    bench_figure *ratio = bench_add_ratio(results, part, what, against, theirs, ours);
    if (ratio)
        ratio->best = (bench_best){best.library, best.lag, figure->is_of_peak, theirs, ours};
}

/* Returns whether the peer has run in this part. */
static bool compare_all(bench_results *results, const char *part, const char *peer)
{
    for (int on_ranks = 0; on_ranks <= 1; on_ranks++)
        for (size_t j = 0; j < sizeof comparisons / sizeof *comparisons; j++)
            compare(results, part, peer, &comparisons[j], on_ranks);
    for (int i = 0; i < results->row_count; i++)
        if (is_of(&results->rows[i], part, peer))
            return true;
    return false;
}

void bench_compare_with_best(bench_results *results)
{
    for (int i = 0; i < results->row_count; i++) {
        const char *part = results->rows[i].part;
        if (i > 0 && strcmp(part, results->rows[i - 1].part) == 0)
            continue;
        int present = 0;
        for (size_t k = 0; k < sizeof peers / sizeof *peers; k++)
            present += compare_all(results, part, peers[k]);
        if (present > 1)
            (void)compare_all(results, part, all_peers);
    }
}

#include "summary.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* NULL if it is new and there is no room. */
static bench_spread *spread_of(bench_summary *summary, const bench_figure *ratio)
{
    for (int i = 0; i < summary->count; i++)
        if (strcmp(summary->spreads[i].name, ratio->name) == 0)
            return &summary->spreads[i];
    if (summary->count == BENCH_MAX_SPREADS)
        return NULL;
    bench_spread *spread = &summary->spreads[summary->count++];
    memcpy(spread->name, ratio->name, sizeof spread->name);
    return spread;
}

static void add_ratio(bench_spread *spread, bench_extreme found)
{
    if (spread->count == 0 || found.ratio < spread->worst.ratio)
        spread->worst = found;
    if (found.ratio > spread->best.ratio)
        spread->best = found;
    spread->sum_of_logs += log(found.ratio);
    spread->count++;
}

void bench_summary_add(bench_summary *summary, const char *problem, const bench_results *results)
{
    for (int i = 0; i < results->figure_count; i++) {
        const bench_figure *figure = &results->figures[i];
        bench_spread *spread = figure->best.setting ? spread_of(summary, figure) : NULL;
        if (spread)
            add_ratio(spread, (bench_extreme){figure->value, problem});
    }
}

static const char *without_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static void print_spread(const bench_spread *spread, int problems)
{
    (void)printf("  %-48s%7.2f%7.2f%7.2f  %s; %s", spread->name, spread->worst.ratio,
                 exp(spread->sum_of_logs / spread->count), spread->best.ratio,
                 without_folder(spread->worst.problem), without_folder(spread->best.problem));
    if (spread->count < problems)
        (void)printf(" (of only %d)", spread->count);
    (void)putchar('\n');
}

void bench_summary_print(const bench_summary *summary, int problems, int threads)
{
    if (summary->count > 0)
        (void)printf("\n%d problems, %d thread(s): the worst ratio, the geometric mean, the best\n",
                     problems, threads);
    for (int i = 0; i < summary->count; i++)
        print_spread(&summary->spreads[i], problems);
}

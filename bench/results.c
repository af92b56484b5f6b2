#include "results.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *bench_task_name(bench_task task)
{
    static const char *const names[] = {"setup",    "solve",   "setup+solve", "step",    "cycle",
                                        "update",   "weights", "rebuild",     "scratch", "nnz",
                                        "symbolic", "plan",    "numeric"};
    return names[task];
}

bool bench_is_ours(const bench_row *row)
{
    return strcmp(row->measured.library, "rapamg") == 0;
}

bool bench_is_on_ranks(const bench_row *row)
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

/* Peers stop on a recurrence, which the true residual may exceed a little. */
bool bench_is_solved(double residual, double tolerance)
{
    return residual <= 2 * tolerance;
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

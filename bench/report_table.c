#include "report_table.h"

#include <inttypes.h>
#include <stdio.h>

void bench_print_heading(const bench_run *run)
{
    (void)printf("\n%s: %" PRId64 " x %" PRId64 ", %" PRId64 " entries, on %s (copy: %.1f GB/s)\n",
                 run->problem, run->a.rows, run->a.cols, run->a.nnz, run->context.device_name,
                 1e-9 * run->bandwidth);
}

void bench_print_column_names(void)
{
    (void)printf("  %-12s%-27s%10s%7s%9s%8s%8s%9s%9s%6s%9s\n", "task", "library", "ms", "ratio",
                 "GFlop/s", "GB/s", "floor%", "peak MB", "plan MB", "iter", "error");
}

void bench_print_part(const char *name, bench_work work, double bandwidth)
{
    if (work.bytes > 0)
        (void)printf("%s: %.4g M products, floor %.3f ms\n", name, 1e-6 * work.flops / 2,
                     1e3 * work.bytes / bandwidth);
    else
        (void)printf("%s:\n", name);
}

static void print_cell(int width, int decimals, double value)
{
    if (value > 0)
        (void)printf(" %*.*f", width - 1, decimals, value);
    else
        (void)printf("%*s", width, "");
}

static void end_line_with_lag(bench_lag lag)
{
    if (lag.steps)
        (void)printf(", lag %d%s", lag.steps, lag.keeps_old_matrix ? " with the old matrix" : "");
    (void)putchar('\n');
}

void bench_print_row(const bench_row *row)
{
    const bench_measurement *measured = &row->measured;
    (void)printf("  %-12s%-27s", bench_task_name(measured->task), measured->library);
    if (*row->failure) {
        (void)printf("FAILED: %s\n", row->failure);
        return;
    }
    print_cell(10, 3, 1e3 * measured->seconds);
    print_cell(7, 2, row->ratio);
    print_cell(9, 2, row->gflops);
    print_cell(8, 1, row->gbytes_per_second);
    print_cell(8, 1, 100 * row->floor_fraction);
    print_cell(9, 1, 1e-6 * (double)measured->peak_bytes);
    print_cell(9, 1, 1e-6 * (double)measured->plan_bytes);
    print_cell(6, 0, (double)measured->iterations);
    (void)printf("%9.1e", measured->error);
    end_line_with_lag(measured->lag);
}

static void print_group(const bench_results *results, bool of_ratios, const char *heading)
{
    for (int i = 0; i < results->figure_count; i++) {
        const bench_figure *figure = &results->figures[i];
        if (figure->is_ratio != of_ratios || figure->best.setting)
            continue;
        (void)printf("%s  %-62s%10.4g\n", heading, figure->name, figure->value);
        heading = "";
    }
}

static void print_best(const bench_results *results)
{
    const char *heading = "against the best setting: rapamg's cost, the peer's, and their ratio:\n";
    for (int i = 0; i < results->figure_count; i++) {
        const bench_figure *figure = &results->figures[i];
        const bench_best *best = &figure->best;
        if (!best->setting)
            continue;
        const double scale = best->is_in_bytes ? 1e-6 : 1e3;
        (void)printf("%s  %-46s%10.2f%10.2f %s%7.2f  %s", heading, figure->name, scale * best->ours,
                     scale * best->theirs, best->is_in_bytes ? "MB" : "ms", figure->value,
                     best->setting);
        end_line_with_lag(best->lag);
        heading = "";
    }
}

void bench_print_figures(const bench_results *results)
{
    print_group(results, false, "figures:\n");
    print_group(results, true, "ratios, the other's cost over rapamg's:\n");
    print_best(results);
}

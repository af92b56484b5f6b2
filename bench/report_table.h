/* The table, which is printed as results come in. */
#ifndef BENCH_REPORT_TABLE_H
#define BENCH_REPORT_TABLE_H

#include "bench.h"

void bench_print_heading(const bench_run *run);
void bench_print_column_names(void);
void bench_print_part(const char *name, bench_work work, double bandwidth);
void bench_print_row(const bench_row *row);
void bench_print_figures(const bench_results *results);

#endif

/* The table, which is printed as results come in, and the JSON. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "bench.h"

#include <stdio.h>

void bench_print_heading(const bench_run *run);
void bench_print_part(const char *name, bench_work work, double bandwidth);
void bench_print_row(const bench_row *row);
void bench_print_figures(const bench_results *results);

void bench_json_begin(FILE *file);
/* False if memory runs out. */
bool bench_json_add_run(FILE *file, const bench_run *run, bool is_first);
void bench_json_end(FILE *file);

#endif

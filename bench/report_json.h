/* The results as JSON. */
#ifndef BENCH_REPORT_JSON_H
#define BENCH_REPORT_JSON_H

#include "bench.h"

#include <stdio.h>

void bench_json_begin(FILE *file);
/* False if memory runs out. */
bool bench_json_add_run(FILE *file, const bench_run *run, bool is_first);
void bench_json_end(FILE *file);

#endif

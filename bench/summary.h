/* The worst, the geometric mean and the best of each ratio to a peer's best, over the problems. */
#ifndef BENCH_SUMMARY_H
#define BENCH_SUMMARY_H

#include "results.h"

typedef struct bench_extreme {
    double ratio;
    const char *problem;
} bench_extreme;

typedef struct bench_spread {
    char name[2 * BENCH_NAME_BYTES];
    int count;
    double sum_of_logs;
    bench_extreme worst;
    bench_extreme best;
} bench_spread;

/* A hierarchy has six such ratios on threads and six on ranks, for each peer and for all together.
 * Each sequence has one. */
enum { BENCH_MAX_SPREADS = 64 };

/* Starts as all zeros. */
typedef struct bench_summary {
    bench_spread spreads[BENCH_MAX_SPREADS];
    int count;
} bench_summary;

/* Borrows the problem's name. */
void bench_summary_add(bench_summary *summary, const char *problem, const bench_results *results);

void bench_summary_print(const bench_summary *summary, int problems, int threads);

#endif

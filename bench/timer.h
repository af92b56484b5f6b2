/* The median of repeated timings. The first is a warm-up, and does not count.
 *
 *     bench_timer timer = {.repeats = 3};
 *     while (bench_timer_wants_more(&timer))
 *         bench_timer_add(&timer, time_it()); */
#ifndef BENCH_TIMER_H
#define BENCH_TIMER_H

#include "options.h"

typedef struct bench_timer {
    int32_t repeats; /* the least; short work is repeated more often */
    bool is_warm;
    int count;
    double total;
    double samples[BENCH_MAX_REPEATS];
} bench_timer;

double bench_now(void);

bool bench_timer_wants_more(const bench_timer *timer);
void bench_timer_add(bench_timer *timer, double seconds);
double bench_timer_median(bench_timer *timer);

/* Waits for the context's queued work, then adds the time since `start`. */
rap_status bench_timer_stop(bench_timer *timer, rap_context *ctx, double start);

#endif

#include "timer.h"

#include <stdlib.h>
#include <time.h>

/* Work shorter than this in all is too noisy to stop at the least number of repeats. */
static const double enough_seconds = 0.02;
enum { ENOUGH_SAMPLES = 15 };

double bench_now(void)
{
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

bool bench_timer_wants_more(const bench_timer *timer)
{
    return timer->count < timer->repeats ||
           (timer->total < enough_seconds && timer->count < ENOUGH_SAMPLES);
}

void bench_timer_add(bench_timer *timer, double seconds)
{
    if (timer->is_warm) {
        timer->samples[timer->count++] = seconds;
        timer->total += seconds;
    }
    timer->is_warm = true;
}

static int compare_seconds(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double bench_timer_median(bench_timer *timer)
{
    if (timer->count == 0)
        return 0;
    qsort(timer->samples, (size_t)timer->count, sizeof *timer->samples, compare_seconds);
    return (timer->samples[(timer->count - 1) / 2] + timer->samples[timer->count / 2]) / 2;
}

rap_status bench_timer_stop(bench_timer *timer, rap_context *ctx, double start)
{
    const rap_status status = rap_context_synchronize(ctx);
    bench_timer_add(timer, bench_now() - start);
    return status;
}

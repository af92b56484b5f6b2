/* The time of a setup or an update, by phase. */
#ifndef RAP_CORE_STOPWATCH_H
#define RAP_CORE_STOPWATCH_H

#include "core/context.h"

typedef enum rap_phase {
    RAP_PHASE_COARSENING,
    RAP_PHASE_INTERPOLATION,
    RAP_PHASE_SYMBOLIC,
    RAP_PHASE_NUMERIC,
    RAP_PHASE_SMOOTHER,
    RAP_PHASE_COARSEST,
    RAP_PHASES
} rap_phase;

typedef struct rap_stopwatch {
    rap_context *ctx;
    double phase_start;
    double seconds[RAP_PHASES];
} rap_stopwatch;

static inline rap_stopwatch rap_start_stopwatch(rap_context *ctx)
{
    return (rap_stopwatch){.ctx = ctx, .phase_start = rap_seconds(ctx)};
}

/* Waits for the queue, and books the time since the last call to `phase`. */
static inline void rap_end_phase(rap_stopwatch *watch, rap_phase phase)
{
    const double now = rap_seconds(watch->ctx);
    watch->seconds[phase] += now - watch->phase_start;
    watch->phase_start = now;
}

#endif

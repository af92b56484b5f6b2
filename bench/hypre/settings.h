/* The settings at which hypre is timed. */
#ifndef BENCH_HYPRE_SETTINGS_H
#define BENCH_HYPRE_SETTINGS_H

#include "hypre/bridge.h"

typedef struct named_setting {
    const char *name;
    bool is_matched; /* as in bridge_settings */
    bridge_tuning tuning;
} named_setting;

/* Each list ends with a NULL name. */
extern const named_setting settings_for_cpu[], settings_for_gpu[];

#endif

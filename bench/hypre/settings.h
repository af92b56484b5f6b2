/* The settings at which hypre is timed. */
#ifndef BENCH_HYPRE_SETTINGS_H
#define BENCH_HYPRE_SETTINGS_H

#include "hypre/bridge.h"

typedef enum problem_kind {
    KIND_SHORT_ROWS = 1 << 0, /* scalar, as from finite volumes or triangles */
    KIND_LONG_ROWS = 1 << 1,  /* scalar, as from tetrahedra or quadratic elements */
    KIND_SYSTEM = 1 << 2,     /* with a block size */
    KIND_NONSYMMETRIC = 1 << 3
} problem_kind;

/* The least mean of long rows. */
enum { LONG_ROW_ENTRIES = 10 };

typedef struct named_setting {
    const char *name;
    unsigned kinds;  /* of problem on which it can win a figure, and so runs by default */
    bool is_matched; /* as in bridge_settings */
    bridge_tuning tuning;
} named_setting;

/* Each list has at most 32 settings, and ends with a NULL name. */
extern const named_setting settings_for_cpu[], settings_for_gpu[];

/* One of those two, or a list for a coupled problem. All of the latter run by default. */
const named_setting *settings_for(bench_physics physics, bool is_on_gpu);

/* `problem` with the method of `setting`. */
bridge_settings with_setting(bridge_settings problem, const named_setting *setting);

#endif

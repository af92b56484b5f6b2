/* The run's A x = b in host arrays, as a program would have it, and the timing of its steps. */
#ifndef BENCH_INTERFACES_SYSTEM_H
#define BENCH_INTERFACES_SYSTEM_H

#include "bench.h"

typedef struct host_system {
    bench_run *run;
    rap_csr a;
    double *b; /* all ones */
    double *x;
    double scale; /* of the values, over the run's; a power of two */
} host_system;

/* Close it even after a failure. */
rap_status host_system_open(bench_run *run, int32_t base, host_system *system);
void host_system_close(const host_system *system);

/* Each function returns its failure, or NULL. */
typedef struct stepper {
    void *state;
    const char *(*take_values)(void *state);               /* after they have changed; not timed */
    const char *(*step)(void *state, int64_t *iterations); /* and waits for its end */
    const char *(*give_solution)(void *state); /* into the system's x; not timed; may be NULL */
} stepper;

/* Changes the values before each step, and verifies the last solution. */
bench_measurement host_system_time_steps(host_system *system, stepper interface);

#endif

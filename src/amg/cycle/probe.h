/* BiCGStab on M A e = 0, where M is the plain cycle. What remains of e longest is what the cycle
 * overlooks. Cycles alone would not show it, since they may diverge. All calls are collective. */
#ifndef RAP_AMG_CYCLE_PROBE_H
#define RAP_AMG_CYCLE_PROBE_H

#include "amg/cycle/cycle.h"

typedef struct rap_probe {
    const rap_amg_cycle *cycle;
    rap_vec e, r;  /* the error, and its correction M A e as a recurrence has it */
    rap_vec spare; /* holds nothing between calls */
    int cycles;

    rap_vec shadow, p, v, t; /* as in krylov/bicgstab.c */
    double complex sigma, omega;
    int halves; /* of iterations, since the latest start */
} rap_probe;

/* From e = 1, plus any noise. It uses the hierarchy's scratch, and three vectors from the arena. */
rap_status rap_start_probe(rap_arena *arena, const rap_amg_cycle *cycle, bool has_noise,
                           rap_probe *probe);

/* Half an iteration, which is one cycle. */
void rap_advance_probe(rap_probe *probe);

/* Computes r from e, with one cycle. */
void rap_renew_correction(rap_probe *probe);

/* For an r that has changed by much. */
static inline void rap_restart_probe(rap_probe *probe)
{
    probe->halves = 0;
}

/* The largest size in e - r. */
double rap_size_left(const rap_probe *probe);

#endif

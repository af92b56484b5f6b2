/* The cycles of one hierarchy: plain or transposed, on one vector or on a multivector. Each is made
 * when it is first asked for. They must be released before the levels are. */
#ifndef RAP_AMG_CYCLE_CYCLES_H
#define RAP_AMG_CYCLE_CYCLES_H

#include "amg/cycle/cycle.h"
#include "amg/cycle/transposes.h"

/* Start with zeros. */
typedef struct rap_cycles {
    rap_transposes transposes;
    rap_amg_cycle made[2][2]; /* [is transposed][is on multivectors] */
} rap_cycles;

/* Collective: the cycle for the hierarchy's current values. A width of 0 is for one vector. With
 * any other, *cycle is NULL if the columns would be faster one by one. */
rap_status rap_get_cycle(rap_hierarchy *h, rap_cycles *cycles, bool is_transposed, int width,
                         const rap_amg_cycle **cycle);

int64_t rap_cycles_bytes(const rap_cycles *cycles);
void rap_release_cycles(rap_cycles *cycles);

#endif

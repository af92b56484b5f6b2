/* V-, W- and F-cycles. `scratch` is a vector of the finest level, which may be overwritten. */
#ifndef RAP_AMG_CYCLE_H
#define RAP_AMG_CYCLE_H

#include "amg/hierarchy.h"

/* Decides, after a build, which levels a W- or F-cycle visits again. */
void rap_plan_visits(rap_hierarchy *h);

/* Call this before applying cycles. It has work to do only on new values. */
void rap_prepare_cycle(rap_hierarchy *h, rap_vec scratch);

/* The part of that which a borrowed hierarchy needs too; see amg/borrowed.h. */
void rap_record_coarse_levels(rap_hierarchy *h);

/* z = one cycle on r, from zero. z has the room of the finest level's spare vector. If `dot` is not
 * NULL, it gets the sum of conj(r) * z. */
void rap_apply_cycle(const rap_hierarchy *h, rap_vec r, rap_vec z, rap_scalars *dot);

/* The same without the finest level's scales, and so for that level's own A. */
void rap_apply_levels(const rap_hierarchy *h, rap_vec r, rap_vec z);

/* Whether both A and the cycle are. */
bool rap_cycle_is_hermitian(rap_hierarchy *h, rap_vec scratch);

#endif

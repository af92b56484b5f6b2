#ifndef RAP_AMG_REUSE_WORK_H
#define RAP_AMG_REUSE_WORK_H

#include "amg/hierarchy.h"
#include "amg/reuse/policy.h"

/* Tells the reuse policy what the deeper updates of these levels cost, in iterations. */
void rap_price_updates(const rap_hierarchy *h, rap_reuse_policy *policy);

/* Likewise, what new values cost the levels below the finest. */
double rap_price_coarse_levels(const rap_hierarchy *h);

/* Collective: the work of one Krylov iteration, in entries of an SpMV. */
double rap_iteration_work(const rap_hierarchy *h);

#endif

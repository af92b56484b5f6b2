/* The work on the indices of an assembly, on the host. Values cross ranks one by one, never as
 * partial sums, so the matrix does not depend on which rank gave which triplet. */
#ifndef RAP_PARALLEL_ASSEMBLY_PLAN_H
#define RAP_PARALLEL_ASSEMBLY_PLAN_H

#include "core/kernels.h"
#include "parallel/comm_plan.h"

#include <rapamg/assembly.h>
#include <rapamg/ranks.h>

typedef struct rap_assembly_plan {
    rap_comm_plan comm; /* takes values to the owners of their rows */
    rap_summation sums;
} rap_assembly_plan;

/* Collective, for a descriptor that has been checked. The plan is in `kept`. `rows` gets the
 * pattern of the matrix, with values of zero, in `scratch`. */
rap_status rap_plan_assembly(rap_arena *kept, rap_arena *scratch, const rap_triplets *given,
                             rap_assembly_plan *plan, rap_rows *rows);

#endif

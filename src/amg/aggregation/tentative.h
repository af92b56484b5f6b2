/* The tentative prolongator T, which reproduces the modes on each aggregate. */
#ifndef RAP_AMG_AGGREGATION_TENTATIVE_H
#define RAP_AMG_AGGREGATION_TENTATIVE_H

#include "amg/aggregation/kernels.h"
#include "amg/coarsen/coarsen.h"
#include "amg/method.h"

/* A level's unknowns, as the finer level hands them over. */
typedef struct rap_unknowns {
    rap_nodes nodes;
    rap_modes modes;
    bool is_skew; /* this level or a finer one has been found so */
} rap_unknowns;

/* Makes T the job's P, and the next level's unknowns its handover. T has nodes if A has, unless
 * many aggregates are too small for all the modes. */
rap_status rap_make_tentative_p(rap_coarsening *job, const rap_unknowns *unknowns,
                                const rap_aggregates *aggregates);

static inline const rap_aggregation_value_kernels *rap_aggregation_values(const rap_context *ctx,
                                                                          rap_local_csr a)
{
    return RAP_VALUE_KERNELS(rap_aggregation_value_tables, ctx, a);
}

#endif

/* The parts of aggregation AMG (Vanek, Mandel and Brezina, 1996). */
#ifndef RAP_AMG_AGGREGATION_AGGREGATION_H
#define RAP_AMG_AGGREGATION_AGGREGATION_H

#include "amg/aggregation/kernels.h"
#include "amg/coarsen/coarsen.h"
#include "amg/method.h"

/* A level's unknowns, as the finer level hands them over. */
typedef struct rap_unknowns {
    rap_nodes nodes;
    rap_modes modes;
} rap_unknowns;

/* Makes the P that reproduces the modes on each aggregate, and the handover. P has nodes if A has,
 * unless many aggregates are too small for all the modes. */
rap_status rap_make_tentative_p(rap_coarsening *job, const rap_unknowns *unknowns,
                                const rap_aggregates *aggregates);

/* Replaces the tentative P by the smoothed one, with its renewal. */
rap_status rap_smooth_transfer(rap_coarsening *job, const rap_unknowns *unknowns);

/* The same for a P with nodes, given rap_estimate_node_radius. */
rap_status rap_smooth_by_node(rap_coarsening *job, const rap_unknowns *unknowns, double radius);

/* Collective: the matrix with only the diagonal left of each dense row, and without its entries. */
rap_status rap_count_sparse_rows(rap_arena *arena, rap_local_csr full, int64_t all_rows,
                                 rap_local_csr *sparse);

static inline const rap_aggregation_value_kernels *rap_aggregation_values(const rap_context *ctx,
                                                                          rap_local_csr a)
{
    return RAP_VALUE_KERNELS(rap_aggregation_value_tables, ctx, a);
}

#endif

/* The parts of aggregation AMG (Vanek, Mandel and Brezina, 1996). */
#ifndef RAP_AMG_TRANSFER_AGGREGATION_H
#define RAP_AMG_TRANSFER_AGGREGATION_H

#include "amg/coarsen/coarsen.h"
#include "amg/transfer/transfer.h"

/* A level's unknowns, as the finer level hands them over. */
typedef struct rap_unknowns {
    rap_nodes nodes;
    rap_modes modes;
} rap_unknowns;

/* Makes the P that reproduces the modes on each aggregate, and the handover. P has nodes if A has,
 * unless many aggregates are too small for all the modes. */
rap_status rap_tentative_transfer(const rap_transfer_job *job, const rap_unknowns *unknowns,
                                  const rap_aggregates *aggregates, rap_transfer *transfer);

/* Replaces the tentative P by the smoothed one, with its renewal. */
rap_status rap_smooth_transfer(const rap_transfer_job *job, const rap_unknowns *unknowns,
                               const rap_aggregates *aggregates, rap_transfer *transfer);

void rap_renew_smoothed_p(const rap_level *level);

/* The same for a P with nodes, given rap_estimate_node_radius. */
rap_status rap_smooth_by_node(const rap_transfer_job *job, const rap_unknowns *unknowns,
                              const rap_aggregates *aggregates, double radius,
                              rap_transfer *transfer);

void rap_renew_p_by_node(const rap_level *level);

/* Collective: the view with only the diagonal left of each dense row, and without its entries. */
rap_status rap_count_sparse_rows(rap_arena *arena, rap_local_csr full, int64_t all_rows,
                                 rap_local_csr *sparse);

#endif

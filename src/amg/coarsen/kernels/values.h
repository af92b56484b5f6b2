/* Exports the value table of coarsening. */
#include "amg/coarsen/kernels.h"

#include "amg/coarsen/kernels/census.h"
#include "amg/coarsen/kernels/edges.h"
#include "amg/coarsen/kernels/influence.h"
#include "amg/coarsen/kernels/node_edges.h"

#if !RAP_COMPLEX
#include "amg/coarsen/kernels/strength.h"
#endif

RAP_KERNEL_TABLE(rap_coarsen_value_kernels) = {
    .count_strong = RAP_REAL_ONLY(count_strong),
    .fill_strong = RAP_REAL_ONLY(fill_strong),
    .count_ties = count_ties,
    .fill_ties = fill_ties,
    .edge_strengths = edge_strengths,
    .node_strengths = node_strengths,
    .find_cutoffs = find_cutoffs,
    .count_edges = count_edges,
    .fill_edges = fill_edges,
    .join_aggregates = join_aggregates,
    .count_opposed_rows = count_opposed_rows,
    .count_entries_above = count_entries_above,
};

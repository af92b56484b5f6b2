/* Exports the pattern table of coarsening. */
#include "amg/coarsen/kernels.h"

#include "amg/coarsen/kernels/pmis.h"
#include "amg/coarsen/kernels/roots.h"

RAP_KERNEL_TABLE(rap_coarsen_pattern_kernels) = {
    .count_dependants = count_dependants,
    .start_splitting = start_splitting,
    .split_round = split_round,
    .mark_chosen = mark_chosen,
    .mark_hubs = mark_hubs,
    .mark_given = mark_given,
    .start_roots = start_roots,
    .root_round = root_round,
    .label_roots = label_roots,
};

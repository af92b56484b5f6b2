/* Exports the pattern table of coarsening. */
#include "amg/coarsen/kernels.h"

#include "amg/coarsen/kernels/distant.h"
#include "amg/coarsen/kernels/fine_points.h"
#include "amg/coarsen/kernels/pmis.h"
#include "amg/coarsen/kernels/roots.h"

RAP_KERNEL_TABLE(rap_coarsen_pattern_kernels) = {
    .count_dependants = count_dependants,
    .start_splitting = start_splitting,
    .compete = compete,
    .decide = decide,
    .mark_chosen = mark_chosen,
    .mark_hubs = mark_hubs,
    .mark_given = mark_given,
    .start_fine_points = start_fine_points,
    .claim_fine_points = claim_fine_points,
    .yield_to_fine_points = yield_to_fine_points,
    .mark_unchosen = mark_unchosen,
    .start_linked_points = start_linked_points,
    .start_roots = start_roots,
    .look_around = look_around,
    .decide_distant = decide_distant,
    .decide_distant_uncounted = decide_distant_uncounted,
    .label_roots = label_roots,
    .mark_roots = mark_roots,
    .number_roots = number_roots,
    .number_members = number_members,
};

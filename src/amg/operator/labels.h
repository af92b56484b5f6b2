/* Labels put rows into classes: nodes, aggregates, colours. -1 is no class. */
#ifndef RAP_AMG_OPERATOR_LABELS_H
#define RAP_AMG_OPERATOR_LABELS_H

#include "amg/operator/operator.h"
#include "parallel/transpose.h"

/* The a.rows x classes matrix with a one for each row's label. */
rap_status rap_label_matrix(rap_arena *arena, rap_local_csr a, const void *labels, int64_t classes,
                            rap_local_csr *result);

/* Collective. The same for the rank's own rows of `a`, whose labels are local indices of `classes`,
 * which this connects; and its transpose, whose row c lists the rows of class c, in order.
 * `halo_bytes` is as in rap_connect, for the index map of those rows. */
rap_status rap_class_members(rap_arena *arena, const rap_dist_matrix *a, const void *labels,
                             const rap_index_map *classes, size_t halo_bytes,
                             rap_dist_matrix *matrix, rap_transposition *members);

#endif

/* Labels put rows into classes: nodes, aggregates, colours. -1 is no class. */
#ifndef RAP_AMG_LABELS_H
#define RAP_AMG_LABELS_H

#include "amg/level.h"

/* The a.rows x classes matrix with a one for each row's label. */
rap_status rap_label_matrix(rap_arena *arena, rap_view a, const void *labels, int64_t classes,
                            rap_view *result);

/* A pattern whose row c lists the rows of class c, in order. */
rap_status rap_class_members(rap_arena *arena, rap_view a, const void *labels, int64_t classes,
                             rap_view *members);

#endif

/* The finest P and R as the caller sees them: without the rows and columns that pad nodes. Nothing
 * else reads these copies, so they get their entries only when the caller first asks. */
#ifndef RAP_AMG_NODES_TRANSFERS_H
#define RAP_AMG_NODES_TRANSFERS_H

#include "amg/nodes/padding.h"

typedef struct rap_unpadded {
    rap_submatrix_job job;
    rap_dist_matrix matrix;
    rap_matrix handle; /* all zeros until it has been asked for */
} rap_unpadded;

/* Start with zeros, but for the arena's context. */
typedef struct rap_unpadded_transfers {
    rap_arena arena;
    rap_unpadded p, r;
} rap_unpadded_transfers;

/* Collective. P and R, and the layout, must outlive the result. */
rap_status rap_plan_unpadding(rap_unpadded_transfers *t, const rap_node_layout *layout,
                              const rap_matrix *p, const rap_matrix *r);

/* For t->p or t->r. NULL if memory is short. */
const rap_matrix *rap_show_unpadded(rap_unpadded_transfers *t, rap_unpadded *which);

/* Gives those that have been asked for the current values. */
void rap_refresh_unpadded(const rap_unpadded_transfers *t);

void rap_release_unpadded(rap_unpadded_transfers *t);

#endif

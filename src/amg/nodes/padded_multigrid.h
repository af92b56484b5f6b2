/* The preconditioner E M E^T, where M is multigrid for a copy of A whose nodes are padded to one
 * size; see padding.h. The block products and SpMVs need such nodes. */
#ifndef RAP_AMG_NODES_PADDED_MULTIGRID_H
#define RAP_AMG_NODES_PADDED_MULTIGRID_H

#include "amg/multigrid.h"

/* Collective, and otherwise as rap_make_multigrid. With modes and no block size, it looks for
 * nodes. If they are all of one size, that is the block size, and if not, they are padded. They
 * stay the same for all later matrices, as the modes do. */
rap_status rap_make_multigrid_on_nodes(const rap_matrix *a, const rap_amg_options *options,
                                       const rap_amg_options *other_options,
                                       rap_shared_buffer *shared, rap_preconditioner *m);

#endif

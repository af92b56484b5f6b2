/* A part of a coupled method: a matrix that the method has made from A, and multigrid for it. */
#ifndef RAP_COUPLED_PART_H
#define RAP_COUPLED_PART_H

#include "core/scratch.h"
#include "krylov/preconditioner.h"

/* All zeros is no part. It must stay where it is. */
typedef struct rap_part_solver {
    rap_part name;
    rap_dist_matrix matrix; /* its arrays are the method's */
    int64_t nnz;            /* of all ranks */
    rap_matrix handle;
    rap_preconditioner m;
    bool has_levels;
} rap_part_solver;

/* Collective: gives it a finalized matrix, and a multigrid that has no levels until its first
 * update. Release it also after a failure. */
rap_status rap_start_part(rap_part_solver *part, rap_part name, const rap_dist_matrix *a,
                          const rap_amg_options *options, rap_shared_buffer *shared);

/* Collective: follows the matrix's values. A multigrid without a weights update keeps its P. */
rap_status rap_update_part(rap_part_solver *part, rap_reuse reuse);

rap_amg_report rap_report_part(const rap_part_solver *part);

void rap_release_part(rap_part_solver *part);

#endif

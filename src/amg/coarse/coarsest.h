/* The solve on a small last level: a pseudo-inverse computed on the host, applied as a matrix in
 * the back end's memory. It serves singular problems too. */
#ifndef RAP_AMG_COARSE_COARSEST_H
#define RAP_AMG_COARSE_COARSEST_H

#include "amg/coarse/gathered.h"
#include "amg/coarse/laplacian.h"

typedef struct rap_coarsest {
    rap_dist_matrix inverse; /* without arrays if the level is too large */
    rap_gathered level;
    /* The inverse's largest entry, for rows that are scaled by their full sizes: about the finest
     * level's condition number. */
    double amplification;
    int64_t dropped_modes; /* as null; not counting rows that are left alone */
    bool is_unresolved;    /* it has kept a mode that is no larger than rounding error */
    /* The rest is host memory. */
    void *staged; /* the inverse, on its way to the back end */
    double *scales;
    rap_laplacian_row *laplacian;
    rap_inversion dense;
} rap_coarsest;

/* Allocates in the operator's arena all that updates need. */
rap_status rap_coarsest_setup(rap_operator *op, rap_coarsest *coarsest);

/* `is_only_level` says that the values are exact, with no rounding error to tell from zero.
 * RAP_ERROR_NOT_FINITE if the inverse overflows. */
rap_status rap_coarsest_update(const rap_operator *op, bool is_only_level, rap_coarsest *coarsest);

/* These follow that call, and invert again: with A * mode = sums restored, as in row_sums.h; and
 * without dropping any mode. */
rap_status rap_coarsest_restore(const rap_operator *op, rap_vec sums, rap_vec mode,
                                rap_coarsest *coarsest);
rap_status rap_coarsest_keep_all(const rap_operator *op, rap_coarsest *coarsest);

static inline bool rap_is_inverted(const rap_coarsest *coarsest)
{
    return coarsest->inverse.csr.offsets != NULL;
}

#endif

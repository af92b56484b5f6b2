/* The two classical interpolations. Their formulas are in kernels/extended.h and
 * kernels/aggressive.h. Both are collective, and make a P in job->kept that is not finalized. */
#ifndef RAP_AMG_CLASSICAL_INTERPOLATION_H
#define RAP_AMG_CLASSICAL_INTERPOLATION_H

#include "amg/coarsen/coarsen.h"
#include "amg/method.h"

/* Extended+i. It releases the strength graph from job->scratch as soon as it can. */
rap_status rap_interpolate_extended(const rap_coarsening *job, rap_strength strength,
                                    rap_numbering numbering, rap_dist_matrix *p);

/* For coarse points that may be two links from a fine one. */
rap_status rap_interpolate_aggressively(const rap_coarsening *job, rap_strength strength,
                                        rap_numbering numbering, rap_dist_matrix *p);

#endif

/* Whether the levels still fit the values, or need a rebuild. They stop fitting when a barrier
 * appears or moves (contrast.h), and when rows are fixed or freed (kernels/row_sum_ratio.h). All
 * calls are collective. */
#ifndef RAP_AMG_REUSE_FIT_H
#define RAP_AMG_REUSE_FIT_H

#include "amg/hierarchy.h"
#include "amg/reuse/kernels.h"

typedef struct rap_misfit {
    double contrast;    /* the largest that P was not made for, if it is too large; else 1 */
    bool has_lost_rows; /* of row-sum ratio, which slows the solves */
} rap_misfit;

/* The sums of the finest level's own rows, in the first scratch vector. */
const void *rap_sum_finest_rows(const rap_hierarchy *h);

/* After a build. The arrays are in the finest operator's arena. */
rap_status rap_record_build(rap_hierarchy *h, rap_build_record *record);

/* For the finest level's new values, which have these row sums. */
rap_misfit rap_misfit_of(const rap_hierarchy *h, rap_build_record record, const void *row_sums);

/* That contrast alone. */
double rap_contrast_beyond(const rap_hierarchy *h, rap_build_record record);

#endif

/* Whether the levels still fit the values, or no update on their patterns can serve. anchoring.h
 * and contrast.h have the two ways in which they stop fitting. All calls are collective. */
#ifndef RAP_AMG_REUSE_FIT_H
#define RAP_AMG_REUSE_FIT_H

#include "amg/hierarchy.h"

typedef struct rap_misfit {
    double contrast; /* the largest that P was not made for, if it is too large; else 1 */
    bool is_spent;   /* by that, or because rows have been fixed or freed */
} rap_misfit;

/* After a build. The arrays are in the finest level's arena. */
rap_status rap_record_build(rap_hierarchy *h, rap_build_record *record);

/* After rap_fetch_and_refill_finest. */
rap_misfit rap_misfit_of(const rap_hierarchy *h, rap_build_record record);

/* That contrast alone, at any time. */
double rap_contrast_beyond(const rap_hierarchy *h, rap_build_record record);

#endif

/* Whether the levels still fit the values, or no update on their patterns can serve. anchoring.h
 * and contrast.h have the two ways in which they stop fitting. All calls are collective. */
#ifndef RAP_AMG_REUSE_FIT_H
#define RAP_AMG_REUSE_FIT_H

#include "amg/hierarchy.h"

/* What the finest rows were like at the last rebuild. It has no arrays if other values could not
 * give other levels. */
typedef struct rap_build_record {
    const uint16_t *anchoring;
    rap_contrast_record contrasts;
} rap_build_record;

/* After a build. The arrays are in the finest level's arena. */
rap_status rap_record_build(rap_hierarchy *h, rap_build_record *record);

/* After rap_fetch_and_refill_finest. */
bool rap_has_lost_anchors(const rap_hierarchy *h, rap_build_record record);

/* The largest contrast that P was not made for, if it is too large; else 1. */
double rap_misfit_of(const rap_hierarchy *h, rap_build_record record);

#endif

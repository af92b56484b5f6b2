#ifndef RAP_AMG_BUILD_H
#define RAP_AMG_BUILD_H

#include "amg/hierarchy.h"

/* Makes the levels for h->a, from nothing. After a failure the caller releases them. */
rap_status rap_build_levels(rap_hierarchy *h);

#endif

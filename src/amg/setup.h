#ifndef RAP_AMG_SETUP_H
#define RAP_AMG_SETUP_H

#include "amg/hierarchy.h"

/* Collective: makes the levels for h->a, from nothing. After a failure the caller releases them. */
rap_status rap_set_up_levels(rap_hierarchy *h);

/* The same in place of levels whose scales have been overwritten. */
rap_status rap_set_up_for_new_scales(rap_hierarchy *h);

#endif

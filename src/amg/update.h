/* New values on the levels' patterns. Each call follows their fetch, and allocates nothing. */
#ifndef RAP_AMG_UPDATE_H
#define RAP_AMG_UPDATE_H

#include "amg/hierarchy.h"

/* The `galerkin` or `weights` update, once the finest level's copy is refilled. */
rap_status rap_update_levels(rap_hierarchy *h, rap_reuse depth);

/* The finest level's copy, diagonal and smoother alone. */
rap_status rap_update_finest(rap_hierarchy *h);

#endif

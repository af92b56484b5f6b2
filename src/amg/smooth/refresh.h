#ifndef RAP_AMG_SMOOTH_REFRESH_H
#define RAP_AMG_SMOOTH_REFRESH_H

#include "amg/hierarchy.h"

/* Queues all that smoothing needs after new values of a level's A: its copy (but for the finest
 * level's), its diagonal and its smoother. See rap_diagonal_update. */
void rap_update_smoother(const rap_hierarchy *h, int number, bool keeps_tiny_rows);

#endif

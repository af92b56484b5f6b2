#ifndef RAP_AMG_AGGREGATION_SMOOTHING_H
#define RAP_AMG_AGGREGATION_SMOOTHING_H

#include "amg/aggregation/tentative.h"

/* Replaces the job's tentative P by the smoothed one, and gives it its renewal. */
rap_status rap_smooth_p(rap_coarsening *job, const rap_unknowns *unknowns);

#endif

/* What the caller can learn of a hierarchy. */
#ifndef RAP_AMG_REPORT_REPORT_H
#define RAP_AMG_REPORT_REPORT_H

#include "amg/hierarchy.h"

/* All but `reuse`. Its bytes leave the shared buffer out. */
rap_amg_report rap_report_hierarchy(const rap_hierarchy *h);

rap_level_report rap_report_level(rap_hierarchy *h, int number);

#endif

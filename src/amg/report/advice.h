/* What to try when a hierarchy that is current converges slowly. */
#ifndef RAP_AMG_REPORT_ADVICE_H
#define RAP_AMG_REPORT_ADVICE_H

#include "amg/hierarchy.h"

/* A constant text, from what the setup has measured and from the options that are not yet in use.
 */
const char *rap_advise_on_levels(const rap_hierarchy *h);

#endif

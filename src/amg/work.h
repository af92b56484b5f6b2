#ifndef RAP_AMG_WORK_H
#define RAP_AMG_WORK_H

#include "amg/hierarchy.h"

/* Tells the reuse policy what the deeper updates of these levels cost, in iterations. */
void rap_price_updates(rap_amg *amg);

#endif

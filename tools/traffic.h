/* What the ranks of rapamg-mpi send in each phase of a step. Plain rapamg counts nothing. */
#ifndef RAP_TOOLS_TRAFFIC_H
#define RAP_TOOLS_TRAFFIC_H

#include "session.h"

typedef struct sent {
    int64_t messages, bytes;
} sent;

typedef struct traffic {
    sent all; /* with what belongs to no level, such as the messages that build one */
    int64_t reductions;
    int32_t level_count;
    sent *levels; /* for its owner to free, also after a failure */
} traffic;

/* Both are collective, and go around a collective call. After the second, `phase` holds the
 * greatest of any rank for each figure. `amg` is NULL before a setup; `is_new` says that the call
 * has built the levels, whose counters then started at zero. */
rap_status begin_phase(session *s, const rap_amg *amg, traffic *phase);
rap_status end_phase(session *s, const rap_amg *amg, bool is_new, traffic *phase);

rap_status print_traffic(session *s, const rap_amg *amg, const traffic *prepare,
                         const traffic *solve);
json_t *traffic_value(const traffic *phase);

#endif

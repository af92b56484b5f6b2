/* RAP_REUSE_AUTO. Each deeper update has an account of the iterations that solves took beyond those
 * just after it last ran, and it runs again when they have cost as much as it does. Costs are
 * counts of work, so that runs repeat. */
#ifndef RAP_AMG_REUSE_POLICY_H
#define RAP_AMG_REUSE_POLICY_H

#include <rapamg/amg.h>

#include <stdbool.h>

typedef struct rap_reuse_account {
    double price;     /* in iterations, beyond that of the next shallower update */
    int64_t baseline; /* iterations of the first solve after it ran; 0 until then */
    int64_t debt;
    bool has_failed; /* a solve has, which it is to answer for */
    int64_t age;     /* updates since it ran */
    /* If one shallow update already costs the price, the values move too fast for trying that at
     * every other step. The deep one is then repeated, for twice as long each time. */
    int64_t repeats_left, next_repeats;
} rap_reuse_account;

typedef struct rap_reuse_policy {
    bool has_weights;
    rap_reuse_account weights, rebuild;
} rap_reuse_policy;

rap_reuse rap_policy_choose(const rap_reuse_policy *policy);

/* Call after each update, whoever chose its depth. */
void rap_policy_note_update(rap_reuse_policy *policy, rap_reuse depth);
void rap_policy_note_solve(rap_reuse_policy *policy, int64_t iterations);

/* Makes the next update deeper than the last. */
void rap_policy_note_failure(rap_reuse_policy *policy);

#endif

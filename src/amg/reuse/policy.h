/* RAP_REUSE_AUTO. Each deeper update has an account of the iterations that solves have lost since
 * it last ran, and it runs again when they have cost as much as it does. A solve loses what it
 * takes beyond the rate of convergence that the update gave. Costs are counts of work, so that runs
 * repeat. */
#ifndef RAP_AMG_REUSE_POLICY_H
#define RAP_AMG_REUSE_POLICY_H

#include <rapamg/amg.h>

#include <stdbool.h>

/* So many iterations reduced the residual by so many powers of ten. */
typedef struct rap_convergence {
    double iterations, digits;
} rap_convergence;

enum { RAP_MOST_REFERENCES = 4 };

typedef struct rap_reuse_account {
    double price;    /* in iterations, beyond that of the next shallower update */
    uint64_t values; /* the hash of those that it ran for */
    int64_t age;     /* updates since it ran, to other values */
    /* What later solves are compared with: the first after it ran, for each tolerance in use. */
    rap_convergence references[RAP_MOST_REFERENCES];
    int reference_count;
    rap_convergence last_fresh; /* the latest reference for its own values, of any run; or zeros */
    double debt;
    bool has_failed; /* a solve has, which it is to answer for */
    /* If one shallow update already costs the price, the values move too fast for trying that at
     * every other step. The deep one is then repeated, for twice as long each time. */
    int64_t repeats_left, next_repeats;
} rap_reuse_account;

typedef struct rap_reuse_policy {
    bool has_weights;
    rap_reuse_account weights, rebuild;
} rap_reuse_policy;

/* `values` is a hash of the matrix's, which is the same on all ranks. */
rap_reuse rap_policy_choose(const rap_reuse_policy *policy, uint64_t values);

/* Call after each update, whoever chose its depth. */
void rap_policy_note_update(rap_reuse_policy *policy, rap_reuse depth, uint64_t values);

/* `reduction` is the last residual over the first. */
void rap_policy_note_solve(rap_reuse_policy *policy, int64_t iterations, double reduction);

/* Makes the next update to other values deeper than the last. */
void rap_policy_note_failure(rap_reuse_policy *policy);

#endif

/* A sieve drops the small entries of an operator. Which those are is settled once, from the values
 * at that time, so that new values pass through without symbolic work. */
#ifndef RAP_AMG_SIEVE_H
#define RAP_AMG_SIEVE_H

#include "amg/kernels.h"
#include "parallel/dist_matrix.h"

/* Collective: makes `kept`, with values, from an operator whose arrays must outlive the sieve. It
 * has the same rows and columns, and is not settled. */
rap_status rap_plan_sieve(rap_arena *arena, const rap_dist_matrix *full, rap_sieve_rule rule,
                          rap_sieve *sieve, rap_dist_matrix *kept);

/* Passes the full operator's current values on. */
void rap_sift(rap_context *ctx, const rap_sieve *sieve);

#endif

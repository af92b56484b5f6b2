/* Reductions and exchanges among a context's ranks, and how an error on one rank becomes an error
 * on all. With one rank, none of this communicates.
 *
 * Every reduction carries a failure flag. A rank that fails simply returns from its functions, up
 * to a call of rap_agree, which is a reduction with that flag set. All reductions have the same
 * form, so it matches whichever one the other ranks come to next. They see the flag, and take the
 * status and message of the rank that failed. From then on all ranks skip their communication,
 * reductions give zeros and rap_finish returns the failure, until the public call ends with
 * rap_conclude.
 *
 * An exchange between neighbours has no such flag, and would wait for ever on a rank that has
 * failed. So each exchange begins with a reduction. That is too slow for a cycle, and rap_trust
 * turns it off. In return, the code that follows must not fail on one rank alone: it may fail only
 * through rap_agree, or for a reason that all ranks see.
 *
 * A failure of the transport is permanent, and reaches the other ranks by the same flag. After
 * rap_trust, the rank goes on until the next reduction, with zeros for the values that it has
 * missed. If a reduction itself fails, the others cannot be told: the rank fails alone, and calls
 * the transport no more. */
#ifndef RAP_CORE_RANKS_H
#define RAP_CORE_RANKS_H

#include "core/context.h"

static inline bool rap_is_alone(const rap_context *ctx)
{
    return ctx->ranks.transport.ranks == 1;
}

/* A new context's first reduction. It decides which of the transport's two the rest will call. */
void rap_choose_reduction(rap_context *ctx);

/* The last of the maxima is not for the caller: it carries the failure flag. */
rap_reduction rap_reduce(rap_context *ctx, rap_reduction mine);

/* Replaces each of `count` numbers by its sum over the ranks. One reduction takes 16 of them, or 2
 * if a transport lacks reduce_wide. */
void rap_sums_of_ranks(rap_context *ctx, double *sums, size_t count);

double rap_sum_of_ranks(rap_context *ctx, double mine);
int64_t rap_count_of_ranks(rap_context *ctx, int64_t mine);
uint64_t rap_max_of_ranks(rap_context *ctx, uint64_t mine);
double rap_greatest_of_ranks(rap_context *ctx, double mine);

static inline bool rap_on_any_rank(rap_context *ctx, bool mine)
{
    return rap_max_of_ranks(ctx, mine) != 0;
}

/* Folds a number into a hash, for rap_check_same. */
uint64_t rap_fold(uint64_t hash, double number);

/* RAP_ERROR_INVALID_ARGUMENT, saying that the ranks differ in `what`, unless their hashes agree. */
rap_status rap_check_same(rap_context *ctx, const char *what, uint64_t hash);
rap_status rap_check_same_numbers(rap_context *ctx, const char *what, const double *numbers,
                                  size_t count);

/* Collective: returns the status of the lowest rank that has failed, on every rank. */
rap_status rap_agree(rap_context *ctx, rap_status status);

/* Agrees, and on success lets exchanges run without a reduction before each. */
rap_status rap_trust(rap_context *ctx, rap_status status);

/* Agrees, and resets the failure and the trust. Every public collective call ends with this. */
rap_status rap_conclude(rap_context *ctx, rap_status status);

/* Puts words around the message of a failure that all ranks have agreed on. */
void rap_amend_message(rap_context *ctx, const char *before, const char *after);

/* Undoes rap_trust, before work that can fail on one rank, such as planning messages. */
static inline void rap_distrust(rap_context *ctx)
{
    ctx->ranks.is_trusting = false;
}

/* Call before each exchange, which is to be skipped unless this succeeds. */
rap_status rap_before_exchange(rap_context *ctx);

/* The transport's other functions, for more than one rank. The first two are for planning, which is
 * never done under rap_trust, and call rap_before_exchange themselves. */
rap_status rap_gather(rap_context *ctx, int64_t mine, int64_t *of_each_rank);
rap_status rap_announce(rap_context *ctx, const rap_message *outgoing, int32_t count,
                        rap_message *incoming, int32_t *incoming_count);
void rap_start_exchange(rap_context *ctx, const rap_message *outgoing, int32_t outgoing_count,
                        const rap_message *incoming, int32_t incoming_count);
rap_status rap_finish_exchange(rap_context *ctx);

#endif

/* Communication among a context's ranks, and how they fail together. On one rank all of it is free.
 *
 * A rank that fails returns from its functions as usual, up to a rap_agree. The others meet it in
 * their next reduction, whichever that is, and take its status and message. From then on all skip
 * their communication, reductions give zeros, and rap_finish returns the failure, until the public
 * call ends with rap_conclude.
 *
 * A rank that has left cannot answer a neighbour's message. So each exchange begins with a
 * reduction, except after rap_trust: from there on, a rank may fail only through rap_agree or on
 * grounds that all ranks share.
 *
 * A failure of the transport is permanent, and travels in the same way. Under trust the rank goes
 * on with zeros for the values that it has missed, until the next reduction. If a reduction itself
 * fails, the rank is cut off: it fails alone, and calls the transport no more. */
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

/* The status of the lowest rank that has failed, on every rank. */
rap_status rap_agree(rap_context *ctx, rap_status status);
rap_status rap_trust(rap_context *ctx, rap_status status);
rap_status rap_conclude(rap_context *ctx, rap_status status);

/* Ends the trust, for work that plans messages and can fail on one rank. */
static inline void rap_distrust(rap_context *ctx)
{
    ctx->ranks.is_trusting = false;
}

/* Call before each exchange, which is to be skipped unless this succeeds. */
rap_status rap_before_exchange(rap_context *ctx);

/* The transport's other functions, for more than one rank. The first two are for planning, outside
 * trust, and call rap_before_exchange themselves. */
rap_status rap_gather(rap_context *ctx, int64_t mine, int64_t *of_each_rank);
rap_status rap_announce(rap_context *ctx, const rap_message *outgoing, int32_t count,
                        rap_message *incoming, int32_t *incoming_count);
void rap_start_exchange(rap_context *ctx, const rap_message *outgoing, int32_t outgoing_count,
                        const rap_message *incoming, int32_t incoming_count);
rap_status rap_finish_exchange(rap_context *ctx);

#endif

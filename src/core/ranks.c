#include "core/ranks.h"

#include "core/base.h"

#include <stdio.h>
#include <string.h>

/* The last maximum is ranks - rank of the lowest rank that has failed, or 0. A failure of the
 * transport adds FIRST_CAUSE, because it can make other ranks fail for want of its data. */
enum { FAILURE = 2 };
static const uint64_t FIRST_CAUSE = UINT64_C(1) << 32;

typedef struct failure {
    rap_status status;
    char message[RAP_MESSAGE_BYTES];
} failure;

/* Asks the transport about its latest call. */
static bool has_failed(rap_ranks *ranks)
{
    const rap_transport *transport = &ranks->transport;
    const char *cause = transport->failure ? transport->failure(transport->self) : NULL;
    if (cause && !*ranks->fault)
        (void)snprintf(ranks->fault, sizeof ranks->fault,
                       "communication failed on rank %d, and this context with it: %s",
                       (int)transport->rank, cause);
    return cause != NULL;
}

static void set_failure(rap_context *ctx, const failure *news)
{
    if (strcmp(news->message, ctx->message) != 0)
        rap_set_message(ctx, "%s", news->message);
    memcpy(ctx->ranks.message, news->message, sizeof news->message);
    ctx->ranks.failure = news->status;
}

static void fail_alone(rap_context *ctx)
{
    static const char warning[] = " (the other ranks could not be told, and may be waiting)";
    failure news = {RAP_ERROR_TRANSPORT, ""};
    (void)snprintf(news.message, sizeof news.message, "%.*s%s",
                   (int)(sizeof news.message - sizeof warning), ctx->ranks.fault, warning);
    ctx->ranks.is_cut_off = true;
    set_failure(ctx, &news);
}

static void take_failure(rap_context *ctx, uint64_t flag, rap_status own_status)
{
    const rap_transport *transport = &ctx->ranks.transport;
    const int32_t root = transport->ranks - (int32_t)(flag % FIRST_CAUSE);
    failure news = {*ctx->ranks.fault ? RAP_ERROR_TRANSPORT : own_status, ""};
    memcpy(news.message, *ctx->ranks.fault ? ctx->ranks.fault : ctx->message, sizeof news.message);
    transport->broadcast(transport->self, root, &news, sizeof news);
    if (has_failed(&ctx->ranks))
        fail_alone(ctx);
    else
        set_failure(ctx, &news);
}

static uint64_t failure_flag(const rap_ranks *ranks, rap_status status)
{
    const uint64_t place = (uint64_t)(ranks->transport.ranks - ranks->transport.rank);
    if (*ranks->fault)
        return FIRST_CAUSE + place;
    return status == RAP_SUCCESS ? 0 : place;
}

static bool try_to_reduce(rap_ranks *ranks, rap_wide_reduction *values)
{
    if (ranks->is_cut_off)
        return false;
    if (ranks->is_wide)
        ranks->transport.reduce_wide(ranks->transport.self, values);
    else
        ranks->transport.reduce(ranks->transport.self, &values->base);
    ranks->reductions++;
    return !has_failed(ranks);
}

/* Every reduction comes here, and so carries the failure flag. `status` is this rank's. */
static void reduce_with(rap_context *ctx, rap_wide_reduction *values, rap_status status)
{
    if (ctx->ranks.failure == RAP_SUCCESS) {
        status = rap_check_device(ctx, status);
        values->base.maxima[FAILURE] = failure_flag(&ctx->ranks, status);
        if (!try_to_reduce(&ctx->ranks, values))
            fail_alone(ctx);
        else if (values->base.maxima[FAILURE] != 0)
            take_failure(ctx, values->base.maxima[FAILURE], status);
    }
    if (ctx->ranks.failure != RAP_SUCCESS)
        *values = (rap_wide_reduction){0};
}

void rap_choose_reduction(rap_context *ctx)
{
    const rap_transport *transport = &ctx->ranks.transport;
    ctx->ranks.is_wide =
        rap_count_of_ranks(ctx, transport->reduce_wide != NULL) == transport->ranks;
}

rap_reduction rap_reduce(rap_context *ctx, rap_reduction mine)
{
    if (rap_is_alone(ctx))
        return mine;
    rap_wide_reduction values = {.base = mine};
    reduce_with(ctx, &values, RAP_SUCCESS);
    return values.base;
}

void rap_sums_of_ranks(rap_context *ctx, double *sums, size_t count)
{
    for (size_t done = 0; done < count && !rap_is_alone(ctx);) {
        rap_wide_reduction values = {0};
        double *slots = ctx->ranks.is_wide ? values.sums : values.base.sums;
        const size_t room =
            ctx->ranks.is_wide ? RAP_COUNT(values.sums) : RAP_COUNT(values.base.sums);
        const size_t taken = count - done < room ? count - done : room;
        memcpy(slots, sums + done, taken * sizeof *sums);
        reduce_with(ctx, &values, RAP_SUCCESS);
        memcpy(sums + done, slots, taken * sizeof *sums);
        done += taken;
    }
}

double rap_sum_of_ranks(rap_context *ctx, double mine)
{
    return rap_reduce(ctx, (rap_reduction){.sums = {mine}}).sums[0];
}

int64_t rap_count_of_ranks(rap_context *ctx, int64_t mine)
{
    return (int64_t)rap_reduce(ctx, (rap_reduction){.count = (uint64_t)mine}).count;
}

uint64_t rap_max_of_ranks(rap_context *ctx, uint64_t mine)
{
    return rap_reduce(ctx, (rap_reduction){.maxima = {mine}}).maxima[0];
}

/* With a negative number's bits inverted, and the others' signs, doubles order as integers do. */
double rap_greatest_of_ranks(rap_context *ctx, double mine)
{
    const uint64_t sign = (uint64_t)1 << 63;
    uint64_t bits = 0;
    memcpy(&bits, &mine, sizeof bits);
    bits = rap_max_of_ranks(ctx, bits & sign ? ~bits : bits | sign);
    bits = bits & sign ? bits ^ sign : ~bits;
    memcpy(&mine, &bits, sizeof mine);
    return mine;
}

uint64_t rap_fold(uint64_t hash, double number)
{
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    hash = (hash ^ bits ^ bits >> 32) * 0x9e3779b97f4a7c15U + 1;
    return hash ^ hash >> 29;
}

rap_status rap_check_same(rap_context *ctx, const char *what, uint64_t hash)
{
    const rap_reduction extremes = rap_reduce(ctx, (rap_reduction){.maxima = {hash, ~hash}});
    RAP_TRY(ctx->ranks.failure);
    if (extremes.maxima[0] == ~extremes.maxima[1])
        return RAP_SUCCESS;
    return RAP_FAIL(ctx, RAP_ERROR_INVALID_ARGUMENT, "the ranks differ in %s", what);
}

rap_status rap_check_same_numbers(rap_context *ctx, const char *what, const double *numbers,
                                  size_t count)
{
    uint64_t hash = 0;
    for (size_t k = 0; k < count; k++)
        hash = rap_fold(hash, numbers[k]);
    return rap_check_same(ctx, what, hash);
}

/* The agreed message is restored, since what a rank did after the failure may have set another. */
rap_status rap_agree(rap_context *ctx, rap_status status)
{
    if (rap_is_alone(ctx))
        return rap_check_device(ctx, status);
    reduce_with(ctx, &(rap_wide_reduction){0}, status);
    if (ctx->ranks.failure != RAP_SUCCESS)
        memcpy(ctx->message, ctx->ranks.message, sizeof ctx->message);
    return ctx->ranks.failure;
}

rap_status rap_trust(rap_context *ctx, rap_status status)
{
    RAP_TRY(rap_agree(ctx, status));
    ctx->ranks.is_trusting = !rap_is_alone(ctx);
    return RAP_SUCCESS;
}

rap_status rap_conclude(rap_context *ctx, rap_status status)
{
    status = rap_agree(ctx, status);
    ctx->ranks.failure = RAP_SUCCESS;
    ctx->ranks.is_trusting = false;
    return status;
}

rap_status rap_before_exchange(rap_context *ctx)
{
    return ctx->ranks.is_trusting ? ctx->ranks.failure : rap_agree(ctx, RAP_SUCCESS);
}

rap_status rap_gather(rap_context *ctx, int64_t mine, int64_t *of_each_rank)
{
    const rap_transport *transport = &ctx->ranks.transport;
    RAP_TRY(rap_before_exchange(ctx));
    transport->gather(transport->self, mine, of_each_rank);
    return has_failed(&ctx->ranks) ? rap_agree(ctx, RAP_SUCCESS) : RAP_SUCCESS;
}

rap_status rap_announce(rap_context *ctx, const rap_message *outgoing, int32_t count,
                        rap_message *incoming, int32_t *incoming_count)
{
    const rap_transport *transport = &ctx->ranks.transport;
    RAP_TRY(rap_before_exchange(ctx));
    *incoming_count = transport->announce(transport->self, outgoing, count, incoming);
    return has_failed(&ctx->ranks) ? rap_agree(ctx, RAP_SUCCESS) : RAP_SUCCESS;
}

void rap_start_exchange(rap_context *ctx, const rap_message *outgoing, int32_t outgoing_count,
                        const rap_message *incoming, int32_t incoming_count)
{
    const rap_transport *transport = &ctx->ranks.transport;
    ctx->ranks.incoming = incoming;
    ctx->ranks.incoming_count = incoming_count;
    transport->start(transport->self, outgoing, outgoing_count, incoming, incoming_count);
}

rap_status rap_finish_exchange(rap_context *ctx)
{
    rap_ranks *ranks = &ctx->ranks;
    ranks->transport.finish(ranks->transport.self);
    if (!has_failed(ranks))
        return RAP_SUCCESS;
    for (const rap_message *m = ranks->incoming; m < ranks->incoming + ranks->incoming_count; m++)
        (m->memory == RAP_MEMORY_HOST ? &rap_cpu_runtime : ctx->runtime)
            ->fill(&ctx->queue, m->data, 0, (size_t)m->bytes);
    return ranks->is_trusting ? RAP_SUCCESS : rap_agree(ctx, RAP_SUCCESS);
}

void rap_amend_message(rap_context *ctx, const char *before, const char *after)
{
    memcpy(ctx->ranks.message, ctx->message, sizeof ctx->message);
    rap_set_message(ctx, "%s%s%s", before, ctx->ranks.message, after);
    memcpy(ctx->ranks.message, ctx->message, sizeof ctx->message);
}

#include "core/ranks.h"

#include <string.h>

/* The last maximum is ranks - rank of the lowest rank that has failed, or 0. */
enum { FAILURE = 2 };

typedef struct failure {
    rap_status status;
    char message[RAP_MESSAGE_BYTES];
} failure;

static void take_failure(rap_context *ctx, int32_t root, rap_status own_status)
{
    const rap_transport *transport = &ctx->ranks.transport;
    failure news = {own_status, ""};
    memcpy(news.message, ctx->message, sizeof news.message);
    transport->broadcast(transport->self, root, &news, sizeof news);
    if (strcmp(news.message, ctx->message) != 0)
        rap_set_message(ctx, "%s", news.message);
    memcpy(ctx->ranks.message, news.message, sizeof news.message);
    ctx->ranks.failure = news.status;
}

static rap_reduction reduce_with(rap_context *ctx, rap_reduction values, rap_status status)
{
    const rap_transport *transport = &ctx->ranks.transport;
    if (ctx->ranks.failure != RAP_SUCCESS)
        return (rap_reduction){0};
    status = rap_check_device(ctx, status);
    values.maxima[FAILURE] =
        status == RAP_SUCCESS ? 0 : (uint64_t)(transport->ranks - transport->rank);
    transport->reduce(transport->self, &values);
    ctx->ranks.reductions++;
    if (values.maxima[FAILURE] == 0)
        return values;
    take_failure(ctx, transport->ranks - (int32_t)values.maxima[FAILURE], status);
    return (rap_reduction){0};
}

rap_reduction rap_reduce(rap_context *ctx, rap_reduction mine)
{
    return rap_is_alone(ctx) ? mine : reduce_with(ctx, mine, RAP_SUCCESS);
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

/* What a rank does after the failure can have set another message. */
rap_status rap_agree(rap_context *ctx, rap_status status)
{
    if (rap_is_alone(ctx))
        return rap_check_device(ctx, status);
    (void)reduce_with(ctx, (rap_reduction){0}, status);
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
    return RAP_SUCCESS;
}

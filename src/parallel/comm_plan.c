#include "parallel/comm_plan.h"

#include "core/base.h"

#include <stdlib.h>

/* The kernels use no index type, so the table of any in the build serves. */
static const rap_parallel_pattern_kernels *kernels_of(const rap_context *ctx)
{
    const rap_parallel_pattern_kernels *const *table = rap_parallel_pattern_tables[ctx->on_gpu];
    while (!*table)
        table++;
    return *table;
}

/* A context has one exchange under way at most, so its plans can share these. */
void rap_allocate_buffers(rap_arena *arena, size_t most_bytes, rap_comm_plan *comm)
{
    rap_context *ctx = arena->ctx;
    const size_t staged_bytes = rap_padded((size_t)(comm->out.items + comm->in.items) * most_bytes);
    comm->most_bytes = most_bytes;
    comm->packed = rap_allocate_common(arena, comm->out.items, most_bytes);
    if (comm->packed && ctx->on_gpu && !ctx->runtime->reserve_messages(&ctx->queue, staged_bytes))
        arena->status = RAP_FAIL(ctx, RAP_ERROR_OUT_OF_MEMORY,
                                 "out of memory for messages: %zu bytes were needed", staged_bytes);
}

static rap_status add_buffers(rap_arena *arena, size_t most_bytes, rap_comm_plan *comm)
{
    rap_allocate_buffers(arena, most_bytes, comm);
    comm->posted = rap_allocate_host(arena, comm->out.count + comm->in.count, sizeof *comm->posted);
    comm->sent = rap_allocate_host(arena, 1, sizeof *comm->sent);
    RAP_TRY(arena->status);
    *comm->sent = (rap_traffic){0};
    return RAP_SUCCESS;
}

static const void *uploaded(rap_arena *arena, const void *items, int64_t count, size_t size)
{
    void *copy = rap_allocate(arena, count, size);
    if (copy)
        rap_upload(arena->ctx, copy, items, (size_t)count * size);
    return copy;
}

rap_status rap_make_comm_plan(rap_arena *arena, rap_message_list out, const int64_t *places,
                              rap_message_list in, int64_t gap, size_t most_bytes,
                              rap_comm_plan *comm)
{
    *comm = (rap_comm_plan){.out = out, .in = in, .gap = gap};
    comm->places = uploaded(arena, places, out.items, sizeof *places);
    return add_buffers(arena, most_bytes, comm);
}

rap_status rap_make_span_plan(rap_arena *arena, rap_message_list out, const rap_item_span *spans,
                              int64_t span_count, rap_message_list in, int64_t gap,
                              size_t most_bytes, rap_comm_plan *comm)
{
    *comm = (rap_comm_plan){.out = out, .in = in, .span_count = span_count, .gap = gap};
    comm->spans = uploaded(arena, spans, span_count + 1, sizeof *spans);
    return add_buffers(arena, most_bytes, comm);
}

void rap_retire_comm_plan(rap_arena *arena, rap_comm_plan *comm)
{
    const void *arrays[] = {comm->places, comm->spans, comm->packed, comm->posted};
    for (size_t k = 0; k < RAP_COUNT(arrays); k++)
        rap_release(arena, (void *)arrays[k]);
    *comm = (rap_comm_plan){.sent = comm->sent};
}

/* One side of an exchange. */
typedef struct side {
    rap_message_list list;
    char *data;
    int64_t gap;
    rap_memory memory;
} side;

/* Returns the number of messages. Both ends leave out a planned message that has no items. */
static int32_t address(const rap_context *ctx, side s, size_t bytes, rap_message *posted)
{
    int32_t count = 0;
    int64_t start = 0;
    for (int32_t k = 0; k < s.list.count; k++) {
        const rap_planned_message *message = &s.list.messages[k];
        const int64_t place = start + (message->rank > ctx->ranks.transport.rank ? s.gap : 0);
        if (message->count > 0)
            posted[count++] = (rap_message){.data = s.data + (size_t)place * bytes,
                                            .bytes = message->count * (int64_t)bytes,
                                            .rank = message->rank,
                                            .memory = (int32_t)s.memory};
        start += message->count;
    }
    return count;
}

/* Returns what it sends. A GPU may still be filling the buffer, or emptying it of the last
 * exchange. */
static rap_traffic post(rap_context *ctx, side out, side in, size_t bytes, rap_message *posted)
{
    const int32_t out_count = address(ctx, out, bytes, posted);
    const int32_t in_count = address(ctx, in, bytes, posted + out_count);
    const rap_traffic sent = {out_count, out.list.items * (int64_t)bytes};
    ctx->runtime->synchronize(&ctx->queue);
    rap_start_exchange(ctx, posted, out_count, posted + out_count, in_count);
    ctx->ranks.sent = rap_add_traffic(ctx->ranks.sent, sent);
    return sent;
}

static side on_host(rap_message_list list, const void *data, int64_t gap)
{
    return (side){list, (char *)data, gap, RAP_MEMORY_HOST};
}

static side staged(const rap_context *ctx, rap_message_list list, size_t start)
{
    return (side){list, ctx->queue.messages.start + start, 0, ctx->queue.messages.memory};
}

static side packed_side(const rap_context *ctx, const rap_comm_plan *comm)
{
    return ctx->on_gpu ? staged(ctx, comm->out, 0) : on_host(comm->out, comm->packed, 0);
}

static side array_side(const rap_context *ctx, const rap_comm_plan *comm, size_t bytes, void *array)
{
    return ctx->on_gpu ? staged(ctx, comm->in, (size_t)comm->out.items * bytes)
                       : on_host(comm->in, array, comm->gap);
}

/* Between a GPU's array and the staged incoming items, which lack its gap. */
static void stage_array(rap_context *ctx, const rap_comm_plan *comm, size_t bytes, char *array,
                        bool is_upload)
{
    if (!ctx->on_gpu)
        return;
    int64_t lower = 0;
    for (int32_t k = 0; k < comm->in.count; k++)
        lower +=
            comm->in.messages[k].rank < ctx->ranks.transport.rank ? comm->in.messages[k].count : 0;
    const int64_t runs[2][3] = {{0, 0, lower}, {lower, lower + comm->gap, comm->in.items - lower}};
    const side in = array_side(ctx, comm, bytes, array);
    for (int run = 0; run < 2; run++) {
        char *items = in.data + (size_t)runs[run][0] * bytes;
        char *home = array + (size_t)runs[run][1] * bytes;
        if (is_upload)
            rap_copy(ctx, home, ctx->memory, items, in.memory, (size_t)runs[run][2] * bytes);
        else
            rap_copy(ctx, items, in.memory, home, ctx->memory, (size_t)runs[run][2] * bytes);
    }
}

static bool has_messages(const rap_comm_plan *comm)
{
    return comm->out.count + comm->in.count > 0;
}

static void pack(rap_context *ctx, const rap_comm_plan *comm, size_t bytes, const void *from)
{
    const rap_parallel_pattern_kernels *kernels = kernels_of(ctx);
    if (comm->spans)
        kernels->pack_spans(&ctx->queue, comm->span_count, bytes, comm->spans, from, comm->packed);
    else
        kernels->pack(&ctx->queue, comm->out.items, bytes, comm->places, from, comm->packed);
}

void rap_start_sending(rap_context *ctx, const rap_comm_plan *comm, size_t bytes, const void *from,
                       void *to)
{
    if (rap_is_alone(ctx) || rap_before_exchange(ctx) != RAP_SUCCESS || !has_messages(comm))
        return;
    const side out = packed_side(ctx, comm);
    pack(ctx, comm, bytes, from);
    rap_copy(ctx, out.data, out.memory, comm->packed, ctx->memory, (size_t)comm->out.items * bytes);
    *comm->sent = rap_add_traffic(
        *comm->sent, post(ctx, out, array_side(ctx, comm, bytes, to), bytes, comm->posted));
}

void rap_finish_sending(rap_context *ctx, const rap_comm_plan *comm, size_t bytes, void *to)
{
    if (ctx->ranks.failure != RAP_SUCCESS || !has_messages(comm))
        return;
    if (rap_finish_exchange(ctx) == RAP_SUCCESS)
        stage_array(ctx, comm, bytes, to, true);
}

rap_status rap_send(rap_context *ctx, const rap_comm_plan *comm, size_t bytes, const void *from,
                    void *to)
{
    rap_start_sending(ctx, comm, bytes, from, to);
    rap_finish_sending(ctx, comm, bytes, to);
    return ctx->ranks.failure;
}

/* Several ranks may send the same item back, so each message is merged by itself. */
rap_status rap_send_back(rap_context *ctx, const rap_comm_plan *comm, size_t bytes, rap_merging how,
                         void *array)
{
    if (rap_is_alone(ctx) || rap_before_exchange(ctx) != RAP_SUCCESS || !has_messages(comm))
        return ctx->ranks.failure;
    const side in = packed_side(ctx, comm);
    stage_array(ctx, comm, bytes, array, false);
    *comm->sent = rap_add_traffic(
        *comm->sent, post(ctx, array_side(ctx, comm, bytes, array), in, bytes, comm->posted));
    RAP_TRY(rap_finish_exchange(ctx));
    rap_copy(ctx, comm->packed, ctx->memory, in.data, in.memory, (size_t)comm->out.items * bytes);
    int64_t start = 0;
    for (int32_t k = 0; k < comm->out.count; k++) {
        const int64_t count = comm->out.messages[k].count;
        kernels_of(ctx)->merge(&ctx->queue, count, bytes, how, comm->places + start,
                               (char *)comm->packed + (size_t)start * bytes, array);
        start += count;
    }
    return RAP_SUCCESS;
}

rap_status rap_swap_numbers(rap_arena *arena, rap_message_list out, const int64_t *numbers,
                            rap_message_list in, int64_t **received)
{
    rap_context *ctx = arena->ctx;
    rap_message *posted = rap_allocate_host(arena, out.count + in.count, sizeof *posted);
    *received = rap_allocate_host(arena, in.items, sizeof **received);
    RAP_TRY(arena->status);
    RAP_TRY(rap_before_exchange(ctx));
    (void)post(ctx, on_host(out, numbers, 0), on_host(in, *received, 0), sizeof *numbers, posted);
    RAP_TRY(rap_finish_exchange(ctx));
    rap_release(arena, posted);
    return RAP_SUCCESS;
}

static int by_rank(const void *left, const void *right)
{
    return ((const rap_message *)left)->rank - ((const rap_message *)right)->rank;
}

static rap_status find_incoming_messages(rap_arena *arena, rap_message_list out,
                                         rap_message_list *in)
{
    rap_context *ctx = arena->ctx;
    const rap_transport *transport = &ctx->ranks.transport;
    rap_message *outgoing =
        rap_allocate_host(arena, out.count + transport->ranks, sizeof *outgoing);
    RAP_TRY(arena->status);
    rap_message *incoming = outgoing + out.count;
    for (int32_t k = 0; k < out.count; k++)
        outgoing[k] = (rap_message){.bytes = out.messages[k].count * (int64_t)sizeof(int64_t),
                                    .rank = out.messages[k].rank};
    *in = (rap_message_list){0};
    RAP_TRY(rap_announce(ctx, outgoing, out.count, incoming, &in->count));
    qsort(incoming, (size_t)in->count, sizeof *incoming, by_rank);
    in->messages = rap_allocate_host(arena, in->count, sizeof *in->messages);
    RAP_TRY(arena->status);
    for (int32_t k = 0; k < in->count; k++) {
        in->messages[k] =
            (rap_planned_message){incoming[k].rank, incoming[k].bytes / (int64_t)sizeof(int64_t)};
        in->items += in->messages[k].count;
    }
    rap_release(arena, outgoing);
    return RAP_SUCCESS;
}

rap_status rap_deliver_numbers(rap_arena *arena, rap_message_list out, const int64_t *numbers,
                               rap_message_list *in, int64_t **received)
{
    RAP_TRY(find_incoming_messages(arena, out, in));
    return rap_swap_numbers(arena, out, numbers, *in, received);
}

/* A communication plan is a fixed set of messages between neighbouring ranks. The sender packs
 * chosen items of an array, and the receiver gets each message as consecutive items of another. A
 * halo is such a plan. It is made once, and using it allocates nothing. Every call is collective,
 * though only neighbours send each other anything.
 *
 * A CPU receives in place. On a GPU the transport sees only the queue's buffer for messages, which
 * holds the outgoing items and then the incoming ones. */
#ifndef RAP_PARALLEL_COMM_PLAN_H
#define RAP_PARALLEL_COMM_PLAN_H

#include "core/memory.h"
#include "core/ranks.h"
#include "parallel/kernels.h"

/* The items of one message. */
typedef struct rap_planned_message {
    int32_t rank;
    int64_t count;
} rap_planned_message;

/* Messages by ascending rank. Their items lie one after the other. */
typedef struct rap_message_list {
    rap_planned_message *messages;
    int32_t count;
    int64_t items;
} rap_message_list;

/* All zeros is a plan without messages. */
typedef struct rap_comm_plan {
    rap_message_list out, in;
    /* Where the outgoing items are, in the back end's memory: each by itself, or else in spans. */
    const int64_t *places;
    const rap_item_span *spans;
    int64_t span_count;
    /* In the receiving array, the items from lower ranks come first, then `gap` items of this
     * rank's own, then those from higher ranks. */
    int64_t gap;
    size_t most_bytes;   /* of an item */
    void *packed;        /* the outgoing items, in the back end's memory */
    rap_message *posted; /* room for the list that the transport is given */
    rap_traffic *sent;
} rap_comm_plan;

/* `places` is in host memory. The plan keeps pointers to the arrays of both lists. */
rap_status rap_make_comm_plan(rap_arena *arena, rap_message_list out, const int64_t *places,
                              rap_message_list in, int64_t gap, size_t most_bytes,
                              rap_comm_plan *comm);

/* The same with spans, of which `spans` has one more than `span_count`. Such a plan cannot be run
 * in reverse. */
rap_status rap_make_span_plan(rap_arena *arena, rap_message_list out, const rap_item_span *spans,
                              int64_t span_count, rap_message_list in, int64_t gap,
                              size_t most_bytes, rap_comm_plan *comm);

/* Releases all but the count of its traffic, which may still be read. */
void rap_retire_comm_plan(rap_arena *arena, rap_comm_plan *comm);

/* Gives the plan new buffers, for items of another size. */
void rap_allocate_buffers(rap_arena *arena, size_t most_bytes, rap_comm_plan *comm);

/* Sends the items of `from`, and receives into `to`, which may be the same array. Work that does
 * not read the incoming items can be done between the two calls. */
void rap_start_sending(rap_context *ctx, const rap_comm_plan *comm, size_t bytes, const void *from,
                       void *to);
void rap_finish_sending(rap_context *ctx, const rap_comm_plan *comm, size_t bytes, void *to);

/* Both calls in one. If it fails, the incoming items have not arrived. */
rap_status rap_send(rap_context *ctx, const rap_comm_plan *comm, size_t bytes, const void *from,
                    void *to);

/* Runs the plan in reverse, within one array: the items that it received go back to their senders,
 * which merge them into their own. */
rap_status rap_send_back(rap_context *ctx, const rap_comm_plan *comm, size_t bytes, rap_merging how,
                         void *array);

static inline rap_traffic rap_traffic_of(const rap_comm_plan *comm)
{
    return comm->sent ? *comm->sent : (rap_traffic){0};
}

/* For planning, with numbers in host memory. The first sends `numbers` in messages that both ends
 * know of. In the second only the senders know, and it finds `in`. The results are allocated in
 * `arena`. */
rap_status rap_swap_numbers(rap_arena *arena, rap_message_list out, const int64_t *numbers,
                            rap_message_list in, int64_t **received);
rap_status rap_deliver_numbers(rap_arena *arena, rap_message_list out, const int64_t *numbers,
                               rap_message_list *in, int64_t **received);

#endif

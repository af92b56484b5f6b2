/* A route is a fixed set of messages: it takes chosen items of an array to other ranks, where they
 * fill runs of another. It is planned once, and using it allocates nothing. Every call is
 * collective, though only neighbours send each other anything. */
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
    rap_planned_message *legs;
    int32_t count;
    int64_t items;
} rap_message_list;

/* All zeros is a route without messages. */
typedef struct rap_comm_plan {
    rap_message_list out, in;
    const int64_t *places; /* of the outgoing items, in the back end's memory */
    /* Incoming items from higher ranks land this much further on, past the rank's own. */
    int64_t gap;
    size_t most_bytes;     /* of an item */
    void *packed;          /* the outgoing items, in the back end's memory */
    void *staged;          /* GPU: host memory for the outgoing and then the incoming ones */
    rap_message *messages; /* likewise */
    rap_traffic *sent;
} rap_comm_plan;

/* `places` is in host memory. The route refers to the legs' arrays. */
rap_status rap_make_comm_plan(rap_arena *arena, rap_message_list out, const int64_t *places,
                              rap_message_list in, int64_t gap, size_t most_bytes,
                              rap_comm_plan *comm);

/* Gives the route new buffers, for items of another size. */
void rap_allocate_buffers(rap_arena *arena, size_t most_bytes, rap_comm_plan *comm);

/* Sends the items of `from`, and receives into `to`, which may be the same array. Between the two
 * calls, work that does not read the incoming items overlaps with their way. */
void rap_start_sending(rap_context *ctx, const rap_comm_plan *comm, size_t bytes, const void *from,
                       void *to);
void rap_finish_sending(rap_context *ctx, const rap_comm_plan *comm, size_t bytes, void *to);

/* Both. After a failure of the ranks, what should have come in is not there. */
rap_status rap_send(rap_context *ctx, const rap_comm_plan *comm, size_t bytes, const void *from,
                    void *to);

/* The route backwards, within one array. */
rap_status rap_send_back(rap_context *ctx, const rap_comm_plan *comm, size_t bytes, rap_merging how,
                         void *array);

static inline rap_traffic rap_traffic_of(const rap_comm_plan *comm)
{
    return comm->sent ? *comm->sent : (rap_traffic){0};
}

/* For planning, with numbers in host memory: sends `numbers` along legs that both ends know, or
 * that only the sender does. *received is allocated in `arena`, as are the legs in the second. */
rap_status rap_swap_numbers(rap_arena *arena, rap_message_list out, const int64_t *numbers,
                            rap_message_list in, int64_t **received);
rap_status rap_deliver_numbers(rap_arena *arena, rap_message_list out, const int64_t *numbers,
                               rap_message_list *in, int64_t **received);

#endif

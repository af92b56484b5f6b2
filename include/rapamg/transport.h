/* How a context reaches other ranks. librapamg_mpi fills this table in for MPI, so that librapamg
 * links none; a program needs this header only to bring a transport of its own. */
#ifndef RAPAMG_TRANSPORT_H
#define RAPAMG_TRANSPORT_H

#include <rapamg/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a reduction combines over the ranks. A rank that has failed does not know which reduction
 * the others come to next, and must be able to join it. So all have the same form, whichever fields
 * they need. Neither this struct nor the next will grow. */
typedef struct rap_reduction {
    double sums[2];
    uint64_t count; /* summed too, modulo 2^64 */
    uint64_t maxima[3];
} rap_reduction;

/* The same with more sums: enough for the dot products of eight complex columns. */
typedef struct rap_wide_reduction {
    rap_reduction base;
    double sums[16];
} rap_wide_reduction;

typedef struct rap_message {
    void *data;
    int64_t bytes;
    int32_t rank; /* the other end, which is never this one */
    /* The data's rap_memory: the host's, unless the context's options allow the device's. No queued
     * work uses the data. The two ends of a message may differ in this. */
    int32_t memory;
} rap_message;

/* All functions are collective, but for `start`, `finish` and `failure`. The table grows as other
 * structs do: what follows `destroy` may be NULL, or lie beyond struct_size. */
typedef struct rap_transport {
    size_t struct_size;
    void *self;
    int32_t rank, ranks;
    /* In place, with the same bits on every rank. */
    void (*reduce)(void *self, rap_reduction *values);
    void (*gather)(void *self, int64_t mine, int64_t *of_each_rank);
    void (*broadcast)(void *self, int32_t root, void *data, int32_t bytes);
    /* Tells ranks which messages are coming. Writes the rank and bytes of those that come here to
     * `incoming`, in any order, and returns their number. A rank sends another at most one. */
    int32_t (*announce)(void *self, const rap_message *outgoing, int32_t count,
                        rap_message *incoming);
    /* Starts sending and receiving, at most one message to and from each rank; and waits for those.
     */
    void (*start)(void *self, const rap_message *outgoing, int32_t outgoing_count,
                  const rap_message *incoming, int32_t incoming_count);
    void (*finish)(void *self);
    void (*destroy)(void *self);
    /* Why the latest call failed on this rank, or NULL if it did not. The text must last until the
     * next call. It is asked after every call but `destroy` and `start`, for which `finish`
     * answers. Without it, no call may fail.
     *
     * The results of a failed call are not used, and it must have stopped using their memory. If it
     * was a reduction or `broadcast`, only `destroy` follows. Otherwise a later reduction tells the
     * other ranks, after any exchanges that they expect first. So a transport that may have left a
     * rank waiting must fail all later calls at once. */
    const char *(*failure)(void *self);
    /* As `reduce` on `base`, and adds up each of the other sums too.
     *
     * A context's first reduction calls `reduce`, and finds out whether all ranks have this
     * function. If they do, every later one calls this. If not, none does, and the library passes
     * its sums to `reduce` two at a time. So all ranks are always in the same one of the two. */
    void (*reduce_wide)(void *self, rap_wide_reduction *values);
} rap_transport;

/* Collective. The context takes the transport over, and destroys it also if this fails, unless
 * the table itself is refused. */
RAP_API rap_status rap_context_create_on(const rap_transport *transport,
                                         const rap_context_options *options, rap_context **ctx);

#ifdef __cplusplus
}
#endif
#endif

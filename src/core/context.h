/* The context's fields, its error message and its log. context_handle.c creates and destroys it. */
#ifndef RAP_CORE_CONTEXT_H
#define RAP_CORE_CONTEXT_H

#include "backend/backend.h"

#include <rapamg/context.h>
#include <rapamg/transport.h>

enum { RAP_MESSAGE_BYTES = 1024, RAP_CELL_COUNT = 64 };

typedef struct rap_traffic {
    int64_t messages, bytes;
} rap_traffic;

static inline rap_traffic rap_add_traffic(rap_traffic a, rap_traffic b)
{
    return (rap_traffic){a.messages + b.messages, a.bytes + b.bytes};
}

/* See core/ranks.h. */
typedef struct rap_ranks {
    rap_transport transport; /* without functions for a context that has one rank */
    bool is_wide;            /* all ranks' transports have reduce_wide */
    rap_status failure;      /* that all ranks know of, in the current call */
    char message[RAP_MESSAGE_BYTES];
    bool is_trusting;
    char fault[RAP_MESSAGE_BYTES]; /* the transport's first failure on this rank, or "" */
    bool is_cut_off;               /* the transport cannot even tell the others of that */
    const rap_message *incoming;   /* of the exchange that has been started */
    int32_t incoming_count;
    int64_t reductions;
    rap_traffic sent;
} rap_ranks;

struct rap_context {
    rap_context_options options;
    bool on_gpu;
    rap_memory memory; /* the back end's */
    const rap_runtime *runtime;
    rap_queue queue;
    uint64_t *cells; /* RAP_CELL_COUNT words of the back end's memory, for kernels to report in */
    struct rap_common_buffer *common_buffers; /* see rap_allocate_common */
    int64_t host_bytes, physical_bytes;
    int64_t bytes, peak_bytes, allocations, symbolic_passes;
    char message[RAP_MESSAGE_BYTES];
    rap_ranks ranks;
};

#define RAP_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Returns from the calling function if `call` fails. */
#define RAP_TRY(call)                                                                              \
    do {                                                                                           \
        const rap_status tried_ = (call);                                                          \
        if (tried_ != RAP_SUCCESS)                                                                 \
            return tried_;                                                                         \
    } while (0)

/* Sets the message and has the value `status`, in a form that static analysis can follow. */
#define RAP_FAIL(ctx, status, ...) (rap_set_message(ctx, __VA_ARGS__), (rap_status)(status))

void rap_set_message(rap_context *ctx, const char *format, ...) RAP_PRINTF(2);
void rap_log(rap_context *ctx, rap_log_level level, const char *format, ...) RAP_PRINTF(3);

/* RAP_ERROR_DEVICE if the GPU has failed, else `status`. */
rap_status rap_check_device(rap_context *ctx, rap_status status);

/* As rap_check_device, but also returns a failure that the ranks have agreed on. Every public call
 * that queues work ends with this: the work that follows either failure runs on zeros, and may
 * report some other, misleading error. */
rap_status rap_finish(rap_context *ctx, rap_status status);

/* Waits for the queue, and reads a monotonic clock. */
double rap_seconds(rap_context *ctx);

#endif

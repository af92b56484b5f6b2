/* A context says where work runs and holds the last error's message. One thread at a time uses a
 * context and its objects; separate contexts are independent.
 *
 * The child of a fork can make CPU contexts, and use inherited ones that have no other ranks and
 * were not in a call. With GCC's OpenMP that needs the forking thread's idle workers to end. So
 * once a process has made a context with several threads, each fork ends them first, and the next
 * parallel region starts new ones. Their copies of a program's threadprivate variables are lost. */
#ifndef RAPAMG_CONTEXT_H
#define RAPAMG_CONTEXT_H

#include <rapamg/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rap_context rap_context;

typedef enum rap_backend {
    RAP_BACKEND_AUTO = 0, /* the GPU if one is usable, else the CPU; the log says which */
    RAP_BACKEND_CPU = 1,
    RAP_BACKEND_GPU = 2
} rap_backend;

typedef enum rap_device_choice {
    RAP_DEVICE_CURRENT = 0, /* the calling thread's */
    /* The job's ranks on a node take its devices in turn, by the place that the launcher gives
     * them. The context makes its device current, and leaves it so. */
    RAP_DEVICE_BY_RANK = 1
} rap_device_choice;

typedef enum rap_log_level {
    RAP_LOG_ERROR = 0,    /* the message of each failed call */
    RAP_LOG_INFO = 1,     /* choices that the library made */
    RAP_LOG_PROGRESS = 2, /* what a long call is working on */
    RAP_LOG_TRACE = 3     /* each computing call, with its arguments */
} rap_log_level;

/* `message` has no final newline and lives until the callback returns. */
typedef void (*rap_log_fn)(void *user, rap_log_level level, const char *message);

/* Returns `bytes` (never 0) aligned to 16 or more, or NULL. Device memory is used and released in
 * the order of the context's stream: work queued there may still use a buffer when it is released.
 */
typedef void *(*rap_allocate_fn)(void *user, size_t bytes, rap_memory memory);
typedef void (*rap_release_fn)(void *user, void *block, size_t bytes, rap_memory memory);

typedef struct rap_context_options {
    size_t struct_size;
    rap_backend backend;
    /* CPU threads, at most 1024; on the GPU back end they copy large host arrays. Default:
     * OpenMP's. In an MPI job that is cut to the rank's share of its node's cores, unless
     * OMP_NUM_THREADS is set. */
    int32_t threads;
    /* A hipStream_t or cudaStream_t; default: the null stream. It belongs to the device that is
     * current at creation, which must be current in every later call. */
    void *stream;
    rap_allocate_fn allocate; /* both or neither; called only from the calling thread */
    rap_release_fn release;
    void *allocator_user;
    rap_log_fn log;
    void *log_user;
    rap_log_level log_level; /* the most detailed level that `log` receives */
    int32_t reserved;        /* zero */
    /* These two matter only on the GPU back end. */
    rap_device_choice device;
    /* Of the buffer that other ranks' messages go through: pinned host memory, or device memory if
     * your MPI or transport takes that. It does not come from `allocate`, and lasts as long as the
     * context. */
    rap_memory message_memory;
} rap_context_options;

typedef struct rap_context_report {
    size_t struct_size;
    rap_backend backend; /* never AUTO */
    int32_t threads;
    rap_memory memory;       /* where the back end computes, and keeps what it allocates */
    int32_t reserved;        /* zero */
    const char *device_name; /* lives as long as the context */
    int64_t bytes;           /* held now, host and device together */
    int64_t peak_bytes;
    int64_t allocations;     /* since creation */
    int64_t symbolic_passes; /* patterns validated, transposed or multiplied since creation */
    int32_t rank, ranks;     /* 0 and 1 without MPI */
    int64_t messages, message_bytes; /* that this rank has sent to others since creation */
    int64_t reductions;              /* over all ranks, since creation */
} rap_context_report;

/* On failure there is no context: the cause goes to the log callback, if there is one. */
RAP_API rap_status rap_context_create(rap_backend backend, rap_context **ctx);
RAP_API rap_status rap_context_create_with(const rap_context_options *options, rap_context **ctx);
RAP_API void rap_context_destroy(rap_context *ctx);

/* The cause of the latest failure, or "". Valid until the next call on this context. */
RAP_API const char *rap_context_message(const rap_context *ctx);

RAP_API rap_status rap_context_get_report(rap_context *ctx, rap_context_report *report);

/* Waits for the work queued on the stream. Results in host memory are ready when a call returns;
 * results in device memory are ready in stream order. */
RAP_API rap_status rap_context_synchronize(rap_context *ctx);

#ifdef __cplusplus
}
#endif
#endif

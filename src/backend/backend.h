/* What a back end offers to untyped C: memory, copies and prefix sums on one queue. */
#ifndef RAP_BACKEND_BACKEND_H
#define RAP_BACKEND_BACKEND_H

#include <rapamg/base.h>

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    RAP_VALUE_TYPES = 4,
    RAP_INDEX_TYPES = 3,
    RAP_MAX_PARTIALS = 1024, /* of a sum */
    RAP_PARTIAL_BYTES = 16
};

/* A multivector is 4 or 8 vectors, its columns, with their values for each row side by side. One
 * pass over a matrix then serves them all. Its width is their number, and 0 for an ordinary
 * vector. */
enum { RAP_NARROW_MULTIVECTOR = 4, RAP_WIDE_MULTIVECTOR = 8 };

/* A number for each column of a multivector. Kernels take a multivector as one flat array, whose
 * value k uses the place k % RAP_WIDE_MULTIVECTOR here. So each column of a narrow multivector has
 * two places. */
typedef struct rap_by_place {
    double re[RAP_WIDE_MULTIVECTOR], im[RAP_WIDE_MULTIVECTOR];
} rap_by_place;

/* Pinned host memory or plain device memory, which grows as needed and comes from no pool. */
typedef struct rap_queue_buffer {
    char *start;
    size_t bytes;
    rap_memory memory;
} rap_queue_buffer;

/* Where kernels run, in order. */
typedef struct rap_queue {
    int threads;
    void *stream;
    void *pool;                /* GPU: the default allocator's */
    void *partials;            /* GPU: RAP_MAX_PARTIALS * RAP_PARTIAL_BYTES of device memory */
    void *results;             /* GPU: pinned memory, with room for a multivector's partials */
    rap_queue_buffer staging;  /* GPU: for large copies */
    rap_queue_buffer messages; /* GPU: for an exchange with other ranks */
    void *recorder;        /* GPU: set while `record` runs; work then goes to it, not the stream */
    int processors;        /* GPU: multiprocessors */
    bool launches_eagerly; /* GPU: see vendor::await_earlier_kernel */
    bool must_finish;      /* GPU: the latest kernel, before even an eager one starts */
    /* GPU: the latest kernel took its rows from the last to the first, so the cache holds those
     * at the start. */
    bool ran_backward;
    /* The first GPU failure. It is permanent: later work is skipped and later reads give zeros, so
     * kernels return nothing and drivers check once. */
    const char *failure;
    char name[128];
} rap_queue;

/* A node is a run of this many rows, or columns. In a matrix with nodes, the entries between two
 * nodes are all there or all missing: they form a dense block. A node's rows list their blocks in
 * the same order, and none twice. So its values are a row-major array, a block high. */
typedef struct rap_node_shape {
    int32_t rows, cols;
} rap_node_shape;

/* The largest node that the hierarchy works on as one: a GPU gives each of its rows a lane. */
enum { RAP_MOST_NODE_ROWS = 32 };

/* A zero-based CSR matrix in the back end's memory. It owns nothing. */
typedef struct rap_local_csr {
    int64_t rows, cols, nnz;
    void *offsets, *columns, *values;
    rap_value_type value_type;
    rap_index_type index_type;
    bool sorted;          /* every row's columns strictly increase */
    bool may_repeat;      /* false only if no row holds a column twice */
    rap_node_shape nodes; /* zeros, unless it is known to have them */
    /* Rows at either end that are not this rank's, or not this call's. Row sums skip them. */
    int64_t skipped_before, skipped_after;
    int64_t origin; /* row i, if it is the rank's own, has the global index origin + i */
} rap_local_csr;

/* A scalar of any value type: *on_device if that is set, else (re, im). */
typedef struct rap_scalar {
    double re, im;
    const void *on_device;
} rap_scalar;

/* Row i weighs max(least, scales[i]), where `scales` are real numbers in the value type. Without
 * them every row weighs 1. */
typedef struct rap_row_weights {
    const void *scales;
    double least;
} rap_row_weights;

/* `lines` runs of `bytes`, each a pitch after the one before. */
typedef struct rap_copy_shape {
    size_t lines, bytes, to_pitch, from_pitch;
} rap_copy_shape;

typedef struct rap_tally {
    int64_t total, largest;
} rap_tally;

typedef struct rap_runtime {
    /* Returns NULL, or why the back end cannot be used. A GPU takes the current device, or if
     * `place` is not negative, the one at that place in a round of them all. */
    const char *(*open)(rap_queue *queue, int place);
    void (*close)(rap_queue *queue);
    void *(*allocate)(rap_queue *queue, size_t bytes);
    void (*release)(rap_queue *queue, void *buffer);
    /* Whether `pointer` can be used as an address in `memory`. */
    bool (*is_in)(const void *pointer, rap_memory memory);
    /* GPU: makes queue->messages at least this large, or returns false and leaves it as it was. */
    bool (*reserve_messages)(rap_queue *queue, size_t bytes);
    /* Is complete on return if either side is host memory, unless it reads queue->messages. */
    void (*copy)(rap_queue *queue, void *to, rap_memory to_memory, const void *from,
                 rap_memory from_memory, rap_copy_shape shape);
    void (*fill)(rap_queue *queue, void *to, int byte, size_t bytes);
    void (*synchronize)(rap_queue *queue);
    /* Turns n counts of `width` 4 or 8 into n + 1 offsets, in place. If their total does not fit
     * the width, the offsets are meaningless. */
    rap_tally (*scan)(rap_queue *queue, void *counts, int64_t n, size_t width, void *scratch);
    size_t (*scan_bytes)(rap_queue *queue, int64_t n);

    /* A recording replays a run of work at less cost. `record` calls `work` and keeps its kernel
     * launches, fills and one-line copies within device memory, without running them. It returns
     * NULL if it cannot, as when `work` waits, reads a result, scans, allocates or releases. The
     * queue has then not failed, and none of the work has run. `replay` returns whether it has
     * queued the work. The work must write no matrix, since its kernels read those early. These
     * three are NULL on the CPU. */
    void *(*record)(rap_queue *queue, void (*work)(const void *job), const void *job);
    bool (*replay)(rap_queue *queue, void *recording);
    void (*forget)(void *recording);
} rap_runtime;

extern const rap_runtime rap_cpu_runtime;
extern const rap_runtime rap_gpu_runtime;

/* Rounds up, so that arrays cut from one buffer stay aligned for every back end. */
static inline size_t rap_padded(size_t bytes)
{
    return (bytes + 255) & ~(size_t)255;
}

/* Cuts `bytes` from the front of a buffer. */
static inline void *rap_cut(char **buffer, size_t bytes)
{
    void *piece = *buffer;
    *buffer += rap_padded(bytes);
    return piece;
}

#ifdef __cplusplus
}
#endif
#endif

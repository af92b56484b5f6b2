/* The kernels that move items of `bytes` each between an array and a message. An item of more than
 * one byte is a whole number of 32-bit words. */
#ifndef RAP_PARALLEL_KERNELS_H
#define RAP_PARALLEL_KERNELS_H

#include "backend/backend.h"

/* How an item that comes back from a ghost joins its owner's. */
typedef enum rap_merging {
    RAP_REPLACE,
    RAP_ADD_COUNT, /* for a uint32_t */
    RAP_KEEP_ZERO, /* a byte becomes 0 if either is */
    RAP_KEEP_ONE   /* or 1 */
} rap_merging;

/* Consecutive items that start at `from` in an array, and at `to` in the messages. They end where
 * the next span starts there. */
typedef struct rap_item_span {
    int64_t from, to;
} rap_item_span;

/* One thread copies a span. */
enum { RAP_LONGEST_ITEM_SPAN = 64 };

typedef struct rap_parallel_pattern_kernels {
    /* packed[k] = array[places[k]] */
    void (*pack)(rap_queue *queue, int64_t n, size_t bytes, const int64_t *places,
                 const void *array, void *packed);
    /* The same for n spans of values. One more span marks the end of the last. */
    void (*pack_spans)(rap_queue *queue, int64_t n, size_t bytes, const rap_item_span *spans,
                       const void *array, void *packed);
    /* The reverse of pack, for places that are all different. */
    void (*merge)(rap_queue *queue, int64_t n, size_t bytes, rap_merging how, const int64_t *places,
                  const void *packed, void *array);
    /* to[k] = from[k], in the column type. */
    void (*narrow)(rap_queue *queue, int64_t n, const int64_t *from, void *to);
} rap_parallel_pattern_kernels;

extern const rap_parallel_pattern_kernels *const rap_parallel_pattern_tables[2][RAP_INDEX_TYPES];

#endif

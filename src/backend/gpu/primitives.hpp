/* Scan and sort, compiled once because their libraries are slow to compile. */
#ifndef RAP_BACKEND_GPU_PRIMITIVES_HPP
#define RAP_BACKEND_GPU_PRIMITIVES_HPP

#include "backend/backend.h"

/* As in rap_runtime. */
rap_tally rap_gpu_scan(rap_queue *queue, void *counts, int64_t n, size_t width, void *scratch);
size_t rap_gpu_scan_bytes(rap_queue *queue, int64_t n);

/* A stable sort of n (column, offset) pairs by column, which are below `cols`. */
struct rap_gpu_pairs {
    rap_index_type index_type;
    int64_t n, cols;
    const void *columns, *offsets;
    void *sorted_columns, *sorted_offsets;
};

size_t rap_gpu_sort_bytes(rap_queue *queue, const rap_gpu_pairs &pairs);
void rap_gpu_sort(rap_queue *queue, const rap_gpu_pairs &pairs, void *scratch);

#endif

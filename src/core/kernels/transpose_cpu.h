/* A counting sort by column. Each thread owns a range of columns and skips the blocks of rows that
 * lie outside it, so there are no atomics and no histogram for each thread. */
#ifndef RAP_CORE_KERNELS_TRANSPOSE_CPU_H
#define RAP_CORE_KERNELS_TRANSPOSE_CPU_H

#include "backend/kernel.h"

#include <string.h>

enum { TRANSPOSE_BLOCK_ROWS = 256 };

static int64_t block_count(int64_t rows)
{
    return (rows + TRANSPOSE_BLOCK_ROWS - 1) / TRANSPOSE_BLOCK_ROWS;
}

static span rows_of_block(csr a, int64_t block)
{
    return (span){block * TRANSPOSE_BLOCK_ROWS, min64((block + 1) * TRANSPOSE_BLOCK_ROWS, a.rows)};
}

static span columns_of_block(csr a, int64_t block)
{
    const span rows = rows_of_block(a, block);
    rap_index least = RAP_INDEX_MAX;
    rap_index greatest = -1;
    for (int64_t k = a.offsets[rows.begin]; k < a.offsets[rows.end]; k++) {
        least = a.columns[k] < least ? a.columns[k] : least;
        greatest = a.columns[k] > greatest ? a.columns[k] : greatest;
    }
    return (span){least, (int64_t)greatest + 1};
}

static bool meets(span a, span b)
{
    return a.begin < b.end && b.begin < a.end;
}

static bool holds(span range, int64_t column)
{
    return (uint64_t)(column - range.begin) < (uint64_t)(range.end - range.begin);
}

static void count_columns(csr a, const span *reach, span owned, rap_offset *counts)
{
    memset(counts + owned.begin, 0, (size_t)(owned.end - owned.begin) * sizeof *counts);
    for (int64_t block = 0; block < block_count(a.rows); block++) {
        if (!meets(reach[block], owned))
            continue;
        const span rows = rows_of_block(a, block);
        const int64_t end = a.offsets[rows.end];
        for (int64_t k = a.offsets[rows.begin]; k < end; k++)
            if (holds(owned, a.columns[k]))
                counts[a.columns[k]]++;
    }
}

static void place_rows(csr a, span rows, span owned, rap_offset *cursors, csr t,
                       rap_offset *sources)
{
    for (int64_t i = rows.begin; i < rows.end; i++) {
        const rap_offset end = a.offsets[i + 1];
        for (rap_offset k = a.offsets[i]; k < end; k++) {
            if (!holds(owned, a.columns[k]))
                continue;
            const rap_offset place = cursors[a.columns[k]]++;
            t.columns[place] = (rap_index)i;
            sources[place] = k;
        }
    }
}

static size_t transpose_bytes(rap_queue *queue, rap_view a)
{
    return rap_padded((size_t)block_count(a.rows) * sizeof(span)) +
           rap_padded((size_t)(a.cols + 1) * sizeof(rap_offset)) +
           rap_cpu_runtime.scan_bytes(queue, a.cols);
}

static void transpose(rap_queue *queue, rap_view view, rap_view result, void *sources,
                      void *scratch)
{
    const csr a = typed(view);
    const csr t = typed(result);
    const int64_t blocks = block_count(a.rows);
    const int parts = threads_for(queue, a.nnz / 8);
    char *rest = scratch;
    span *reach = rap_cut(&rest, (size_t)blocks * sizeof *reach);
    rap_offset *cursors = rap_cut(&rest, (size_t)(a.cols + 1) * sizeof *cursors);
#pragma omp parallel for num_threads(parts)
    for (int64_t block = 0; block < blocks; block++)
        reach[block] = columns_of_block(a, block);
#pragma omp parallel for num_threads(parts)
    for (int part = 0; part < parts; part++)
        count_columns(a, reach, split_evenly(a.cols, part, parts), t.offsets);
    (void)rap_cpu_runtime.scan(queue, t.offsets, a.cols, sizeof *t.offsets, rest);
#pragma omp parallel for num_threads(parts)
    for (int part = 0; part < parts; part++) {
        const span owned = split_evenly(a.cols, part, parts);
        for (int64_t j = owned.begin; j < owned.end; j++)
            cursors[j] = t.offsets[j];
        for (int64_t block = 0; block < blocks; block++)
            if (meets(reach[block], owned))
                place_rows(a, rows_of_block(a, block), owned, cursors, t, sources);
    }
}

#endif

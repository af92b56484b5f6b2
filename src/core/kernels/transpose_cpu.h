/* A counting sort by column. Each thread owns a range of columns and skips the chunks of rows that
 * lie outside it, so there are no atomics and no histogram for each thread. */
#ifndef RAP_CORE_KERNELS_TRANSPOSE_CPU_H
#define RAP_CORE_KERNELS_TRANSPOSE_CPU_H

#include "backend/kernel.h"

#include <string.h>

enum { TRANSPOSE_CHUNK_ROWS = 256, TRANSPOSE_BATCH = 1024, TRANSPOSE_WIDTH = 4 };

static int64_t chunk_count(int64_t rows)
{
    return (rows + TRANSPOSE_CHUNK_ROWS - 1) / TRANSPOSE_CHUNK_ROWS;
}

static span rows_of_chunk(csr a, int64_t chunk)
{
    return (span){chunk * TRANSPOSE_CHUNK_ROWS, min64((chunk + 1) * TRANSPOSE_CHUNK_ROWS, a.rows)};
}

static span columns_of_chunk(csr a, int64_t chunk)
{
    const span rows = rows_of_chunk(a, chunk);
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
    for (int64_t chunk = 0; chunk < chunk_count(a.rows); chunk++) {
        if (!meets(reach[chunk], owned))
            continue;
        const span rows = rows_of_chunk(a, chunk);
        const int64_t end = a.offsets[rows.end];
        for (int64_t k = a.offsets[rows.begin]; k < end; k++)
            if (holds(owned, a.columns[k]))
                counts[a.columns[k]]++;
    }
}

/* All places are found before any is written. Otherwise each store would hold up the next load of a
 * cursor, since the processor predicts that such loads may depend on earlier stores. */
static void place_entries(csr a, span entries, const rap_index *rows, span owned,
                          rap_offset *cursors, csr t, rap_offset *sources)
{
    rap_offset places[TRANSPOSE_BATCH];
    const int64_t count = entries.end - entries.begin;
    const rap_index *columns = a.columns + entries.begin;
    for (int64_t k = 0; k < count; k++)
        places[k] = holds(owned, columns[k]) ? cursors[columns[k]]++ : -1;
    for (int64_t k = 0; k < count; k++) {
        if (places[k] >= 0) {
            t.columns[places[k]] = rows[k];
            sources[places[k]] = (rap_offset)(entries.begin + k);
        }
    }
}

/* Writes the row of each entry, a few more than are needed to have no branch on a short row's
 * length. The entries start in row i; returns the row in which the next ones do. */
static int64_t list_entry_rows(csr a, int64_t i, span entries, rap_index *rows)
{
    for (int64_t k = 0;; i++) {
        const int64_t end = min64(a.offsets[i + 1], entries.end) - entries.begin;
        do {
            for (int lane = 0; lane < TRANSPOSE_WIDTH; lane++)
                rows[k + lane] = (rap_index)i;
            k += TRANSPOSE_WIDTH;
        } while (k < end);
        if (a.offsets[i + 1] >= entries.end)
            return i;
        k = end;
    }
}

static void place_rows(csr a, span rows, span owned, rap_offset *cursors, csr t,
                       rap_offset *sources)
{
    rap_index entry_rows[TRANSPOSE_BATCH + TRANSPOSE_WIDTH];
    const int64_t end = a.offsets[rows.end];
    int64_t i = rows.begin;
    for (int64_t first = a.offsets[i]; first < end; first += TRANSPOSE_BATCH) {
        const span entries = {first, min64(first + TRANSPOSE_BATCH, end)};
        i = list_entry_rows(a, i, entries, entry_rows);
        place_entries(a, entries, entry_rows, owned, cursors, t, sources);
    }
}

static size_t transpose_bytes(rap_queue *queue, rap_local_csr a)
{
    return rap_padded((size_t)chunk_count(a.rows) * sizeof(span)) +
           rap_padded((size_t)(a.cols + 1) * sizeof(rap_offset)) +
           rap_cpu_runtime.scan_bytes(queue, a.cols);
}

static void transpose(rap_queue *queue, rap_local_csr local, rap_local_csr result, void *sources,
                      void *scratch)
{
    const csr a = typed(local);
    const csr t = typed(result);
    const int64_t chunks = chunk_count(a.rows);
    const int parts = threads_for(queue, a.nnz / 8);
    char *rest = scratch;
    span *reach = rap_cut(&rest, (size_t)chunks * sizeof *reach);
    rap_offset *cursors = rap_cut(&rest, (size_t)(a.cols + 1) * sizeof *cursors);
#pragma omp parallel for num_threads(parts)
    for (int64_t chunk = 0; chunk < chunks; chunk++)
        reach[chunk] = columns_of_chunk(a, chunk);
#pragma omp parallel for num_threads(parts)
    for (int part = 0; part < parts; part++)
        count_columns(a, reach, split_evenly(a.cols, part, parts), t.offsets);
    (void)rap_cpu_runtime.scan(queue, t.offsets, a.cols, sizeof *t.offsets, rest);
#pragma omp parallel for num_threads(parts)
    for (int part = 0; part < parts; part++) {
        const span owned = split_evenly(a.cols, part, parts);
        for (int64_t j = owned.begin; j < owned.end; j++)
            cursors[j] = t.offsets[j];
        for (int64_t chunk = 0; chunk < chunks; chunk++)
            if (meets(reach[chunk], owned))
                place_rows(a, rows_of_chunk(a, chunk), owned, cursors, t, sources);
    }
}

#endif

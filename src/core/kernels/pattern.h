/* Validation and fingerprints of CSR patterns; exports the core's pattern table. */
#include "backend/kernel.h"
#include "core/kernels.h"
#include "core/kernels/nodes.h"
#include "core/kernels/runs.h"

#ifdef __cplusplus
#include "core/kernels/transpose_gpu.hip"
#else
#include "core/kernels/transpose_cpu.h"
#endif

/* An unsorted row up to this length is searched for duplicates; a longer one is taken to have some,
 * which is slower later but never wrong. */
enum { MAX_SEARCHED_ROW = 128 };

RAP_FN void check_row_offsets(csr a, int base, uint64_t *cells, int64_t i)
{
    const int64_t begin = a.offsets[i];
    const int64_t end = a.offsets[i + 1];
    if (begin < base || end < begin || end > a.nnz + base)
        atomic_raise(&cells[RAP_CELL_BAD_ROW], (uint64_t)(a.rows - i));
}

static void check_offsets(rap_queue *queue, rap_local_csr a, int base, uint64_t *cells)
{
    RAP_FOR_EACH(queue, i, a.rows, check_row_offsets(typed(a), base, cells, i));
}

RAP_FN bool may_repeat(const rap_index *columns, int64_t begin, int64_t end)
{
    if (end - begin > MAX_SEARCHED_ROW)
        return true;
    int repeats = 0;
    for (int64_t k = begin; k < end; k++)
        for (int64_t earlier = begin; earlier < k; earlier++)
            repeats += columns[earlier] == columns[k];
    return repeats > 0;
}

RAP_FN uint64_t inspect_row(csr a, int base, uint64_t *cells, int64_t i)
{
    const int64_t begin = a.offsets[i] - base;
    const int64_t end = a.offsets[i + 1] - base;
    uint64_t hash = scramble((uint64_t)i);
    bool in_range = true;
    bool sorted = true;
    uint64_t least = 0;
    for (int64_t k = begin; k < end; k++) {
        const uint64_t column = (uint64_t)a.columns[k] - (uint64_t)base;
        in_range &= column < (uint64_t)a.cols;
        sorted &= column >= least;
        least = column + 1;
        hash = (hash + column + 1) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    if (!in_range)
        atomic_raise(&cells[RAP_CELL_BAD_ROW], (uint64_t)(a.rows - i));
    if (!sorted)
        atomic_raise(&cells[RAP_CELL_UNSORTED], 1);
    if (!sorted && may_repeat(a.columns, begin, end))
        atomic_raise(&cells[RAP_CELL_MAY_REPEAT], 1);
    return scramble(hash);
}

static uint64_t inspect_rows(rap_queue *queue, rap_local_csr a, int base, uint64_t *cells)
{
    uint64_t hash;
    RAP_SUM(queue, uint64_t, hash, i, a.rows, inspect_row(typed(a), base, cells, i));
    return hash;
}

static void shift_offsets(rap_queue *queue, void *offsets, int64_t n, int64_t shift)
{
    RAP_FOR_EACH(queue, i, n, ((rap_offset *)offsets)[i] += (rap_offset)shift);
}

static void shift_columns(rap_queue *queue, void *columns, int64_t n, int64_t shift)
{
    RAP_FOR_EACH(queue, k, n, ((rap_index *)columns)[k] += (rap_index)shift);
}

static int64_t count_long_rows(rap_queue *queue, rap_local_csr a, int64_t limit)
{
    int64_t count;
    RAP_SUM(queue, int64_t, count, i, a.rows, row_length(typed(a), i) > limit);
    return count;
}

RAP_KERNEL_TABLE(rap_core_pattern_kernels) = {
    .check_offsets = check_offsets,
    .inspect_rows = inspect_rows,
    .shift_offsets = shift_offsets,
    .shift_columns = shift_columns,
    .count_long_rows = count_long_rows,
    .transpose = transpose,
    .transpose_bytes = transpose_bytes,
    .has_whole_blocks = has_whole_blocks,
    .contract_nodes = contract_nodes,
    .expand_offsets = expand_offsets,
    .expand_columns = expand_columns,
    .list_nodes = list_nodes,
    .find_places = find_places,
    .mark_runs = mark_runs,
    .count_templates = count_templates,
    .fill_templates = fill_templates,
    .count_restored = count_restored,
    .fill_restored = fill_restored,
};

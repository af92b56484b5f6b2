/* Between a matrix with nodes and its node pattern, which has an entry for each block. */
#ifndef RAP_CORE_KERNELS_NODES_H
#define RAP_CORE_KERNELS_NODES_H

#include "backend/kernel.h"

RAP_FN bool is_irregular(csr a, rap_node_shape shape, int64_t i, int lane)
{
    const int64_t first = i - i % shape.rows;
    const rap_offset length = row_length(a, i);
    if (length != row_length(a, first) || length % shape.cols != 0)
        return true;
    const rap_index *columns = a.columns + a.offsets[i];
    const rap_index *model = a.columns + a.offsets[first];
    rap_index differences = 0;
    for (int64_t k = lane; i > first && k < length; k += SHORT_ROW_LANES)
        differences |= columns[k] ^ model[k];
    for (int64_t k = (int64_t)lane * shape.cols; i == first && k < length;
         k += (int64_t)SHORT_ROW_LANES * shape.cols) {
        const rap_index start = columns[k] - columns[k] % shape.cols;
        for (int32_t n = 0; n < shape.cols; n++)
            differences |= columns[k + n] ^ (start + n);
    }
    return differences != 0;
}

static bool has_whole_blocks(rap_queue *queue, rap_local_csr a, rap_node_shape shape)
{
    int64_t faults;
    RAP_SUM(queue, int64_t, faults, item, a.rows * SHORT_ROW_LANES,
            is_irregular(typed(a), shape, item / SHORT_ROW_LANES, (int)(item % SHORT_ROW_LANES)));
    return faults == 0;
}

RAP_FN void contract_row(csr a, rap_node_shape shape, csr pattern, int64_t node, int lane)
{
    const rap_index *columns = a.columns + a.offsets[node * shape.rows];
    const rap_offset begin = pattern.offsets[node];
    for (int64_t n = lane; n < row_length(pattern, node); n += SHORT_ROW_LANES)
        pattern.columns[begin + n] = columns[n * shape.cols] / shape.cols;
}

static void contract_nodes(rap_queue *queue, rap_local_csr a, rap_local_csr pattern)
{
    const rap_node_shape shape = a.nodes;
    RAP_FOR_EACH(queue, node, pattern.rows + 1,
                 typed(pattern).offsets[node] =
                     typed(a).offsets[node * shape.rows] / (shape.rows * shape.cols));
    RAP_FOR_EACH_IN_ROW(queue, pattern.rows, node, lane,
                        contract_row(typed(a), shape, typed(pattern), node, lane));
}

RAP_FN rap_offset expanded_offset(csr pattern, rap_node_shape shape, int64_t i)
{
    const int64_t node = i / shape.rows;
    const int64_t above = i % shape.rows == 0 ? 0 : i % shape.rows * row_length(pattern, node);
    return (rap_offset)(((int64_t)pattern.offsets[node] * shape.rows + above) * shape.cols);
}

static void expand_offsets(rap_queue *queue, rap_local_csr pattern, rap_node_shape shape,
                           rap_local_csr a)
{
    RAP_FOR_EACH(queue, i, a.rows + 1,
                 typed(a).offsets[i] = expanded_offset(typed(pattern), shape, i));
}

RAP_FN void expand_row(csr pattern, rap_node_shape shape, csr a, int64_t i, int lane)
{
    const int64_t node = i / shape.rows;
    const rap_index *blocks = pattern.columns + pattern.offsets[node];
    rap_index *columns = a.columns + a.offsets[i];
    for (rap_offset n = 0; n < row_length(pattern, node); n++, columns += shape.cols)
        for (int32_t col = lane; col < shape.cols; col += SHORT_ROW_LANES)
            columns[col] = blocks[n] * shape.cols + col;
}

static void expand_columns(rap_queue *queue, rap_local_csr pattern, rap_node_shape shape,
                           rap_local_csr a)
{
    RAP_FOR_EACH_IN_ROW(queue, a.rows, i, lane,
                        expand_row(typed(pattern), shape, typed(a), i, lane));
}

static void list_nodes(rap_queue *queue, rap_local_csr a, int32_t size, const void *new_columns,
                       rap_local_csr list)
{
    RAP_FOR_EACH(queue, node, list.rows + 1,
                 typed(list).offsets[node] = typed(a).offsets[node * size]);
    RAP_FOR_EACH(queue, k, a.nnz,
                 typed(list).columns[k] =
                     ((const rap_index *)new_columns)[typed(a).columns[k]] / size);
}

/* An unsorted row is searched from `guess` to its end, and then from its start. If the entries have
 * kept their order, the search is short. */
RAP_FN int64_t find_place(rap_local_csr full, int64_t i, int64_t column, int64_t guess)
{
    const csr a = typed(full);
    if (full.sorted)
        return find_entry(a, true, i, column);
    for (int64_t n = 0; n < row_length(a, i); n++) {
        const int64_t k = a.offsets[i] + (guess + n) % row_length(a, i);
        if (a.columns[k] == column)
            return k;
    }
    return -1;
}

RAP_FN int64_t place_row(csr a, const rap_index *new_columns, rap_local_csr full,
                         rap_offset *places, int64_t i, int lane)
{
    int64_t missing = 0;
    for (int64_t k = (int64_t)a.offsets[i] + lane; k < a.offsets[i + 1]; k += SHORT_ROW_LANES) {
        const rap_index column = new_columns ? new_columns[a.columns[k]] : a.columns[k];
        places[k] = (rap_offset)find_place(full, i, column, k - a.offsets[i]);
        missing += places[k] < 0;
    }
    return missing;
}

static int64_t find_places(rap_queue *queue, rap_local_csr a, const void *new_columns,
                           rap_local_csr full, void *places)
{
    int64_t missing;
    RAP_SUM(queue, int64_t, missing, item, a.rows * SHORT_ROW_LANES,
            place_row(typed(a), (const rap_index *)new_columns, full, (rap_offset *)places,
                      item / SHORT_ROW_LANES, (int)(item % SHORT_ROW_LANES)));
    return missing;
}

#endif

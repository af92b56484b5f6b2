/* Adds and removes the rows that pad nodes; exports the table. */
#include "amg/nodes/kernels.h"
#include "amg/nodes/kernels/joins.h"
#include "backend/kernel.h"

RAP_FN void copy_row(rap_padding_job job, int lanes, int64_t row, int lane)
{
    const csr from = typed(job.from);
    const csr to = typed(job.to);
    const int64_t i = ((const rap_index *)job.old_rows)[row];
    if (i < 0 || lane >= lanes)
        return;
    const int64_t begin = from.offsets[i];
    const int64_t length = row_length(from, i);
    int64_t at = to.offsets[row];
    if (job.from.sorted && !job.from.may_repeat && length == row_length(to, row)) {
        for (int64_t n = lane; n < length; n += lanes)
            to.values[at + n] = from.values[begin + n];
        return;
    }
    for (int64_t k = begin + lane; k < begin + length; k += lanes) {
        const rap_index column = ((const rap_index *)job.new_columns)[from.columns[k]];
        at = job.from.sorted ? at : find_entry(to, true, row, column);
        while (to.columns[at] < column)
            at++;
        to.values[at] = job.from.may_repeat ? to.values[at] + from.values[k] : from.values[k];
    }
}

/* A padding row takes the diagonal of its node's first row, and so A's sign and scale. */
RAP_FN void pad_diagonal(rap_padding_job job, int64_t row)
{
    const csr to = typed(job.to);
    if (((const rap_index *)job.old_rows)[row] >= 0)
        return;
    const int64_t place = row % job.to.nodes.rows;
    const int64_t at = find_entry(to, true, row, job.first_column + row);
    if (at >= 0)
        to.values[at] = to.values[at - place * (row_length(to, row) + 1)];
}

static void copy_rows(rap_queue *queue, rap_padding_job job)
{
    const int lanes = job.from.may_repeat ? 1 : SHORT_ROW_LANES;
    RAP_FOR_EACH_IN_ROW(queue, job.to.rows, row, lane, copy_row(job, lanes, row, lane));
    RAP_FOR_EACH(queue, row, job.to.rows, pad_diagonal(job, row));
}

RAP_FN int64_t new_number(const void *labels, int64_t old)
{
    return labels ? ((const rap_index *)labels)[old] : old;
}

RAP_FN void submatrix_row(rap_submatrix_job job, bool fills, int64_t i)
{
    const csr from = typed(job.from);
    const csr to = typed(job.to);
    const int64_t row = new_number(job.new_rows, i);
    if (row < 0)
        return;
    rap_offset count = 0;
    for (rap_offset k = from.offsets[i]; k < from.offsets[i + 1]; k++) {
        const int64_t column = new_number(job.new_columns, from.columns[k]);
        if (fills && column >= 0) {
            to.columns[to.offsets[row] + count] = (rap_index)column;
            to.values[to.offsets[row] + count] = from.values[k];
        }
        count += column >= 0;
    }
    if (!fills)
        to.offsets[row] = count;
}

static void count_submatrix(rap_queue *queue, rap_submatrix_job job)
{
    RAP_FOR_EACH(queue, i, job.from.rows, submatrix_row(job, false, i));
}

static void fill_submatrix(rap_queue *queue, rap_submatrix_job job)
{
    RAP_FOR_EACH(queue, i, job.from.rows, submatrix_row(job, true, i));
}

RAP_KERNEL_TABLE(rap_nodes_value_kernels) = {
    .find_joins = find_joins,
    .copy_rows = copy_rows,
    .count_submatrix = count_submatrix,
    .fill_submatrix = fill_submatrix,
};

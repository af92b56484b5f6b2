/* P = T - damping * M A T on a given pattern.
 *
 * A neighbour whose aggregate is not in a row's pattern counts as a member of the row's own
 * aggregate, whose modes are extended to it. So P still reproduces what the full P does. Without
 * the modes, the pattern must be that of the full P.
 *
 * Below, `shape` has the rows of a block of M, and the number of modes. */
#ifndef RAP_AMG_AGGREGATION_KERNELS_SMOOTHING_H
#define RAP_AMG_AGGREGATION_KERNELS_SMOOTHING_H

#include "amg/aggregation/kernels.h"
#include "backend/kernel.h"

RAP_FN rap_offset sparse_length(csr a, int64_t limit, int64_t i)
{
    return row_length(a, i) > limit ? 1 : row_length(a, i);
}

static void count_sparse(rap_queue *queue, rap_local_csr a, int64_t limit, rap_local_csr sparse)
{
    RAP_FOR_EACH(queue, i, a.rows, typed(sparse).offsets[i] = sparse_length(typed(a), limit, i));
}

RAP_FN void fill_sparse_row(csr a, csr sparse, int64_t i, subgroup sg)
{
    const rap_offset length = row_length(sparse, i);
    const bool whole = length == row_length(a, i);
    for (int64_t n = sg.lane; n < length; n += sg.size)
        sparse.columns[sparse.offsets[i] + n] = whole ? a.columns[a.offsets[i] + n] : (rap_index)i;
}

static void fill_sparse(rap_queue *queue, rap_local_csr a, rap_local_csr sparse)
{
    RAP_FOR_EACH_ROW(queue, a, i, sg, fill_sparse_row(typed(a), typed(sparse), i, sg));
}

static void list_first_columns(rap_queue *queue, rap_local_csr t, void *columns)
{
    RAP_FOR_EACH(queue, i, t.rows,
                 ((rap_index *)columns)[i] =
                     row_length(typed(t), i) > 0 ? typed(t).columns[typed(t).offsets[i]] : -1);
}

/* Adds to `to` the combination of an aggregate's coarse rows that has these values of the modes.
 * Those rows are in echelon form, and some at the end may be zero. */
RAP_FN void add_in_coarse_rows(rap_value *wanted, const rap_value *coarse_modes, int count,
                               rap_value *to)
{
    for (int n = 0, pivot = 0; n < count; n++, coarse_modes += count) {
        while (pivot < count && is_zero(coarse_modes[pivot]))
            pivot++;
        if (pivot == count)
            return;
        const rap_value fraction = wanted[pivot] / (rap_real)real_of(coarse_modes[pivot]);
        for (int mode = pivot; mode < count; mode++)
            wanted[mode] = wanted[mode] - fraction * coarse_modes[mode];
        to[n] += fraction;
    }
}

/* to += (a row of -damping * M) * (a block of A) * (a block of T, or of the modes) */
RAP_FN void add_neighbour(rap_node_shape shape, const rap_value *scales, const rap_value *block,
                          int64_t pitch, const rap_value *factors, rap_value *to)
{
    rap_value weights[RAP_MOST_NODE_ROWS];
    for (int k = 0; k < shape.rows; k++) {
        weights[k] = from_real(0);
        for (int n = 0; n < shape.rows; n++)
            weights[k] += scales[n] * block[n * pitch + k];
    }
    for (int mode = 0; mode < shape.cols; mode++) {
        rap_value sum = to[mode];
        for (int k = 0; k < shape.rows; k++)
            sum += weights[k] * factors[k * shape.cols + mode];
        to[mode] = sum;
    }
}

/* The operator's own l1 diagonal is summed in an order that depends on the partition. P must not.
 */
RAP_FN rap_value ordered_l1_inverse(csr a, rap_diagonal diagonal, int64_t row)
{
    const rap_value *balance = (const rap_value *)diagonal.balance;
    if (is_zero(((const rap_value *)diagonal.inverse)[row]))
        return from_real(0);
    const rap_wide entry = diagonal_of(a, (const rap_offset *)diagonal.positions, row);
    double sum = 0;
    for (rap_offset k = a.offsets[row]; k < a.offsets[row + 1]; k++)
        sum += magnitude(widen(a.values[k])) * real_of(balance[a.columns[k]]);
    const double size = magnitude(entry);
    return narrow(inverse_with_phase(entry, fmax(size, sum * sqrt(size))));
}

RAP_FN rap_value entry_of_m(rap_jacobi_job job, int32_t block_size, int64_t i, int n)
{
    return block_size > 1
               ? ((const rap_value *)job.diagonal.node_inverses)[i * block_size + n]
               : ordered_l1_inverse(typed(job.a), job.diagonal, job.a.skipped_before + i);
}

/* What is read of a neighbour before it is added. The two values are the first of their blocks. */
typedef struct neighbour {
    rap_index point, column; /* the second is that of its aggregate, or negative */
    rap_offset t_begin;
    rap_value of_a, of_t;
} neighbour;

/* A GPU thread reads so many scalar neighbours together, before their cache lines are evicted. */
enum { NEIGHBOURS_AT_ONCE = RAP_ROW_LANES > 1 ? 8 : 1 };

RAP_FN neighbour neighbour_at(rap_jacobi_job job, int64_t k)
{
    const csr t = typed(job.t);
    const rap_index j = typed(job.a).columns[k];
    const rap_index column = ((const rap_index *)job.first_columns)[j];
    const neighbour found = {j, column, t.offsets[j], typed(job.a).values[k],
                             column >= 0 ? t.values[t.offsets[j]] : from_real(0)};
    return found;
}

/* Where own row i adds up its terms: its values in P, and what has no place there. */
typedef struct row_sums {
    int64_t i;
    const rap_value *scales; /* its row of -damping * M */
    rap_value *of_p, *left_over;
} row_sums;

RAP_FN void place_neighbour(rap_jacobi_job job, rap_node_shape shape, neighbour next,
                            const rap_value *block, int64_t pitch, row_sums to)
{
    const csr t = typed(job.t);
    const csr p = typed(job.p);
    const bool is_scalar = shape.rows == 1 && shape.cols == 1;
    const int64_t place = find_entry(p, true, to.i, next.column);
    const rap_node_shape of_t = {shape.rows,
                                 shape.cols ? shape.cols : (int32_t)row_length(t, next.point)};
    if (place >= 0)
        add_neighbour(of_t, to.scales, is_scalar ? &next.of_a : block, pitch,
                      is_scalar ? &next.of_t : t.values + next.t_begin,
                      to.of_p + (place - p.offsets[to.i]));
    else
        add_neighbour(shape, to.scales, is_scalar ? &next.of_a : block, pitch,
                      (const rap_value *)job.modes + (int64_t)next.point * shape.cols,
                      to.left_over);
}

RAP_FN void add_neighbours(rap_jacobi_job job, rap_node_shape shape, int64_t i, rap_value *sums,
                           rap_value *left_over)
{
    const csr a = typed(job.a);
    const int64_t first = job.a.skipped_before + i - i % shape.rows;
    const rap_offset end = a.offsets[first + 1];
    const int at_once = shape.rows == 1 && shape.cols == 1 ? NEIGHBOURS_AT_ONCE : 1;
    rap_value scales[RAP_MOST_NODE_ROWS];
    for (int n = 0; n < shape.rows; n++)
        scales[n] = (rap_real)-job.damping * entry_of_m(job, shape.rows, i, n);
    const row_sums to = {i, scales, sums, left_over};
    for (int64_t k = a.offsets[first]; k < end; k += (int64_t)at_once * shape.rows) {
        neighbour read[NEIGHBOURS_AT_ONCE];
        for (int n = 0; n < at_once; n++)
            read[n] = neighbour_at(job, k + n < end ? k + n : k);
        for (int n = 0; n < at_once; n++)
            if (k + n < end && read[n].column >= 0)
                place_neighbour(job, shape, read[n], a.values + k, row_length(a, first), to);
    }
}

RAP_FN void sum_row(rap_jacobi_job job, rap_node_shape shape, int64_t i, rap_value *sums)
{
    const csr t = typed(job.t);
    const csr p = typed(job.p);
    const int64_t row = job.a.skipped_before + i;
    rap_value left_over[RAP_MOST_NODE_ROWS];
    for (int mode = 0; mode < shape.cols; mode++)
        left_over[mode] = from_real(0);
    for (rap_offset k = 0; k < row_length(p, i); k++)
        sums[k] = from_real(0);
    if (shape.cols > 0 || row_length(typed(job.a), row) <= job.longest_row)
        add_neighbours(job, shape, i, sums, left_over);
    if (row_length(t, row) == 0)
        return;
    const int64_t column = ((const rap_index *)job.first_columns)[row];
    const int64_t own = find_entry(p, true, i, column) - p.offsets[i];
    if (own < 0)
        return;
    for (rap_offset mode = 0; mode < row_length(t, row); mode++)
        sums[own + mode] += t.values[t.offsets[row] + mode];
    if (shape.cols > 0)
        add_in_coarse_rows(left_over, (const rap_value *)job.coarse_modes + column * shape.cols,
                           shape.cols, sums + own);
}

/* A GPU thread sums a row of up to so many entries in its local memory, where neighbouring threads'
 * stores fall together. */
enum { MOST_LOCAL_SUMS = RAP_ROW_LANES > 1 ? 72 : 1 };

RAP_FN void smooth_row(rap_jacobi_job job, rap_node_shape shape, int64_t i)
{
    const csr p = typed(job.p);
    rap_value *values = p.values + p.offsets[i];
    rap_value local[MOST_LOCAL_SUMS];
    const bool is_local = RAP_ROW_LANES > 1 && row_length(p, i) <= MOST_LOCAL_SUMS;
    sum_row(job, shape, i, is_local ? local : values);
    for (rap_offset k = 0; is_local && k < row_length(p, i); k++)
        values[k] = local[k];
}

RAP_HOST_FN rap_node_shape shape_of(int32_t rows, int32_t modes)
{
    const rap_node_shape shape = {rows, modes};
    return shape;
}

static void smooth_scalar(rap_queue *queue, rap_jacobi_job job)
{
    RAP_FOR_EACH(queue, i, job.p.rows, smooth_row(job, shape_of(1, 1), i));
}

static void smooth_solid(rap_queue *queue, rap_jacobi_job job)
{
    RAP_FOR_EACH(queue, i, job.p.rows, smooth_row(job, shape_of(3, 6), i));
}

static void smooth_coarse_solid(rap_queue *queue, rap_jacobi_job job)
{
    RAP_FOR_EACH(queue, i, job.p.rows, smooth_row(job, shape_of(6, 6), i));
}

static void smooth_any(rap_queue *queue, rap_jacobi_job job)
{
    RAP_FOR_EACH(queue, i, job.p.rows,
                 smooth_row(job, shape_of(job.scale_block_size, job.mode_count), i));
}

/* The loops are unrolled for a scalar problem, and for the levels of a solid. */
static void smooth_p(rap_queue *queue, rap_jacobi_job job)
{
    if (job.scale_block_size == 1 && job.mode_count == 1)
        smooth_scalar(queue, job);
    else if (job.scale_block_size == 3 && job.mode_count == 6)
        smooth_solid(queue, job);
    else if (job.scale_block_size == 6 && job.mode_count == 6)
        smooth_coarse_solid(queue, job);
    else
        smooth_any(queue, job);
}

#endif

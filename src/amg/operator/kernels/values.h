/* The value kernels that every method shares; exports their table. */
#include "amg/operator/kernels.h"
#include "amg/operator/kernels/diagonal.h"
#include "amg/operator/kernels/drop.h"
#include "amg/operator/kernels/node_inverse.h"
#include "amg/operator/kernels/row_sums.h"
#include "amg/operator/kernels/skew.h"

static void count_labels(rap_queue *queue, const void *labels, rap_local_csr result)
{
    RAP_FOR_EACH(queue, i, result.rows,
                 typed(result).offsets[i] = ((const rap_index *)labels)[i] >= 0);
}

RAP_FN void fill_label(const rap_index *labels, csr result, int64_t i)
{
    if (labels[i] < 0)
        return;
    result.columns[result.offsets[i]] = labels[i];
    result.values[result.offsets[i]] = from_real(1);
}

static void fill_labels(rap_queue *queue, const void *labels, rap_local_csr result)
{
    RAP_FOR_EACH(queue, i, result.rows, fill_label((const rap_index *)labels, typed(result), i));
}

RAP_FN void uncouple_row(csr a, const int32_t *kinds, rap_value *values, int64_t i, subgroup sg)
{
    for (int64_t k = a.offsets[i] + sg.lane; k < a.offsets[i + 1]; k += sg.size)
        values[k] = kinds[a.columns[k]] == kinds[i] ? a.values[k] : from_real(0);
}

static void uncouple(rap_queue *queue, rap_local_csr a, const int32_t *kinds, void *values)
{
    RAP_FOR_EACH_ROW(queue, a, i, sg, uncouple_row(typed(a), kinds, (rap_value *)values, i, sg));
}

/* The two scales meet first, so that a symmetric scaling keeps symmetry to the last bit. */
RAP_FN void scale_row(csr a, const rap_value *rows, const rap_value *columns, int64_t i, int lane)
{
    const double own = rows ? real_of(rows[i]) : 1;
    for (int64_t k = (int64_t)a.offsets[i] + lane; k < a.offsets[i + 1]; k += SHORT_ROW_LANES)
        a.values[k] =
            narrow((own * (columns ? real_of(columns[a.columns[k]]) : 1)) * widen(a.values[k]));
}

static void scale_matrix(rap_queue *queue, rap_local_csr a, const void *rows, const void *columns)
{
    RAP_FOR_EACH_IN_ROW(
        queue, a.rows, i, lane,
        scale_row(typed(a), (const rap_value *)rows, (const rap_value *)columns, i, lane));
}

static void copy_modes(rap_queue *queue, int64_t n, const void *from, int64_t row_stride,
                       int64_t col_stride, rap_modes to)
{
    const int64_t count = to.count;
    RAP_FOR_EACH(queue, k, n * count,
                 ((rap_value *)to.values)[k] =
                     ((const rap_value *)from)[k / count * row_stride + k % count * col_stride]);
}

RAP_KERNEL_TABLE(rap_operator_value_kernels) = {
    .find_balance = find_balance,
    .restrict_sizes = restrict_sizes,
    .restrict_sizes_one_sided = restrict_sizes_one_sided,
    .invert_plain_diagonal = invert_plain_diagonal,
    .invert_diagonal = invert_diagonal,
    .invert_nodes = invert_nodes,
    .count_signs = count_signs,
    .check_zero_columns = check_zero_columns,
    .sum_skew_squares = sum_skew_squares,
    .invert_free_rows = invert_free_rows,
    .solve_fixed_rows = solve_fixed_rows,
    .sum_l1_ratios = sum_l1_ratios,
    .count_l1_ratios_above = count_l1_ratios_above,
    .scale_matrix = scale_matrix,
    .multiply_in_order = multiply_in_order,
    .find_opposing_sum = find_opposing_sum,
    .clear_small_sums = clear_small_sums,
    .fill_mode = fill_mode,
    .subtract_mode = subtract_mode,
    .restore_diagonal = restore_diagonal,
    .sort_entries_out = sort_entries_out,
    .fill_kept_columns = fill_kept_columns,
    .drop_entries = drop_entries,
    .uncouple = uncouple,
    .copy_modes = copy_modes,
    .count_labels = count_labels,
    .fill_labels = fill_labels,
};

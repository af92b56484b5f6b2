/* The value kernels that every method shares; exports their table. */
#include "amg/kernels.h"
#include "amg/kernels/diagonal.h"
#include "amg/kernels/fit.h"
#include "amg/kernels/node_inverse.h"
#include "amg/kernels/row_sums.h"
#include "amg/kernels/scaling.h"
#include "amg/kernels/sieve.h"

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

RAP_KERNEL_TABLE(rap_amg_value_kernels) = {
    .find_balance = find_balance,
    .restrict_sizes = restrict_sizes,
    .restrict_sizes_one_sided = restrict_sizes_one_sided,
    .invert_plain_diagonal = invert_plain_diagonal,
    .invert_diagonal = invert_diagonal,
    .invert_nodes = invert_nodes,
    .count_signs = count_signs,
    .check_zero_columns = check_zero_columns,
    .sum_l1_ratios = sum_l1_ratios,
    .sum_rows = sum_rows,
    .find_anchoring = find_anchoring,
    .record_contrasts = record_contrasts,
    .sum_changes = sum_changes,
    .compare_rows = compare_rows,
    .find_free_diagonals = find_free_diagonals,
    .count_free_rows_below = count_free_rows_below,
    .guess_scales = guess_scales,
    .sum_excesses = sum_excesses,
    .relax_scales = relax_scales,
    .scale_fixed_rows = scale_fixed_rows,
    .find_rises = find_rises,
    .scale_matrix = scale_matrix,
    .multiply_in_order = multiply_in_order,
    .find_opposing_sum = find_opposing_sum,
    .clear_small_sums = clear_small_sums,
    .fill_mode = fill_mode,
    .subtract_mode = subtract_mode,
    .restore_diagonal = restore_diagonal,
    .sort_entries_out = sort_entries_out,
    .fill_kept_columns = fill_kept_columns,
    .sift = sift,
    .uncouple = uncouple,
    .count_labels = count_labels,
    .fill_labels = fill_labels,
};

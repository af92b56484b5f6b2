/* The value kernels that every method shares; exports their table. */
#include "amg/kernels.h"
#include "amg/kernels/anchoring.h"
#include "amg/kernels/diagonal.h"

static void count_labels(rap_queue *queue, const void *labels, rap_view result)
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

static void fill_labels(rap_queue *queue, const void *labels, rap_view result)
{
    RAP_FOR_EACH(queue, i, result.rows, fill_label((const rap_index *)labels, typed(result), i));
}

RAP_KERNEL_TABLE(rap_amg_value_kernels) = {
    .find_balance = find_balance,
    .restrict_sizes = restrict_sizes,
    .invert_diagonal = invert_diagonal,
    .check_zero_columns = check_zero_columns,
    .sum_l1_ratios = sum_l1_ratios,
    .sum_rows = sum_rows,
    .find_anchoring = find_anchoring,
    .sum_lost_anchoring = sum_lost_anchoring,
    .count_labels = count_labels,
    .fill_labels = fill_labels,
};

/* Exports the hierarchy's value table, with the few kernels that belong to no one method. */
#include "amg/kernels.h"
#include "backend/kernel.h"

#include "amg/kernels/diagonal.h"
#include "amg/kernels/edges.h"
#include "amg/kernels/jacobi_matrix.h"
#include "amg/kernels/relax.h"
#include "amg/kernels/tentative.h"

#if RAP_COMPLEX
#define REAL_ONLY(kernel) NULL
#else
#define REAL_ONLY(kernel) kernel
#include "amg/kernels/interpolation.h"
#include "amg/kernels/strength.h"
#include "amg/kernels/truncation.h"
#endif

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
    .diagonal_weights = diagonal_weights,
    .restrict_sizes = restrict_sizes,
    .invert_diagonal = invert_diagonal,
    .sum_l1_ratios = sum_l1_ratios,
    .relax_from_zero = relax_from_zero,
    .relax = relax,
    .relax_rows = relax_rows,
    .count_labels = count_labels,
    .fill_labels = fill_labels,
    .count_strong = REAL_ONLY(count_strong),
    .fill_strong = REAL_ONLY(fill_strong),
    .count_factors = REAL_ONLY(count_factors),
    .fill_direct = REAL_ONLY(fill_direct),
    .fill_spread = REAL_ONLY(fill_spread),
    .count_truncated = REAL_ONLY(count_truncated),
    .fill_truncated = REAL_ONLY(fill_truncated),
    .edge_strengths = edge_strengths,
    .find_cutoffs = find_cutoffs,
    .count_edges = count_edges,
    .fill_edges = fill_edges,
    .join_aggregates = join_aggregates,
    .constant_modes = constant_modes,
    .copy_modes = copy_modes,
    .orthonormalise = orthonormalise,
    .count_tentative = count_tentative,
    .fill_tentative = fill_tentative,
    .coarsen_modes = coarsen_modes,
    .jacobi_matrix = jacobi_matrix,
};

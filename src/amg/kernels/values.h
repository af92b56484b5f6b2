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

RAP_FN double advance_entry(rap_value step, const rap_value *p, const rap_value *q, rap_value *x,
                            rap_value *r, int64_t i)
{
    const rap_value residual = r[i] - step * q[i];
    x[i] += step * p[i];
    r[i] = residual;
    return squared_magnitude(widen(residual));
}

static double advance(rap_queue *queue, int64_t n, rap_scalar step, const void *p, const void *q,
                      void *x, void *r)
{
    double sum;
    RAP_SUM(queue, double, sum, i, n,
            advance_entry(load_scalar(step), (const rap_value *)p, (const rap_value *)q,
                          (rap_value *)x, (rap_value *)r, i));
    return sum;
}

RAP_FN rap_value noise(uint64_t seed, const rap_value *scales, const rap_value *mask, int64_t i)
{
    if (mask && is_zero(mask[i]))
        return from_real(0);
    const double unit = (double)(scramble(seed + (uint64_t)i) >> 40) / (1 << 23) - 1;
    return from_real(scales ? unit * sqrt(magnitude(widen(scales[i]))) : unit);
}

static void fill_noise(rap_queue *queue, int64_t n, uint64_t seed, const void *scales,
                       const void *mask, void *x)
{
    RAP_FOR_EACH(queue, i, n,
                 ((rap_value *)x)[i] =
                     noise(seed << 56, (const rap_value *)scales, (const rap_value *)mask, i));
}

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
    .advance = advance,
    .fill_noise = fill_noise,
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

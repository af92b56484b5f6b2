/* Aggressive interpolation, for coarse points that are far apart. In each of two passes, a point
 * without a coarse point takes that of its strongest neighbour among those that have one. This
 * gives a matrix T of ones, which one damped Jacobi sweep improves. With S the strength graph and
 * d_i the sum of row i's diagonal and weak entries,
 *
 *   P_i = (1 - w) T_i - (w / d_i) (S T)_i   for a fine point i,
 *
 * truncated. A coarse point keeps its row of the identity. */
#ifndef RAP_AMG_CLASSICAL_KERNELS_AGGRESSIVE_H
#define RAP_AMG_CLASSICAL_KERNELS_AGGRESSIVE_H

#include "amg/classical/kernels.h"
#include "amg/classical/kernels/truncation.h"

/* 1 - w. The best damping rises with a row's links, from 2/3 along a line to about 0.9 on a
 * 27-point stencil; this is a fit to that. */
RAP_FN double kept_fraction(rap_offset links)
{
    return 1 / sqrt(5 * (double)links);
}

static void label_coarse_points(rap_queue *queue, int64_t n, const void *coarse, int64_t first,
                                int64_t *labels)
{
    const rap_offset *numbers = (const rap_offset *)coarse;
    RAP_FOR_EACH(queue, i, n,
                 labels[i] = is_coarse(numbers, i) ? first + numbers[i] - numbers[0] : -1);
}

/* Of equal ties the first counts, so the subgroup's size does not matter. */
RAP_FN void pass_label_to(csr graph, const int64_t *labels, int64_t *next, int64_t i, subgroup sg)
{
    const rap_offset end = labels[i] < 0 ? graph.offsets[i + 1] : 0;
    int64_t closest = end;
    double strongest = 0;
    for (int64_t k = graph.offsets[i] + sg.lane; k < end; k += sg.size) {
        const double tie =
            (double)(labels[graph.columns[k]] >= 0) * magnitude(widen(graph.values[k]));
        closest += (int64_t)(tie > strongest) * (k - closest);
        strongest = tie > strongest ? tie : strongest;
    }
    closest = strongest == subgroup_max(sg, strongest) ? closest : end;
    closest = -(int64_t)subgroup_max(sg, -(double)closest);
    if (sg.lane == 0)
        next[i] = labels[closest < end ? graph.columns[closest] : i];
}

static void pass_labels_on(rap_queue *queue, rap_local_csr graph, const int64_t *labels,
                           int64_t *next)
{
    RAP_FOR_EACH_ROW(queue, graph, i, sg, pass_label_to(typed(graph), labels, next, i, sg));
}

/* Of the row of S T. It comes from S, since the product's entries are in no fixed order. */
RAP_FN rap_value sum_of_labelled(csr graph, const rap_index *labels, int64_t point)
{
    rap_value sum = 0;
    const rap_offset end = graph.offsets[point + 1];
    for (rap_offset k = graph.offsets[point]; k < end; k++)
        sum += (rap_value)(labels[graph.columns[k]] >= 0) * graph.values[k];
    return sum;
}

/* A fine point has its label from a neighbour, so the row of S T has that column. */
RAP_FN void fill_aggressive_row(rap_aggressive_job job, csr p, int64_t i)
{
    const int64_t point = job.strength.graph.skipped_before + i;
    const rap_index *labels = (const rap_index *)job.labels;
    if (is_coarse(job.coarse, point)) {
        p.columns[p.offsets[i]] = labels[point];
        p.values[p.offsets[i]] = 1;
        return;
    }
    const csr full = typed(job.product);
    const rap_value diagonal = ((const rap_value *)job.strength.weak_sums)[point];
    const bool is_smoothed = diagonal != 0 && row_length(full, i) > 0;
    const rap_value kept =
        is_smoothed ? (rap_value)kept_fraction(row_length(typed(job.strength.graph), point)) : 1;
    const rap_value scale = is_smoothed ? (kept - 1) / diagonal : 0;
    for (rap_offset k = full.offsets[i]; k < full.offsets[i + 1]; k++)
        full.values[k] =
            scale * full.values[k] + (rap_value)(full.columns[k] == labels[point]) * kept;
    if (keep_largest(full, p, i))
        scale_row_to(p, i,
                     kept + scale * sum_of_labelled(typed(job.strength.graph), labels, point));
}

static void fill_aggressive(rap_queue *queue, rap_aggressive_job job, rap_local_csr p)
{
    RAP_FOR_EACH(queue, i, p.rows, fill_aggressive_row(job, typed(p), i));
}

#endif

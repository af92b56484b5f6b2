/* Strength for a reduction, in which signs do not count: row i is tied to j if |a_ij| is at least
 * threshold * max_k |a_ik|. The graph has no values. */
#ifndef RAP_AMG_COARSEN_KERNELS_INFLUENCE_H
#define RAP_AMG_COARSEN_KERNELS_INFLUENCE_H

#include "amg/coarsen/kernels.h"
#include "amg/operator/kernels/off_diagonal.h"
#include "backend/kernel.h"

/* Jacobi alone solves a row whose other entries add up to less than this fraction of its diagonal.
 */
#define SOLVED_FRACTION 0.25

/* Sizes above it are ties. It is a little low, so that equal entries tie under any threshold. */
RAP_FN double tie_cutoff(csr a, const rap_offset *positions, double threshold, int64_t i)
{
    const off_diagonal_sizes sizes = sizes_beside_diagonal(a, i, i);
    const bool is_solved = sizes.sum < SOLVED_FRACTION * magnitude(diagonal_of(a, positions, i));
    return is_solved ? sizes.largest : 0.999 * threshold * sizes.largest;
}

RAP_FN rap_offset count_row_ties(csr a, double cutoff, int64_t i)
{
    rap_offset count = 0;
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++)
        count += size_beside_diagonal(a, k, i) > cutoff;
    return count;
}

static void count_ties(rap_queue *queue, rap_local_csr a, const void *positions, double threshold,
                       double *cutoffs, rap_local_csr graph)
{
    RAP_FOR_EACH(queue, i, a.rows,
                 (cutoffs[i] = tie_cutoff(typed(a), (const rap_offset *)positions, threshold, i),
                  typed(graph).offsets[i] = count_row_ties(typed(a), cutoffs[i], i)));
}

RAP_FN void fill_row_ties(csr a, double cutoff, csr graph, int64_t i)
{
    rap_offset k = a.offsets[i];
    for (rap_offset next = graph.offsets[i]; next < graph.offsets[i + 1]; k++) {
        graph.columns[next] = a.columns[k];
        next += size_beside_diagonal(a, k, i) > cutoff;
    }
}

static void fill_ties(rap_queue *queue, rap_local_csr a, const double *cutoffs, rap_local_csr graph)
{
    RAP_FOR_EACH(queue, i, a.rows, fill_row_ties(typed(a), cutoffs[i], typed(graph), i));
}

#endif

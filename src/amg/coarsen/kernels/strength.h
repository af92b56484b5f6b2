/* Classical strength of connection (Ruge and Stueben, 1987). With s the sign of a_ii, row i depends
 * strongly on j if -s a_ij > threshold * max_k(-s a_ik). The graph keeps the values a_ij. */
#ifndef RAP_AMG_COARSEN_KERNELS_STRENGTH_H
#define RAP_AMG_COARSEN_KERNELS_STRENGTH_H

#include "amg/coarsen/kernels.h"
#include "amg/coarsen/kernels/cutoff.h"
#include "backend/kernel.h"

RAP_FN rap_value opposing_sign(csr a, const rap_offset *positions, int64_t i)
{
    return positions[i] >= 0 && a.values[positions[i]] < 0 ? 1 : -1;
}

/* The diagonal has the other sign, so it needs no test of its own here or below. */
RAP_FN rap_offset count_strong_row(csr a, const rap_offset *positions, double threshold,
                                   double max_row_sum, rap_value *cutoffs, rap_value *weak_sums,
                                   int64_t i)
{
    const rap_value sign = opposing_sign(a, positions, i);
    const rap_offset end = a.offsets[i + 1];
    rap_value strongest = 0;
    rap_value sum = 0;
    for (rap_offset k = a.offsets[i]; k < end; k++) {
        strongest = sign * a.values[k] > strongest ? sign * a.values[k] : strongest;
        sum += a.values[k];
    }
    const bool dominant =
        max_row_sum < 1 &&
        magnitude(widen(sum)) > max_row_sum * magnitude(diagonal_of(a, positions, i));
    const rap_value cutoff = dominant ? strongest : (rap_value)threshold * strongest;
    rap_offset count = 0;
    rap_value weak_sum = 0;
    for (rap_offset k = a.offsets[i]; k < end; k++) {
        const int strong = sign * a.values[k] > cutoff;
        count += strong;
        weak_sum += (rap_value)(1 - strong) * a.values[k];
    }
    weak_sums[i] = weak_sum;
    /* A penalised row passes for symmetric without being so, and has no strong entries: its cutoff
     * must keep the mirror images of its column out too. */
    cutoffs[i] = sign * (count > 0 ? cutoff : (rap_value)RAP_REAL_MAX);
    return count;
}

static void count_strong(rap_queue *queue, rap_local_csr a, const void *positions, double threshold,
                         double max_row_sum, rap_strength strength)
{
    RAP_FOR_EACH(queue, i, a.rows,
                 typed(strength.graph).offsets[i] = count_strong_row(
                     typed(a), (const rap_offset *)positions, threshold, max_row_sum,
                     (rap_value *)strength.cutoffs, (rap_value *)strength.weak_sums, i));
}

RAP_FN void fill_strong_row(csr a, rap_value cutoff, csr graph, int64_t i, subgroup sg)
{
    const rap_offset end = a.offsets[i + 1];
    const rap_offset graph_end = graph.offsets[i + 1];
    rap_offset next = graph.offsets[i];
    for (int64_t k = a.offsets[i] + sg.lane; subgroup_goes_on(sg, k < end && next < graph_end);
         k += sg.size) {
        const rap_value value = k < end ? a.values[k] : 0;
        next =
            append_if(sg, is_strong(value, cutoff), graph, next, k < end ? a.columns[k] : 0, value);
    }
}

static void fill_strong(rap_queue *queue, rap_local_csr a, rap_strength strength)
{
    const rap_value *cutoffs = (const rap_value *)strength.cutoffs;
    RAP_FOR_EACH_ROW(queue, a, i, sg,
                     fill_strong_row(typed(a), cutoffs[i], typed(strength.graph), i, sg));
}

#endif

/* The rows' anchoring; see reuse/anchoring.h. */
#ifndef RAP_AMG_KERNELS_ANCHORING_H
#define RAP_AMG_KERNELS_ANCHORING_H

#include "backend/kernel.h"

/* Anchoring is lost where it falls by more than this factor. A time step that is so much longer
 * takes about half as many iterations again. */
#define TOLERATED_FALL 4

/* This share of the anchoring that is left offsets what was lost. Where the constant is far from
 * A's null space, row sums pass through zero by chance, and that must not add up. */
#define OFFSETTING_SHARE 0.01

/* From here on a row in effect fixes its unknown. */
#define FIXED_ANCHORING 0.9

RAP_FN rap_value anchoring_of(double row_sum, double diagonal)
{
    return from_real(row_sum < diagonal ? row_sum / diagonal : 1);
}

static void find_anchoring(rap_queue *queue, rap_view a, const void *positions, void *anchoring)
{
    RAP_FOR_EACH_ROW_SUM(queue, TERM_ENTRY, a, NULL, i, sum,
                         ((rap_value *)anchoring)[i] = anchoring_of(
                             magnitude(widen(sum)),
                             magnitude(diagonal_of(typed(a), (const rap_offset *)positions, i))));
}

/* A row that has become fixed counts too: P still interpolates from it, and beside a penalty that
 * pins whole coarse points. */
RAP_FN double lost_anchoring(double before, double now)
{
    if (now >= FIXED_ANCHORING)
        return before < 1 - FIXED_ANCHORING ? 1 : 0;
    const double lost = before - TOLERATED_FALL * (now + RAP_EPSILON);
    return (lost > 0 ? lost : 0) - OFFSETTING_SHARE * now;
}

static double sum_lost_anchoring(rap_queue *queue, int64_t n, const void *before, const void *now)
{
    double sum;
    RAP_SUM(queue, double, sum, i, n,
            lost_anchoring(real_of(((const rap_value *)before)[i]),
                           real_of(((const rap_value *)now)[i])));
    return sum;
}

#endif

/* Whether rows have been fixed or freed since the levels were built.
 *
 * A row's ratio is |its sum| / |its diagonal|, at most 1. It is 0 inside a diffusion problem, grows
 * with a mass or reaction term, and is 1 in a fixed or a zero row. Coarsening leaves out rows with
 * a high ratio, and P fades towards them. A low ratio adds up from level to level until it does the
 * same. So the sum of what the finest rows have lost tells how many smooth errors the levels miss,
 * on whichever level that happens. */
#ifndef RAP_AMG_REUSE_KERNELS_ROW_SUM_RATIO_H
#define RAP_AMG_REUSE_KERNELS_ROW_SUM_RATIO_H

#include "backend/kernel.h"

/* Ratio counts as lost where it falls by more than this factor. A time step that is so much longer
 * takes about half as many iterations again. */
#define TOLERATED_FALL 4

/* This fraction of the ratio that is left offsets what was lost. Where the constant is far from
 * A's null space, row sums pass through zero by chance, and that must not add up. */
#define OFFSETTING_FRACTION 0.01

/* From here on a row in effect fixes its unknown. */
#define FIXED_RATIO 0.9

RAP_FN double ratio_of(rap_value sum, double diagonal)
{
    const double row_sum = magnitude(widen(sum));
    return row_sum < diagonal ? row_sum / diagonal : 1;
}

/* Two digits are enough, so the record has the upper half of a float. */
RAP_FN uint16_t shortened(double ratios)
{
    const float single = (float)ratios;
    uint32_t bits;
    __builtin_memcpy(&bits, &single, sizeof bits);
    return (uint16_t)(bits >> 16);
}

RAP_FN double lengthened(uint16_t recorded)
{
    const uint32_t bits = (uint32_t)recorded << 16;
    float single;
    __builtin_memcpy(&single, &bits, sizeof single);
    return (double)single;
}

static void sum_rows(rap_queue *queue, rap_local_csr a, void *sums)
{
    RAP_FOR_EACH_ROW_SUM(queue, TERM_ENTRY, a, NULL, i, sum, ((rap_value *)sums)[i] = sum);
}

static void find_ratios(rap_queue *queue, rap_local_csr a, const void *positions, const void *sums,
                        uint16_t *ratios)
{
    RAP_FOR_EACH(queue, i, a.rows,
                 ratios[i] = shortened(
                     ratio_of(((const rap_value *)sums)[i],
                              magnitude(diagonal_of(typed(a), (const rap_offset *)positions, i)))));
}

/* A row that has become fixed counts too: P still interpolates from it, and beside a penalty that
 * pins whole coarse points. */
RAP_FN double lost_ratio(double before, double now)
{
    if (now >= FIXED_RATIO)
        return before < 1 - FIXED_RATIO ? 1 : 0;
    const double lost = before - TOLERATED_FALL * (now + RAP_EPSILON);
    return (lost > 0 ? lost : 0) - OFFSETTING_FRACTION * now;
}

#endif

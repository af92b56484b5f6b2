/* A solid's rigid-body modes are linear in a node's position. So they show which nodes lie midway
 * between others, in whatever basis they are given, and only those may take the others' mean. */
#ifndef RAP_AMG_LOW_ORDER_KERNELS_POSITIONS_H
#define RAP_AMG_LOW_ORDER_KERNELS_POSITIONS_H

#include "amg/low_order/kernels.h"
#include "backend/kernel.h"

/* How far a node may lie from the middle, as a fraction of its distance from the ends. On curved
 * shells and coils of quadratic elements, up to 0.1 did no more harm than straight elements' own
 * stiffness in bending. */
#define MOST_OFFSET 0.05

RAP_FN bool is_mean_of(rap_vertex_job in, int64_t point, const rap_index *others, int count)
{
    const rap_value *modes = (const rap_value *)in.modes.values;
    const int64_t width = in.point_rows * in.modes.count;
    double offset = 0;
    double distance = 0;
    for (int64_t k = 0; k < width; k++) {
        const double own = modes[point * width + k];
        double sum = 0;
        for (int n = 0; n < count; n++) {
            const double step = (double)modes[others[n] * width + k] - own;
            sum += step;
            distance += step * step;
        }
        offset += sum * sum;
    }
    return offset < MOST_OFFSET * MOST_OFFSET * count * distance;
}

RAP_FN bool is_between_any_two(rap_vertex_job in, int64_t point, const rap_index *others, int count)
{
    for (int first = 0; first < count; first++) {
        for (int second = count - 1; second > first; second--) {
            const rap_index pair[2] = {others[first], others[second]};
            if (is_mean_of(in, point, pair, 2))
                return true;
        }
    }
    return false;
}

/* Moves `wanted` of the candidates to the front, if the point is their mean. */
RAP_FN bool choose_some(rap_vertex_job in, int64_t point, rap_index *candidates, int count,
                        int wanted)
{
    for (unsigned set = 1; set < 1U << count; set++) {
        rap_index chosen[RAP_MOST_PARENTS];
        int size = 0;
        for (int n = 0; n < count; n++)
            if (set >> n & 1)
                chosen[size++] = candidates[n];
        if (size != wanted || !is_mean_of(in, point, chosen, size))
            continue;
        for (int n = 0; n < size; n++)
            candidates[n] = chosen[n];
        return true;
    }
    return false;
}

/* On a boundary, a face or an edge lies in the rows of more vertices than its own four or two.
 * Returns how many of the candidates are parents. */
RAP_FN uint8_t choose_parents(rap_vertex_job in, int64_t point, rap_index *candidates,
                              uint8_t count)
{
    if (is_mean_of(in, point, candidates, count))
        return count;
    for (uint8_t wanted = 4; wanted >= 2; wanted /= 2)
        if (wanted < count && choose_some(in, point, candidates, count, wanted))
            return wanted;
    return 0;
}

#endif

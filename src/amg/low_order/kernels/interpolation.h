/* A fine point takes the mean of its parents, which is linear interpolation for quadratic elements.
 *
 * That serves where the error that smoothing leaves is smooth in every direction. In stretched
 * elements it is not, nor in a hierarchical basis. So points stay coarse around one where the mean
 * of its parents misses a smoothed test vector, and the next level coarsens them by their values.
 */
#ifndef RAP_AMG_LOW_ORDER_KERNELS_INTERPOLATION_H
#define RAP_AMG_LOW_ORDER_KERNELS_INTERPOLATION_H

#include "amg/coarsen/kernels/numbering.h"
#include "amg/low_order/kernels/vertices.h"

/* The diagonal's least fraction of the sizes in a row that fixes its unknown. */
#define LEAST_FIXING_DIAGONAL 0.99999

/* Such a row takes no correction, since an error in it may be too small in energy to be seen. */
RAP_FN bool is_fixed(rap_vertex_job in, int64_t point)
{
    const double inverse = widen(((const rap_value *)in.diagonal.inverse)[point]);
    const double diagonal =
        diagonal_of(typed(in.a), (const rap_offset *)in.diagonal.positions, point);
    return inverse == 0 || diagonal * inverse > LEAST_FIXING_DIAGONAL;
}

/* From here on, a fixed row has no parents. */
RAP_FN rap_value start_point(rap_vertex_job in, int64_t i)
{
    const int64_t point = in.a.skipped_before + i;
    if (!is_fixed(in, point))
        return in.roles[point] != BETWEEN_VERTICES;
    in.parent_counts[i] = 0;
    return 0;
}

static void start_test_vector(rap_queue *queue, rap_vertex_job in, void *x)
{
    RAP_FOR_EACH(queue, i, unskipped_rows(in.a), ((rap_value *)x)[i] = start_point(in, i));
}

RAP_FN rap_value miss_at(rap_vertex_job in, const rap_value *x, int64_t i)
{
    const int count = in.parent_counts[i];
    rap_value sum = 0;
    for (int k = 0; k < count; k++)
        sum += x[parents_of(in, i)[k]];
    return count > 0 ? x[in.a.skipped_before + i] - sum / (rap_value)count : 0;
}

static void find_misses(rap_queue *queue, rap_vertex_job in, const void *x, void *misses)
{
    RAP_FOR_EACH(queue, i, unskipped_rows(in.a),
                 ((rap_value *)misses)[i] = miss_at(in, (const rap_value *)x, i));
}

/* Whole elements are kept, since a slow mode needs all of its points. */
RAP_FN void mark_point(rap_vertex_job in, const rap_value *misses, double largest_miss,
                       rap_offset *marks, int64_t point, subgroup sg)
{
    const csr a = typed(in.a);
    rap_offset beside = 0;
    for (int64_t k = a.offsets[point] + sg.lane; k < a.offsets[point + 1]; k += sg.size)
        beside += magnitude(widen(misses[a.columns[k]])) > largest_miss;
    beside = subgroup_count(sg, beside);
    if (sg.lane == 0 && !is_skipped(in.a, point))
        marks[point] =
            in.parent_counts[point - in.a.skipped_before] > 0 ? beside > 0 : !is_fixed(in, point);
}

static void mark_coarse(rap_queue *queue, rap_vertex_job in, const void *misses,
                        double largest_miss, void *marks)
{
    RAP_FOR_EACH_ROW(
        queue, with_half_subgroups(in.a), point, sg,
        mark_point(in, (const rap_value *)misses, largest_miss, (rap_offset *)marks, point, sg));
}

/* A parent that is fixed is not coarse. It counts in the mean, as a zero. */
RAP_FN rap_offset length_in_p(rap_vertex_job in, const void *numbers, int64_t i)
{
    rap_offset length = 0;
    if (is_coarse(numbers, in.a.skipped_before + i))
        return 1;
    for (int k = 0; k < in.parent_counts[i]; k++)
        length += is_coarse(numbers, parents_of(in, i)[k]);
    return length;
}

static void count_p(rap_queue *queue, rap_vertex_job in, const void *numbers, rap_local_csr p)
{
    RAP_FOR_EACH(queue, i, p.rows, typed(p).offsets[i] = length_in_p(in, numbers, i));
}

RAP_FN void fill_row_of_p(rap_vertex_job in, const rap_offset *numbers, csr p, int64_t i)
{
    const int64_t point = in.a.skipped_before + i;
    const int count = in.parent_counts[i];
    rap_offset next = p.offsets[i];
    if (is_coarse(numbers, point)) {
        p.columns[next] = (rap_index)numbers[point];
        p.values[next] = 1;
        return;
    }
    for (int k = 0; k < count; k++) {
        const rap_index parent = parents_of(in, i)[k];
        if (!is_coarse(numbers, parent))
            continue;
        p.columns[next] = (rap_index)numbers[parent];
        p.values[next++] = 1 / (rap_value)count;
    }
}

static void fill_p(rap_queue *queue, rap_vertex_job in, const void *numbers, rap_local_csr p)
{
    RAP_FOR_EACH(queue, i, p.rows, fill_row_of_p(in, (const rap_offset *)numbers, typed(p), i));
}

#endif

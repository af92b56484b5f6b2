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

static void start_test_vector(rap_queue *queue, rap_vertex_job in, void *x)
{
    RAP_FOR_EACH(queue, i, in.own.rows,
                 ((rap_value *)x)[i] = (rap_value)(in.roles[in.lower + i] != BETWEEN_VERTICES &&
                                                   !is_fixed(in, in.lower + i)));
}

/* By how much the mean of its parents misses x at the point; 0 if it has none. */
RAP_FN double miss_at(rap_vertex_job in, const rap_value *x, int64_t i)
{
    const csr own = typed(in.own);
    double sum = 0;
    int parents = 0;
    for (rap_offset k = own.offsets[i]; k < own.offsets[i + 1]; k++)
        if (in.is_parent[k]) {
            sum += widen(x[own.columns[k]]);
            parents++;
        }
    return parents > 0 && !is_fixed(in, in.lower + i) ? widen(x[in.lower + i]) - sum / parents : 0;
}

static void find_misses(rap_queue *queue, rap_vertex_job in, const void *x, void *misses)
{
    RAP_FOR_EACH(queue, i, in.own.rows,
                 ((rap_value *)misses)[i] = (rap_value)miss_at(in, (const rap_value *)x, i));
}

/* Whole elements are kept, since a slow mode needs all of its points. */
RAP_FN bool stays_coarse(rap_vertex_job in, const rap_value *misses, double largest_miss, int64_t i)
{
    const csr own = typed(in.own);
    bool has_parent = false;
    bool is_beside_miss = false;
    for (rap_offset k = own.offsets[i]; k < own.offsets[i + 1]; k++) {
        has_parent |= in.is_parent[k] != 0;
        is_beside_miss |= magnitude(widen(misses[own.columns[k]])) > largest_miss;
    }
    return (!has_parent || is_beside_miss) && !is_fixed(in, in.lower + i);
}

static void mark_coarse(rap_queue *queue, rap_vertex_job in, const void *misses,
                        double largest_miss, void *marks)
{
    RAP_FOR_EACH(queue, i, in.own.rows,
                 ((rap_offset *)marks)[in.lower + i] =
                     stays_coarse(in, (const rap_value *)misses, largest_miss, i));
}

/* A parent that is fixed is not coarse. It counts in the mean, as a zero. */
RAP_FN rap_offset length_in_p(rap_vertex_job in, const void *numbers, int64_t i)
{
    const csr own = typed(in.own);
    rap_offset length = 0;
    if (is_coarse(numbers, in.lower + i) || is_fixed(in, in.lower + i))
        return is_coarse(numbers, in.lower + i);
    for (rap_offset k = own.offsets[i]; k < own.offsets[i + 1]; k++)
        length += in.is_parent[k] && is_coarse(numbers, own.columns[k]);
    return length;
}

static void count_p(rap_queue *queue, rap_vertex_job in, const void *numbers, rap_local_csr p)
{
    RAP_FOR_EACH(queue, i, p.rows, typed(p).offsets[i] = length_in_p(in, numbers, i));
}

RAP_FN void fill_row_of_p(rap_vertex_job in, const rap_offset *numbers, csr p, int64_t i)
{
    const csr own = typed(in.own);
    rap_offset next = p.offsets[i];
    int parents = 0;
    if (is_coarse(numbers, in.lower + i)) {
        p.columns[next] = (rap_index)numbers[in.lower + i];
        p.values[next] = 1;
        return;
    }
    for (rap_offset k = own.offsets[i]; row_length(p, i) > 0 && k < own.offsets[i + 1]; k++) {
        parents += in.is_parent[k];
        if (in.is_parent[k] && is_coarse(numbers, own.columns[k]))
            p.columns[next++] = (rap_index)numbers[own.columns[k]];
    }
    for (rap_offset k = p.offsets[i]; k < next; k++)
        p.values[k] = 1 / (rap_value)parents;
}

static void fill_p(rap_queue *queue, rap_vertex_job in, const void *numbers, rap_local_csr p)
{
    RAP_FOR_EACH(queue, i, p.rows, fill_row_of_p(in, (const rap_offset *)numbers, typed(p), i));
}

#endif

/* A fine point takes the mean of its parents, which is linear interpolation for quadratic elements.
 * Each row of a node takes that of the same row of theirs.
 *
 * That serves where the error that smoothing leaves is smooth in every direction. In stretched
 * elements it is not, nor in a hierarchical basis. So points stay coarse around one where the mean
 * of its parents misses a smoothed test vector, and the next level coarsens them by their values.
 *
 * A solid is tested on the traces of its blocks, which are the Laplacian on the same mesh if it is
 * isotropic. Its own matrix would fail the test for a high Poisson's ratio too. But that slows
 * aggregation as much as it slows the linear space. */
#ifndef RAP_AMG_LOW_ORDER_KERNELS_INTERPOLATION_H
#define RAP_AMG_LOW_ORDER_KERNELS_INTERPOLATION_H

#include "amg/coarsen/kernels/numbering.h"
#include "amg/low_order/kernels/vertices.h"

/* The diagonal's least fraction of the sizes in a row that fixes its unknown. */
#define LEAST_FIXING_DIAGONAL 0.99999

/* Such a row takes no correction, since an error in it may be too small in energy to be seen. */
RAP_FN bool fixes_its_unknown(csr a, rap_diagonal diagonal, int64_t row)
{
    const double inverse = widen(((const rap_value *)diagonal.inverse)[row]);
    const double entry = diagonal_of(a, (const rap_offset *)diagonal.positions, row);
    return inverse == 0 || entry * inverse > LEAST_FIXING_DIAGONAL;
}

static void find_fixed_rows(rap_queue *queue, rap_local_csr square, rap_diagonal diagonal,
                            uint8_t *is_fixed)
{
    const int64_t first = square.skipped_before;
    RAP_FOR_EACH(queue, i, unskipped_rows(square),
                 is_fixed[first + i] = fixes_its_unknown(typed(square), diagonal, first + i));
}

/* An own row's local index. */
RAP_FN int64_t local_row(rap_vertex_job in, int64_t row)
{
    return in.a.skipped_before * in.point_rows + row;
}

RAP_FN bool is_free(rap_vertex_job in, int64_t point)
{
    for (int n = 0; n < in.point_rows; n++)
        if (!in.is_fixed[point * in.point_rows + n])
            return true;
    return false;
}

/* Fixed rows and their columns take no part. Returns the inverse of the node's l1 diagonal. */
RAP_FN rap_value find_row_of_traces(rap_vertex_job in, csr square, int64_t point)
{
    const csr a = typed(in.a);
    const int size = in.point_rows;
    double sizes = 0;
    double diagonal = 0;
    for (rap_offset k = a.offsets[point]; k < a.offsets[point + 1]; k++) {
        const int64_t other = a.columns[k];
        rap_value trace = 0;
        for (int n = 0; n < size; n++)
            if (!in.is_fixed[point * size + n] && !in.is_fixed[other * size + n])
                trace += square.values[square.offsets[point * size + n] +
                                       (k - a.offsets[point]) * size + n];
        a.values[k] = trace;
        sizes += magnitude(widen(trace));
        diagonal = other == point ? widen(trace) : diagonal;
    }
    return diagonal == 0 ? 0 : narrow(inverse_with_phase(diagonal, sizes));
}

static void find_traces(rap_queue *queue, rap_vertex_job in, rap_local_csr square, void *l1_inverse)
{
    RAP_FOR_EACH(queue, i, unskipped_rows(in.a),
                 ((rap_value *)l1_inverse)[i] =
                     find_row_of_traces(in, typed(square), in.a.skipped_before + i));
}

/* From here on, a point with only fixed rows has no parents. */
RAP_FN rap_value start_point(rap_vertex_job in, int64_t i)
{
    const int64_t point = in.a.skipped_before + i;
    if (is_free(in, point))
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
            in.parent_counts[point - in.a.skipped_before] > 0 ? beside > 0 : is_free(in, point);
}

static void mark_coarse(rap_queue *queue, rap_vertex_job in, const void *misses,
                        double largest_miss, void *marks)
{
    RAP_FOR_EACH_ROW(
        queue, with_half_subgroups(in.a), point, sg,
        mark_point(in, (const rap_value *)misses, largest_miss, (rap_offset *)marks, point, sg));
}

/* The coarse points that an own point interpolates from, which may be itself. */
typedef struct sources {
    rap_index points[RAP_MOST_PARENTS];
    int count;
    rap_value weight;
} sources;

/* A parent that is fixed is not coarse. It counts in the mean, as a zero. */
RAP_FN sources sources_of(rap_vertex_job in, const void *numbers, int64_t i)
{
    sources found = {{(rap_index)(in.a.skipped_before + i)}, 1, 1};
    if (is_coarse(numbers, found.points[0]))
        return found;
    found.count = 0;
    for (int k = 0; k < in.parent_counts[i]; k++)
        if (is_coarse(numbers, parents_of(in, i)[k]))
            found.points[found.count++] = parents_of(in, i)[k];
    if (found.count > 0)
        found.weight = 1 / (rap_value)in.parent_counts[i];
    return found;
}

static void count_p(rap_queue *queue, rap_vertex_job in, const void *numbers, rap_local_csr p)
{
    RAP_FOR_EACH(queue, i, p.rows, typed(p).offsets[i] = sources_of(in, numbers, i).count);
}

RAP_FN void fill_row_of_p(rap_vertex_job in, const rap_offset *numbers, csr p, int64_t i)
{
    const sources from = sources_of(in, numbers, i);
    for (int k = 0; k < from.count; k++)
        p.columns[p.offsets[i] + k] = (rap_index)numbers[from.points[k]];
}

static void fill_p(rap_queue *queue, rap_vertex_job in, const void *numbers, rap_local_csr p)
{
    RAP_FOR_EACH(queue, i, p.rows, fill_row_of_p(in, (const rap_offset *)numbers, typed(p), i));
}

/* A coarse node's fixed row gets a column of zeros, and so is left alone on the next level. */
RAP_FN void weigh_point(rap_vertex_job in, const void *numbers, csr p, int64_t i)
{
    const sources from = sources_of(in, numbers, i);
    const int size = in.point_rows;
    rap_value *next = p.values + p.offsets[i * size];
    for (int n = 0; n < size; n++) {
        for (int k = 0; k < from.count; k++) {
            const bool is_tied = !in.is_fixed[local_row(in, i * size + n)] &&
                                 !in.is_fixed[(int64_t)from.points[k] * size + n];
            for (int column = 0; column < size; column++)
                *next++ = is_tied && column == n ? from.weight : 0;
        }
    }
}

static void weigh_p(rap_queue *queue, rap_vertex_job in, const void *numbers, rap_local_csr p)
{
    RAP_FOR_EACH(queue, i, unskipped_rows(in.a), weigh_point(in, numbers, typed(p), i));
}

RAP_FN void inject_row(rap_vertex_job in, const rap_offset *numbers, rap_value *coarse, int64_t row)
{
    const int64_t point = row / in.point_rows;
    const int64_t count = in.modes.count;
    const int64_t number = numbers[point] - numbers[in.a.skipped_before];
    for (int64_t mode = 0; is_coarse(numbers, point) && mode < count; mode++)
        coarse[(number * in.point_rows + row % in.point_rows) * count + mode] =
            in.is_fixed[row] ? 0 : ((const rap_value *)in.modes.values)[row * count + mode];
}

static void inject_modes(rap_queue *queue, rap_vertex_job in, const void *numbers, void *coarse)
{
    RAP_FOR_EACH(
        queue, row, unskipped_rows(in.a) * in.point_rows,
        inject_row(in, (const rap_offset *)numbers, (rap_value *)coarse, local_row(in, row)));
}

#endif

/* Finds a mesh's vertices among the rows of its matrix.
 *
 * A row's columns are the nodes of all elements at its node. An edge, a face or a cell lies only in
 * elements that its vertices lie in too. So a row is no vertex if a longer neighbour contains it:
 * has all of its columns. The vertices that contain it are its parents.
 *
 * Two vertices with the same columns are twins: most likely two unknowns at one place, which must
 * not be mixed. A row that one of them contains gets no parents. */
#ifndef RAP_AMG_LOW_ORDER_KERNELS_VERTICES_H
#define RAP_AMG_LOW_ORDER_KERNELS_VERTICES_H

#include "amg/low_order/kernels.h"
#include "backend/kernel.h"

enum { BETWEEN_VERTICES, VERTEX, TWIN };

/* These keep the work proportional to the entries, also beside hubs and dense rows. A vertex of Q4
 * hexahedra has 729 entries, and one of P2 tetrahedra seldom 10 times those of its edges. */
enum { LONGEST_VERTEX_ROW = 1024, MOST_TIMES_LONGER = 16 };

/* Whether row `outer` has all columns of row `inner`, which is not empty. */
RAP_FN bool contains(csr rows, int64_t outer, int64_t inner)
{
    const rap_offset end = rows.offsets[inner + 1];
    const rap_offset outer_end = rows.offsets[outer + 1];
    rap_offset k = rows.offsets[inner];
    rap_offset at = rows.offsets[outer];
    if (outer_end - at > min64(LONGEST_VERTEX_ROW, (int64_t)MOST_TIMES_LONGER * (end - k)) ||
        rows.columns[outer_end - 1] < rows.columns[end - 1])
        return false;
    for (; k < end && rows.columns[at] <= rows.columns[k]; at++)
        k += rows.columns[at] == rows.columns[k];
    return k == end;
}

RAP_FN int role_of(rap_vertex_job in, int64_t i)
{
    const csr own = typed(in.own);
    const csr all = typed(in.all);
    const int64_t point = in.lower + i;
    int role = VERTEX;
    for (rap_offset k = own.offsets[i]; k < own.offsets[i + 1]; k++) {
        const rap_index j = own.columns[k];
        const rap_offset excess = row_length(all, j) - row_length(own, i);
        if (excess > 0 && contains(all, j, point))
            return BETWEEN_VERTICES;
        if (excess == 0 && role == VERTEX && j != point && contains(all, j, point))
            role = TWIN;
    }
    return role;
}

/* Its place in the stride is hashed, or a regular grid could give rows of one sort only. */
RAP_FN bool is_sample_a_vertex(rap_vertex_job in, int64_t first, int64_t stride, int64_t sample)
{
    const int64_t i =
        sample * stride + (int64_t)(scramble((uint64_t)sample) % (uint64_t)stride) - first;
    return i >= 0 && i < in.own.rows && role_of(in, i) == VERTEX;
}

static int64_t count_vertices(rap_queue *queue, rap_vertex_job in, int64_t first, int64_t stride)
{
    int64_t count = 0;
    RAP_SUM(queue, int64_t, count, k, in.own.rows / stride + 2,
            (int64_t)is_sample_a_vertex(in, first, stride, first / stride + k));
    return count;
}

static void find_roles(rap_queue *queue, rap_vertex_job in)
{
    RAP_FOR_EACH(queue, i, in.own.rows, in.roles[in.lower + i] = (uint8_t)role_of(in, i));
}

RAP_FN void find_parents_of(rap_vertex_job in, int64_t i)
{
    const csr own = typed(in.own);
    const csr all = typed(in.all);
    bool is_in_twin = false;
    if (in.roles[in.lower + i] != BETWEEN_VERTICES)
        return;
    for (rap_offset k = own.offsets[i]; k < own.offsets[i + 1]; k++) {
        const rap_index j = own.columns[k];
        if (in.roles[j] != BETWEEN_VERTICES && row_length(all, j) > row_length(own, i) &&
            contains(all, j, in.lower + i)) {
            in.is_parent[k] = 1;
            is_in_twin |= in.roles[j] == TWIN;
        }
    }
    for (rap_offset k = own.offsets[i]; is_in_twin && k < own.offsets[i + 1]; k++)
        in.is_parent[k] = 0;
}

static void find_parents(rap_queue *queue, rap_vertex_job in)
{
    RAP_FOR_EACH(queue, i, in.own.rows, find_parents_of(in, i));
}

#endif

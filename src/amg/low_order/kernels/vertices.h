/* Finds a mesh's vertices among the rows of its matrix.
 *
 * A row's columns are the nodes of all elements at its node. An edge, a face or a cell lies only in
 * elements that its vertices lie in too. So a row is no vertex if a longer neighbour contains it:
 * has all of its columns. The vertices that contain it are its parents.
 *
 * Rows are compared by their signatures, so that the work is proportional to the entries. That can
 * give a row a parent too many, which makes P a little worse there. On quadratic tetrahedra the
 * chance is under 1% for the nearest vertex that is no parent.
 *
 * Two vertices with the same columns are twins: most likely two unknowns at one place, which must
 * not be mixed. A row that one of them contains gets no parents.
 *
 * A solid has a row here for each node, and its modes settle what the pattern leaves open. A node
 * is a vertex unless it lies midway between two that contain it, so a boundary keeps its vertices.
 */
#ifndef RAP_AMG_LOW_ORDER_KERNELS_VERTICES_H
#define RAP_AMG_LOW_ORDER_KERNELS_VERTICES_H

#include "amg/low_order/kernels/positions.h"

enum { BETWEEN_VERTICES, VERTEX, TWIN };

/* The loop over words keeps them in registers. */
RAP_FN rap_row_signature signature_of(csr a, const uint8_t *bits, int64_t point)
{
    rap_row_signature signature = {{0}};
    for (rap_offset k = a.offsets[point]; k < a.offsets[point + 1]; k++) {
        const int bit = bits[a.columns[k]];
        for (int word = 0; word < RAP_SIGNATURE_WORDS; word++)
            signature.words[word] |= (uint64_t)(bit / 64 == word) << bit % 64;
    }
    return signature;
}

RAP_FN bool contains(rap_row_signature outer, rap_row_signature inner)
{
    uint64_t missing = 0;
    for (int word = 0; word < RAP_SIGNATURE_WORDS; word++)
        missing |= inner.words[word] & ~outer.words[word];
    return missing == 0;
}

/* A row of UINT8_MAX entries or more would seem to contain any other. */
RAP_FN bool may_contain(int64_t outer_length, int64_t inner_length)
{
    return outer_length >= inner_length && outer_length < UINT8_MAX;
}

enum { SAMPLED_COLUMNS = 16 };

/* A sample has no signatures. Most rows fail at their first column, and of a long one only some
 * columns are tried. */
RAP_FN bool has_columns_of(rap_local_csr square, int64_t outer, int64_t inner)
{
    const csr a = typed(square);
    const int64_t stride = 1 + row_length(a, inner) / (2 * SAMPLED_COLUMNS);
    for (int64_t k = a.offsets[inner]; k < a.offsets[inner + 1]; k += stride)
        if (find_entry(a, square.sorted, outer, a.columns[k]) < 0)
            return false;
    return true;
}

/* Its place in the stride is hashed, or a regular grid could give rows of one sort only. */
RAP_FN bool is_sample_a_vertex(rap_local_csr square, int64_t stride, int64_t sample)
{
    const csr a = typed(square);
    const int64_t point = square.skipped_before + sample * stride +
                          (int64_t)(scramble((uint64_t)sample) % (uint64_t)stride);
    for (rap_offset k = a.offsets[point]; k < a.offsets[point + 1]; k++) {
        const rap_index j = a.columns[k];
        if (is_skipped(square, j) || (may_contain(row_length(a, j), row_length(a, point) + 1) &&
                                      has_columns_of(square, j, point)))
            return false;
    }
    return true;
}

static int64_t count_vertices(rap_queue *queue, rap_local_csr a, int64_t stride)
{
    int64_t count = 0;
    RAP_SUM(queue, int64_t, count, k, unskipped_rows(a) / stride,
            (int64_t)is_sample_a_vertex(a, stride, k));
    return count;
}

RAP_FN void describe_row(rap_vertex_job in, int64_t point, int64_t global_row)
{
    in.bits[point] = (uint8_t)scramble((uint64_t)global_row);
    in.lengths[point] = (uint8_t)min64(UINT8_MAX, row_length(typed(in.a), point));
}

static void find_bits_and_lengths(rap_queue *queue, rap_vertex_job in, int64_t first_row)
{
    RAP_FOR_EACH(queue, i, unskipped_rows(in.a),
                 describe_row(in, in.a.skipped_before + i, first_row + i));
}

static void find_signatures(rap_queue *queue, rap_vertex_job in, rap_row_signature *signatures)
{
    RAP_FOR_EACH(queue, i, unskipped_rows(in.a),
                 signatures[i] = signature_of(typed(in.a), in.bits, in.a.skipped_before + i));
}

RAP_FN uint8_t role_of(rap_vertex_job in, int64_t point)
{
    const csr a = typed(in.a);
    const rap_row_signature own = in.signatures[point];
    uint8_t role = VERTEX;
    for (rap_offset k = a.offsets[point]; k < a.offsets[point + 1]; k++) {
        const rap_index j = a.columns[k];
        if (!contains(in.signatures[j], own) || j == point ||
            !may_contain(in.lengths[j], in.lengths[point]))
            continue;
        if (in.lengths[j] > in.lengths[point])
            return BETWEEN_VERTICES;
        role = TWIN;
    }
    return role;
}

/* The centre of a triquadratic hexahedron lies in the rows of its other nodes. */
enum { MOST_CONTAINERS = 26 };

RAP_FN uint8_t role_of_node(rap_vertex_job in, int64_t point)
{
    const csr a = typed(in.a);
    const rap_row_signature own = in.signatures[point];
    rap_index containers[MOST_CONTAINERS];
    int count = 0;
    for (rap_offset k = a.offsets[point]; k < a.offsets[point + 1] && count < MOST_CONTAINERS;
         k++) {
        const rap_index j = a.columns[k];
        if (j != point && may_contain(in.lengths[j], in.lengths[point]) &&
            contains(in.signatures[j], own))
            containers[count++] = j;
    }
    return is_between_any_two(in, point, containers, count) ? BETWEEN_VERTICES : VERTEX;
}

RAP_FN int64_t set_role(rap_vertex_job in, int64_t point)
{
    in.roles[point] = in.modes.values ? role_of_node(in, point) : role_of(in, point);
    return in.roles[point] == VERTEX;
}

static int64_t find_roles(rap_queue *queue, rap_vertex_job in)
{
    int64_t vertices = 0;
    RAP_SUM(queue, int64_t, vertices, i, unskipped_rows(in.a),
            set_role(in, in.a.skipped_before + i));
    return vertices;
}

RAP_FN rap_index *parents_of(rap_vertex_job in, int64_t i)
{
    return (rap_index *)in.parents + i * RAP_MOST_PARENTS;
}

RAP_FN void insert_in_order(rap_index *list, int count, rap_index item)
{
    for (; count > 0 && list[count - 1] > item; count--)
        list[count] = list[count - 1];
    list[count] = item;
}

/* Returns their number. */
RAP_FN uint8_t list_parents(rap_vertex_job in, int64_t i)
{
    const csr a = typed(in.a);
    const int64_t point = in.a.skipped_before + i;
    const rap_row_signature own = in.signatures[point];
    const int least_length = in.lengths[point] + !in.modes.values;
    uint8_t count = 0;
    if (in.roles[point] != BETWEEN_VERTICES)
        return 0;
    for (rap_offset k = a.offsets[point]; k < a.offsets[point + 1]; k++) {
        const rap_index j = a.columns[k];
        if (in.roles[j] == BETWEEN_VERTICES || !may_contain(in.lengths[j], least_length) ||
            !contains(in.signatures[j], own))
            continue;
        if (in.roles[j] == TWIN || count == RAP_MOST_PARENTS)
            return 0;
        insert_in_order(parents_of(in, i), count++, j);
    }
    return in.modes.values ? choose_parents(in, point, parents_of(in, i), count) : count;
}

static void find_parents(rap_queue *queue, rap_vertex_job in)
{
    RAP_FOR_EACH(queue, i, unskipped_rows(in.a), in.parent_counts[i] = list_parents(in, i));
}

#endif

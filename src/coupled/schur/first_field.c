#include "coupled/schur/first_field.h"

#include "coupled/schur/second_field.h"
#include "parallel/nodes.h"

enum { LARGEST_FOUND_NODE = 3 };

/* Whether the row refers to all unknowns of each node that it refers to. The hashes of its nodes
 * then have the same sum for each unknown, in whatever order they come. */
static bool has_whole_nodes(const rap_dist_matrix *k, rap_host_array columns, int64_t begin,
                            int64_t end, int size)
{
    uint64_t sums[LARGEST_FOUND_NODE] = {0};
    for (int64_t at = begin; at < end; at++) {
        const int64_t column = rap_global_index(&k->columns, rap_at(columns, at));
        const int64_t node = column / size;
        sums[column % size] += rap_fold(0, (double)node);
    }
    return end - begin <= 1 || (sums[0] == sums[1] && sums[0] == sums[size - 1]);
}

/* The 3 or 2 consecutive unknowns of a vector field, if K's pattern has whole blocks of them, as an
 * assembly by elements leaves it; else 1. A node may lie on two ranks. */
static rap_status find_node_size(rap_arena *scratch, const rap_dist_matrix *k, int *size)
{
    const rap_host_array offsets = rap_host_offsets(scratch, k->csr);
    const rap_host_array columns = rap_host_columns(scratch, k->csr);
    RAP_TRY(rap_check_device(scratch->ctx, scratch->status));
    const bool is_diagonal = !rap_has_longer_rows(scratch->ctx, k->csr, 1);
    for (*size = is_diagonal ? 1 : LARGEST_FOUND_NODE; *size > 1; --*size) {
        bool fits = k->rows.total % *size == 0;
        for (int64_t i = 0; fits && i < k->rows.count; i++)
            fits = has_whole_nodes(k, columns, rap_at(offsets, i), rap_at(offsets, i + 1), *size);
        if (!rap_on_any_rank(scratch->ctx, !fits))
            break;
    }
    return RAP_SUCCESS;
}

static bool are_all_equal(rap_context *ctx, const int32_t *kinds, int64_t count)
{
    uint64_t greatest = 0;
    uint64_t least = UINT32_MAX;
    for (int64_t i = 0; i < count; i++) {
        greatest = (uint32_t)kinds[i] > greatest ? (uint32_t)kinds[i] : greatest;
        least = (uint32_t)kinds[i] < least ? (uint32_t)kinds[i] : least;
    }
    const rap_reduction all = rap_reduce(ctx, (rap_reduction){.maxima = {greatest, ~least}});
    return all.maxima[0] == ~all.maxima[1];
}

/* Leaves NULL for a scalar field. */
static rap_status find_kinds(rap_arena *scratch, const rap_coupled_system *system,
                             const rap_dist_matrix *k, const uint8_t *marks, const int32_t **found)
{
    int32_t *kinds = rap_allocate_host(scratch, k->rows.count, sizeof *kinds);
    RAP_TRY(scratch->status);
    for (int64_t i = 0, count = 0; i < rap_matrix_of(system)->rows.count; i++)
        if (!marks[i])
            kinds[count++] = rap_kind_of(&system->options, i);
    *found = kinds;
    if (!are_all_equal(system->ctx, kinds, k->rows.count))
        return RAP_SUCCESS;
    int size = 1;
    RAP_TRY(find_node_size(scratch, k, &size));
    for (int64_t i = 0; i < k->rows.count; i++)
        kinds[i] = (int32_t)((k->rows.first + i) % size);
    *found = size > 1 ? kinds : NULL;
    return RAP_SUCCESS;
}

/* The unknowns that each of the caller's nodes has in the first field, or 0 if that varies. */
static int32_t node_size_in_first(const rap_coupled_system *system, const uint8_t *marks)
{
    const int32_t size = system->options.block_size;
    const int64_t rows = rap_matrix_of(system)->rows.count;
    if (size <= 1)
        return 0;
    uint64_t count = 0;
    bool varies = false;
    for (int64_t i = 0; i < rows; i++) {
        count += i < size && !marks[i];
        varies |= marks[i] != marks[i % size];
    }
    const uint64_t greatest = rap_max_of_ranks(system->ctx, count);
    return rap_on_any_rank(system->ctx, varies || (rows > 0 && count != greatest))
               ? 0
               : (int32_t)greatest;
}

/* The caller's modes have a row for each of A's, or of the first field's. */
static rap_status restrict_modes(rap_arena *scratch, rap_partition rows, const rap_field *field,
                                 rap_given_modes given, void **values)
{
    rap_context *ctx = scratch->ctx;
    const rap_partition own = field->map.own;
    rap_vec shape = rap_field_shape(field);
    shape.width = (int)given.modes.count;
    const size_t bytes = rap_row_bytes(shape);
    rap_partition theirs;
    RAP_TRY(rap_make_partition(scratch, given.rows, &theirs));
    if (theirs.total == own.total)
        return rap_repartition(scratch, theirs, own, bytes, given.modes.values, values);
    if (theirs.total != rows.total)
        return RAP_FAIL(ctx, RAP_ERROR_SHAPE_MISMATCH,
                        "the near-nullspace has %" PRId64 " rows, but the matrix has %" PRId64
                        ", and its first field %" PRId64,
                        theirs.total, rows.total, own.total);
    void *whole = NULL;
    RAP_TRY(rap_repartition(scratch, theirs, rows, bytes, given.modes.values, &whole));
    *values = rap_allocate(scratch, own.count, bytes);
    RAP_TRY(scratch->status);
    rap_gather_field(ctx, field, rap_vec_at(shape, whole), rap_vec_at(shape, *values));
    return RAP_SUCCESS;
}

/* Without modes, classical AMG by unknown takes a quarter fewer iterations than aggregation on
 * Biot's equations, and as many on Stokes flow. */
static rap_status add_part(rap_arena *scratch, rap_coupled_system *system, int space,
                           const rap_dist_matrix *k, const rap_field *field, const uint8_t *marks,
                           rap_given_modes given)
{
    rap_amg_options options = rap_part_options(system);
    rap_dense modes;
    if (given.modes.count > 0) {
        rap_modes own = given.modes;
        RAP_TRY(restrict_modes(scratch, rap_matrix_of(system)->rows, field, given, &own.values));
        modes = rap_dense_of_modes(system->ctx, k->csr, own);
        options.near_nullspace = &modes;
    }
    if (options.near_nullspace || rap_is_complex(k->csr.value_type))
        options.block_size = node_size_in_first(system, marks);
    else
        RAP_TRY(find_kinds(scratch, system, k, marks, &options.row_kinds));
    return rap_add_part(system, space, RAP_PART_FIRST_FIELD, k, &options);
}

rap_status rap_add_first_field(rap_coupled_system *system, int space, const rap_dist_matrix *k,
                               const rap_field *field, const uint8_t *marks, rap_given_modes given)
{
    rap_arena scratch = {.ctx = system->ctx};
    const rap_status status = add_part(&scratch, system, space, k, field, marks, given);
    rap_release_all(&scratch);
    return status;
}

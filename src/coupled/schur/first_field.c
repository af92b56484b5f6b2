#include "coupled/schur/first_field.h"

#include "coupled/schur/components.h"
#include "coupled/schur/second_field.h"
#include "parallel/nodes.h"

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

/* This and the next leave NULL for a scalar field. */
static rap_status take_given_kinds(rap_arena *scratch, const rap_coupled_system *system,
                                   const rap_dist_matrix *k, const uint8_t *marks,
                                   const int32_t **found)
{
    if (!system->options.row_kinds && system->options.block_size <= 1)
        return RAP_SUCCESS;
    int32_t *kinds = rap_allocate_host(scratch, k->rows.count, sizeof *kinds);
    RAP_TRY(scratch->status);
    for (int64_t i = 0, count = 0; i < rap_matrix_of(system)->rows.count; i++)
        if (!marks[i])
            kinds[count++] = rap_kind_of(&system->options, i);
    *found = are_all_equal(system->ctx, kinds, k->rows.count) ? NULL : kinds;
    return RAP_SUCCESS;
}

static rap_status find_kinds(rap_arena *scratch, const rap_dist_matrix *k, const int32_t **found)
{
    rap_components components;
    RAP_TRY(rap_find_components(scratch, k, &components));
    if (components.count == 1)
        return RAP_SUCCESS;
    const uint8_t *of_rows = rap_read_on_host(scratch, components.of_rows, k->rows.count, 1).items;
    int32_t *kinds = rap_allocate_host(scratch, k->rows.count, sizeof *kinds);
    RAP_TRY(rap_check_device(scratch->ctx, scratch->status));
    for (int64_t i = 0; i < k->rows.count; i++)
        kinds[i] = of_rows[i];
    *found = kinds;
    return RAP_SUCCESS;
}

/* A complex matrix takes aggregation, which knows components only by their modes. A scalar field is
 * left without any. */
static rap_status find_translations(rap_arena *scratch, const rap_dist_matrix *k, rap_modes *modes)
{
    rap_context *ctx = scratch->ctx;
    rap_components components;
    RAP_TRY(rap_find_components(scratch, k, &components));
    if (components.count == 1)
        return RAP_SUCCESS;
    modes->count = components.count;
    modes->values = rap_allocate_values(scratch, k->csr, k->rows.count * components.count);
    RAP_TRY(scratch->status);
    rap_schur_values(ctx, k->csr)
        ->make_translations(&ctx->queue, k->rows.count, components.count, components.of_rows,
                            modes->values);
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
    rap_modes own = given.modes;
    if (given.modes.count > 0)
        RAP_TRY(restrict_modes(scratch, rap_matrix_of(system)->rows, field, given, &own.values));
    if (given.modes.count > 0 || rap_is_complex(k->csr.value_type)) {
        options.block_size = node_size_in_first(system, marks);
        if (own.count == 0 && options.block_size == 0)
            RAP_TRY(find_translations(scratch, k, &own));
        if (own.count > 0) {
            modes = rap_dense_of_modes(system->ctx, k->csr, own);
            options.near_nullspace = &modes;
        }
    } else {
        RAP_TRY(take_given_kinds(scratch, system, k, marks, &options.row_kinds));
        if (!rap_on_any_rank(system->ctx, options.row_kinds != NULL))
            RAP_TRY(find_kinds(scratch, k, &options.row_kinds));
    }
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

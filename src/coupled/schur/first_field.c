#include "coupled/schur/first_field.h"

#include "coupled/schur/diagonal.h"
#include "parallel/nodes.h"

/* Rows beside a wall do not cancel, and in a small 3D mesh those are most. Under a wrong numbering
 * next to none does. */
static const double LEAST_CANCELLING_FRACTION = 0.25;

static bool fits_numbering(rap_context *ctx, rap_numbering_survey job)
{
    double counts[RAP_NUMBERING_COUNTS];
    if (job.total_rows % job.numbering.size != 0)
        return false;
    rap_schur_values(ctx, job.k)->survey_numbering(&ctx->queue, job, rap_clear_cells(ctx));
    rap_add_up_cells(ctx, counts, RAP_NUMBERING_COUNTS);
    const double rows = counts[RAP_SAMPLED_ROWS];
    return rows > 0 && (counts[RAP_ROWS_OF_WHOLE_NODES] == rows ||
                        counts[RAP_CANCELLING_ROWS] > LEAST_CANCELLING_FRACTION * rows);
}

/* How the components of a vector field are numbered, if K couples them or has whole blocks of them.
 * Else the size is 1. A node may lie on two ranks. */
static rap_status find_numbering(rap_arena *scratch, const rap_dist_matrix *k, rap_numbering *found)
{
    static const rap_numbering usual[] = {{3, true}, {2, true}, {3, false}, {2, false}};
    const int64_t ghost_count = rap_ghost_count(&k->columns);
    int64_t *ghosts = rap_allocate(scratch, ghost_count, sizeof *ghosts);
    RAP_TRY(scratch->status);
    if (ghost_count > 0)
        rap_upload(scratch->ctx, ghosts, k->columns.ghosts, (size_t)ghost_count * sizeof *ghosts);
    rap_numbering_survey job = {.k = k->csr,
                                .first_row = k->rows.first,
                                .total_rows = k->rows.total,
                                .lower = k->columns.lower,
                                .ghosts = ghosts,
                                .stride = rap_sample_stride(k->rows.total)};
    *found = (rap_numbering){1, true};
    for (size_t n = 0; found->size == 1 && n < RAP_COUNT(usual); n++) {
        job.numbering = usual[n];
        if (fits_numbering(scratch->ctx, job))
            *found = usual[n];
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

/* Both leave NULL for a scalar field. */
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
    rap_numbering numbering;
    RAP_TRY(find_numbering(scratch, k, &numbering));
    if (numbering.size == 1)
        return RAP_SUCCESS;
    int32_t *kinds = rap_allocate_host(scratch, k->rows.count, sizeof *kinds);
    RAP_TRY(scratch->status);
    const int64_t run = numbering.is_by_node ? 1 : k->rows.total / numbering.size;
    for (int64_t i = 0; i < k->rows.count; i++)
        kinds[i] = (int32_t)((k->rows.first + i) / run % numbering.size);
    *found = kinds;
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
    if (options.near_nullspace || rap_is_complex(k->csr.value_type)) {
        options.block_size = node_size_in_first(system, marks);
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

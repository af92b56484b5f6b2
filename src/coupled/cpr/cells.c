#include "coupled/cpr/cells.h"

#include "amg/operator/kinds.h"
#include "core/dense.h"
#include "spgemm/spgemm.h"

static const double NEARLY_ALL = 0.9;

static const rap_cpr_value_kernels *kernels_for(const rap_context *ctx, rap_local_csr a)
{
    return RAP_VALUE_KERNELS(rap_cpr_value_tables, ctx, a);
}

static rap_status refuse_cell(rap_context *ctx, int64_t row, const char *fault)
{
    return RAP_FAIL(ctx, RAP_ERROR_INVALID_ARGUMENT,
                    "cpr needs each cell's rows together, with its pressure first, as kind 0; but "
                    "row %" PRId64 " (counting from 0) %s",
                    row, fault);
}

/* `places` is as in rap_cell_arrays, for the own rows. */
static rap_status find_cells(const rap_coupled_system *system, uint8_t *is_pressure,
                             int32_t *places)
{
    const rap_partition rows = rap_matrix_of(system)->rows;
    for (int64_t i = 0; i < rows.count; i++)
        is_pressure[i] = rap_kind_of(&system->options, i) == 0;
    if (rows.count > 0 && !is_pressure[0])
        return refuse_cell(system->ctx, rows.first, "is a rank's first, and of another kind");
    for (int64_t first = 0, end = 1; first < rows.count; first = end++) {
        while (end < rows.count && !is_pressure[end])
            end++;
        if (end - first > RAP_MOST_CELL_ROWS)
            return refuse_cell(system->ctx, rows.first + first, "begins a cell of over 32 rows");
        for (int64_t i = first; i < end; i++)
            places[i] = (int32_t)((end - first) * RAP_MOST_CELL_ROWS + i - first);
    }
    return RAP_SUCCESS;
}

/* Taken as one row, a cell's rows have the pattern of its pressure equation, with duplicates. */
static rap_status plan_pressure(rap_arena *arena, rap_arena *scratch, rap_local_csr by_cell,
                                rap_cells *cells)
{
    const rap_index_map *map = &cells->pressure.map;
    rap_local_csr *p = &cells->arrays.pressure;
    const rap_submatrix_job job = {.from = by_cell, .new_columns = cells->pressure.of_columns};
    rap_submatrix columns;
    RAP_TRY(rap_plan_submatrix(scratch, job, map->own, map, map->own, &columns));
    RAP_TRY(rap_multiply_patterns(arena, &(rap_operands){.d = columns.job.to}, p));
    p->values = rap_allocate_values(arena, *p, p->nnz);
    RAP_TRY(arena->status);
    const rap_dist_matrix local = {.csr = *p, .rows = map->own, .columns = *map};
    return rap_finalize(arena, &local, map->own, &cells->pressure_matrix);
}

static rap_status plan_matrices(rap_arena *arena, rap_local_csr a, rap_cells *cells)
{
    rap_context *ctx = arena->ctx;
    rap_cell_arrays *c = &cells->arrays;
    rap_local_csr by_cell = rap_csr_like(a, cells->pressure.map.own.count, a.cols);
    c->weights = rap_allocate_values(arena, a, a.rows);
    c->inverses = rap_csr_like(a, by_cell.rows, a.rows);
    RAP_TRY(rap_allocate_offsets(arena, &c->inverses));
    RAP_TRY(rap_allocate_offsets(arena, &by_cell));
    kernels_for(ctx, a)->lay_out_cells(&ctx->queue, *c, by_cell.offsets);
    RAP_TRY(rap_complete_offsets(arena, "the cells' blocks", &c->inverses));
    rap_release_columns(arena, &c->inverses);
    by_cell.nnz = a.nnz;
    by_cell.columns = a.columns;
    by_cell.values = a.values;
    by_cell.sorted = false;
    by_cell.may_repeat = true;
    rap_arena scratch = {.ctx = ctx};
    const rap_status status = plan_pressure(arena, &scratch, by_cell, cells);
    rap_release_all(&scratch);
    rap_release(arena, by_cell.offsets);
    return status;
}

/* The owner of a column sums all of it, so that the weights do not depend on the ranks. The
 * transpose's values matter only during an update, and lie in the shared buffer. */
static rap_status plan_column_sums(rap_arena *arena, rap_shared_buffer *shared,
                                   const rap_dist_matrix *a, const int32_t *own_places,
                                   rap_cells *cells)
{
    RAP_TRY(rap_plan_transposition(arena, a, 0, &cells->transposition));
    const rap_dist_matrix *transpose = &cells->transposition.result;
    const rap_index_map *map = &transpose->columns;
    rap_release(arena, transpose->csr.values);
    RAP_TRY(rap_reserve_shared(shared, rap_values_bytes(transpose->csr)));
    int32_t *places = rap_allocate(arena, rap_local_size(map), sizeof *places);
    RAP_TRY(arena->status);
    rap_upload(arena->ctx, places + map->lower, own_places, (size_t)a->rows.count * sizeof *places);
    cells->arrays.transpose = transpose->csr;
    cells->arrays.places = places;
    return rap_exchange_halo(arena->ctx, map, sizeof *places, places);
}

static rap_status plan_cells(rap_arena *scratch, rap_coupled_system *system, rap_cells *cells)
{
    const rap_dist_matrix *a = rap_matrix_of(system);
    const rap_amg_options *options = &system->options;
    uint8_t *is_pressure = rap_allocate_host(scratch, a->rows.count, sizeof *is_pressure);
    int32_t *places = rap_allocate_host(scratch, a->rows.count, sizeof *places);
    RAP_TRY(scratch->status);
    if (!options->row_kinds)
        RAP_TRY(rap_check_block_size(system->ctx, options->block_size, a->rows.count));
    RAP_TRY(find_cells(system, is_pressure, places));
    RAP_TRY(rap_make_field(&system->arena, a, is_pressure, 1, &cells->pressure));
    cells->arrays = (rap_cell_arrays){.a = a->csr,
                                      .first_column = a->columns.lower,
                                      .sizes = system->a.sizes,
                                      .pressure_rows = cells->pressure.rows,
                                      .pressure_labels = cells->pressure.of_columns};
    RAP_TRY(plan_matrices(&system->arena, a->csr, cells));
    return options->pressure_weights
               ? RAP_SUCCESS
               : plan_column_sums(&system->arena, system->shared, a, places, cells);
}

rap_status rap_plan_cells(rap_coupled_system *system, rap_cells *cells)
{
    rap_arena scratch = {.ctx = system->ctx};
    *cells = (rap_cells){0};
    const rap_status status = plan_cells(&scratch, system, cells);
    rap_release_all(&scratch);
    return status;
}

rap_status rap_compute_cells(const rap_coupled_system *system, const rap_cells *cells)
{
    rap_context *ctx = system->ctx;
    const rap_vector *given = system->options.pressure_weights;
    rap_cell_arrays arrays = cells->arrays;
    rap_transposition transposition = cells->transposition;
    arrays.a = rap_matrix_of(system)->csr;
    arrays.transpose.values = transposition.local.csr.values = system->shared->start;
    if (given)
        rap_copy_within(ctx, arrays.weights, rap_dense_fetch(given).values,
                        (size_t)arrays.a.rows * rap_value_size(arrays.a.value_type));
    else
        rap_transpose_values_by(ctx, &transposition, arrays.a, RAP_OP_TRANSPOSE);
    kernels_for(ctx, arrays.a)->compute_cells(&ctx->queue, arrays, rap_clear_cells(ctx));
    return rap_refuse_reported_row(&system->a, "a singular diagonal block of the cell that begins");
}

void rap_apply_inverses(rap_context *ctx, const rap_cells *cells, bool is_transposed, rap_vec from,
                        bool adds, const void *pressures, rap_vec to)
{
    const rap_cell_product product = {from.values,   to.values, rap_column_count(to),
                                      is_transposed, adds,      pressures};
    kernels_for(ctx, cells->arrays.a)->apply_inverses(&ctx->queue, cells->arrays, product);
}

void rap_apply_weights(rap_context *ctx, const rap_cells *cells, bool is_transposed, rap_vec from,
                       rap_vec to)
{
    const rap_cell_product product = {from.values,   to.values,     rap_column_count(to),
                                      is_transposed, is_transposed, NULL};
    kernels_for(ctx, cells->arrays.a)->apply_weights(&ctx->queue, cells->arrays, product);
}

bool rap_has_local_constraints(const rap_matrix *a, int32_t block_size)
{
    rap_context *ctx = a->ctx;
    const rap_dist_matrix given = rap_dist_of(a);
    int64_t rows = 0;
    if (block_size > 1 && block_size <= RAP_MOST_CELL_ROWS)
        rows = block_size * kernels_for(ctx, given.csr)
                                ->count_constrained_nodes(&ctx->queue, given.csr,
                                                          given.columns.lower, block_size);
    return (double)rap_count_of_ranks(ctx, rows) > NEARLY_ALL * (double)given.rows.total;
}

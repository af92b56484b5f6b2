#include "amg/operator/import.h"

#include "core/pattern_record.h"
#include "parallel/nodes.h"

static rap_status exchange_column_scales(rap_operator *op, rap_import *import)
{
    const rap_index_map *columns = &op->matrix.columns;
    const size_t size = rap_value_size(op->square.value_type);
    void *all = rap_allocate_around(&op->arena, columns, size, import->scales.columns);
    RAP_TRY(op->arena.status);
    import->column_scales = all;
    return rap_fill_around(op->ctx, columns, size, import->scales.columns, all);
}

/* The operator gets an index map of its own, since an update may bring another handle. */
rap_status rap_import_pattern(rap_operator *op, const rap_dist_matrix *given, int32_t node_rows,
                              rap_scales scales, rap_import *import)
{
    rap_dist_matrix a = *given;
    a.csr.nodes = (rap_node_shape){0};
    *import = (rap_import){.scales = scales, .merge = import->merge};
    if (node_rows > 1 && node_rows <= RAP_MOST_NODE_ROWS)
        RAP_TRY(rap_form_nodes(&op->arena, given, node_rows, &a, &import->places));
    import->is_merged = a.csr.may_repeat;
    if (import->is_merged)
        RAP_TRY(rap_plan_merge(&import->merge, given->csr, &op->arena, &a.csr));
    else if (!import->places && rap_is_scaled(import))
        RAP_TRY(rap_copy_csr(&op->arena, a.csr, &a.csr));
    if (!import->places)
        RAP_TRY(rap_finalize(&op->arena, &a, a.rows, &a));
    if (import->places || import->is_merged || rap_is_scaled(import))
        import->copy = a.csr;
    RAP_TRY(rap_set_operator(op, &a));
    return import->scales.columns ? exchange_column_scales(op, import) : RAP_SUCCESS;
}

rap_status rap_remember_pattern(rap_operator *op, rap_import *import)
{
    if (import->copy.offsets || rap_sell_has_pattern(&op->matrix.sell))
        return RAP_SUCCESS;
    return rap_record_pattern(&op->arena, op->matrix.csr, &import->record);
}

static rap_status recall_pattern(rap_arena *arena, const rap_operator *op, const rap_import *import,
                                 rap_local_csr *copy)
{
    if (import->record.first_rows)
        return rap_restore_pattern(arena, import->record, copy);
    return rap_restore_from_sell(arena, &op->matrix.sell, op->matrix.columns.lower, copy);
}

static bool is_same_run(rap_partition a, rap_partition b)
{
    return a.first == b.first && a.count == b.count && a.total == b.total;
}

/* Each local index of `from` as one of `to`, or -1. */
static rap_status renumber(rap_arena *scratch, rap_local_csr like, const rap_index_map *from,
                           const rap_index_map *to, void **numbers)
{
    const size_t width = rap_column_size(like.index_type);
    const int64_t count = rap_local_size(from);
    *numbers = rap_allocate(scratch, count, width);
    const rap_host_array staged = rap_write_on_host(scratch, *numbers, count, width);
    RAP_TRY(scratch->status);
    for (int64_t j = 0; j < count; j++) {
        const int64_t global = rap_global_index(from, j);
        const int64_t local = rap_local_index(to, global);
        const bool is_there = local < rap_local_size(to) && rap_global_index(to, local) == global;
        rap_put(staged, j, is_there ? local : -1);
    }
    rap_write_back(scratch->ctx, staged);
    return RAP_SUCCESS;
}

/* What it makes is in `made` if all entries have a place, on all ranks. */
static rap_status find_subset_places(rap_arena *made, const rap_operator *op,
                                     const rap_dist_matrix *given, rap_import *import)
{
    rap_context *ctx = made->ctx;
    void *new_columns = NULL;
    rap_local_csr copy = import->copy.offsets ? import->copy : op->matrix.csr;
    void *places = rap_allocate_counts(made, copy, given->csr.nnz);
    RAP_TRY(made->status);
    if (!import->copy.offsets)
        RAP_TRY(recall_pattern(made, op, import, &copy));
    if (!rap_is_alone(ctx))
        RAP_TRY(renumber(made, copy, &given->columns, &op->matrix.columns, &new_columns));
    const int64_t missing = rap_core_pattern(ctx, copy)->find_places(&ctx->queue, given->csr,
                                                                     new_columns, copy, places);
    rap_release(made, new_columns);
    if (rap_count_of_ranks(ctx, missing) > 0 || ctx->ranks.failure != RAP_SUCCESS)
        return ctx->ranks.failure;
    import->copy = copy;
    import->subset_places = places;
    import->takes_subset = true;
    return RAP_SUCCESS;
}

rap_status rap_plan_subset(rap_operator *op, const rap_matrix *given, rap_import *import)
{
    rap_context *ctx = op->ctx;
    const rap_dist_matrix a = rap_dist_of(given);
    import->takes_subset = !rap_on_any_rank(ctx, !import->subset_places ||
                                                     !rap_same_pattern(given->id, import->subset));
    if (import->takes_subset || rap_on_any_rank(ctx, !is_same_run(a.rows, op->matrix.rows)))
        return ctx->ranks.failure;
    rap_arena made = {.ctx = ctx};
    rap_release(&op->arena, import->subset_places);
    import->subset_places = NULL;
    import->subset = given->id;
    const rap_status status = find_subset_places(&made, op, &a, import);
    if (import->takes_subset)
        rap_move_all(&made, &op->arena);
    rap_release_all(&made);
    return status;
}

static void point_at(rap_operator *op, rap_local_csr given)
{
    rap_local_csr *own = &op->matrix.csr;
    if (op->square.offsets == own->offsets)
        op->square.offsets = given.offsets;
    own->offsets = given.offsets;
    op->square.columns = own->columns = given.columns;
    op->square.values = own->values = given.values;
}

/* Returns the matrix that has the values. */
static rap_local_csr bring_values(const rap_operator *op, const rap_import *import,
                                  rap_local_csr given)
{
    rap_context *ctx = op->ctx;
    const void *places = import->takes_subset ? import->subset_places : import->places;
    if (places)
        rap_scatter_values(ctx, given, places, import->copy);
    else if (import->is_merged)
        rap_merge_values(&import->merge, given, import->copy);
    else if (rap_is_scaled(import))
        rap_copy_within(ctx, import->copy.values, given.values, rap_values_bytes(given));
    else
        return given;
    return import->copy;
}

void rap_import_values(rap_operator *op, const rap_import *import, rap_local_csr given)
{
    rap_context *ctx = op->ctx;
    point_at(op, bring_values(op, import, given));
    if (rap_is_scaled(import))
        rap_operator_values(ctx, given)
            ->scale_matrix(&ctx->queue, op->matrix.csr, import->scales.rows, import->column_scales);
}

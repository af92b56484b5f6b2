#include "amg/intake.h"

#include "core/pattern_record.h"
#include "parallel/nodes.h"

static rap_status share_column_scales(rap_level *level, rap_intake *intake)
{
    const rap_index_map *columns = &level->op.columns;
    const size_t size = rap_value_size(level->a.value_type);
    void *all = rap_allocate_around(&level->arena, columns, size, level->scales.columns);
    RAP_TRY(level->arena.status);
    intake->column_scales = all;
    return rap_fill_around(level->arena.ctx, columns, size, level->scales.columns, all);
}

/* The level plans a space of its own, since an update may bring another handle. */
rap_status rap_take_pattern(rap_level *level, const rap_dist_matrix *given, int32_t node_rows,
                            rap_intake *intake)
{
    rap_dist_matrix a = *given;
    a.csr.nodes = (rap_node_shape){0};
    *intake = (rap_intake){.merge = intake->merge};
    if (node_rows > 1 && node_rows <= RAP_MOST_NODE_ROWS)
        RAP_TRY(rap_form_nodes(&level->arena, given, node_rows, &a, &intake->places));
    intake->is_merged = a.csr.may_repeat;
    if (intake->is_merged)
        RAP_TRY(rap_plan_merge(&intake->merge, given->csr, &level->arena, &a.csr));
    else if (!intake->places && rap_is_scaled(level))
        RAP_TRY(rap_copy_csr(&level->arena, a.csr, &a.csr));
    if (!intake->places)
        RAP_TRY(rap_finalize(&level->arena, &a, a.rows, &a));
    if (intake->places || intake->is_merged || rap_is_scaled(level))
        intake->copy = a.csr;
    RAP_TRY(rap_set_operator(level, &a));
    return level->scales.columns ? share_column_scales(level, intake) : RAP_SUCCESS;
}

rap_status rap_remember_pattern(rap_level *level, rap_intake *intake)
{
    return intake->copy.offsets ? RAP_SUCCESS
                                : rap_record_pattern(&level->arena, level->op.csr, &intake->record);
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
static rap_status find_subset_places(rap_arena *made, const rap_level *level,
                                     const rap_dist_matrix *given, rap_intake *intake)
{
    rap_context *ctx = made->ctx;
    void *new_columns = NULL;
    rap_local_csr copy = intake->copy.offsets ? intake->copy : level->op.csr;
    void *places = rap_allocate_counts(made, copy, given->csr.nnz);
    RAP_TRY(made->status);
    if (!intake->copy.offsets)
        RAP_TRY(rap_restore_pattern(made, intake->record, &copy));
    if (!rap_is_alone(ctx))
        RAP_TRY(renumber(made, copy, &given->columns, &level->op.columns, &new_columns));
    const int64_t missing = rap_core_pattern(ctx, copy)->find_places(&ctx->queue, given->csr,
                                                                     new_columns, copy, places);
    rap_release(made, new_columns);
    if (rap_count_of_ranks(ctx, missing) > 0 || ctx->ranks.failure != RAP_SUCCESS)
        return ctx->ranks.failure;
    intake->copy = copy;
    intake->subset_places = places;
    intake->takes_subset = true;
    return RAP_SUCCESS;
}

rap_status rap_plan_subset(rap_level *level, const rap_matrix *given, rap_intake *intake)
{
    rap_context *ctx = level->arena.ctx;
    const rap_dist_matrix a = rap_dist_of(given);
    intake->takes_subset = !rap_on_any_rank(ctx, !intake->subset_places ||
                                                     !rap_same_pattern(given->id, intake->subset));
    if (intake->takes_subset || rap_on_any_rank(ctx, !is_same_run(a.rows, level->op.rows)))
        return ctx->ranks.failure;
    rap_arena made = {.ctx = ctx};
    rap_release(&level->arena, intake->subset_places);
    intake->subset_places = NULL;
    intake->subset = given->id;
    const rap_status status = find_subset_places(&made, level, &a, intake);
    if (intake->takes_subset)
        rap_move_all(&made, &level->arena);
    rap_release_all(&made);
    return status;
}

static void point_level_at(rap_level *level, rap_local_csr given)
{
    rap_local_csr *own = &level->op.csr;
    if (level->a.offsets == own->offsets)
        level->a.offsets = given.offsets;
    own->offsets = given.offsets;
    level->a.columns = own->columns = given.columns;
    level->a.values = own->values = given.values;
}

/* Returns the view that has the values. */
static rap_local_csr bring_values(const rap_level *level, const rap_intake *intake,
                                  rap_local_csr given)
{
    rap_context *ctx = level->arena.ctx;
    const void *places = intake->takes_subset ? intake->subset_places : intake->places;
    if (places)
        rap_scatter_values(ctx, given, places, intake->copy);
    else if (intake->is_merged)
        rap_merge_values(&intake->merge, given, intake->copy);
    else if (rap_is_scaled(level))
        rap_copy_within(ctx, intake->copy.values, given.values, rap_values_bytes(given));
    else
        return given;
    return intake->copy;
}

void rap_take_values(rap_level *level, const rap_intake *intake, rap_local_csr given)
{
    rap_context *ctx = level->arena.ctx;
    point_level_at(level, bring_values(level, intake, given));
    if (rap_is_scaled(level))
        rap_amg_values(ctx, given)
            ->scale_matrix(&ctx->queue, level->op.csr, level->scales.rows, intake->column_scales);
}

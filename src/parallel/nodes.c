#include "parallel/nodes.h"

#include "spgemm/spgemm.h"

/* Blocks are completed with zeros only if that gives at most this many entries for each given one.
 * Elasticity on a uniform grid whose zeros have been dropped has 1.6. */
enum { MOST_FILL = 2 };

rap_status rap_map_of_nodes(rap_arena *arena, const rap_index_map *map, int32_t size,
                            rap_index_map *nodes)
{
    const int64_t count = rap_ghost_count(map);
    int64_t *ghosts = rap_allocate_host(arena, count, sizeof *ghosts);
    rap_partition own;
    RAP_TRY(arena->status);
    for (int64_t k = 0; k < count; k++)
        ghosts[k] = map->ghosts[k] / size;
    RAP_TRY(rap_make_partition(arena, map->own.count / size, &own));
    RAP_TRY(rap_make_map(arena, own, rap_host_numbers(ghosts, count), nodes));
    rap_release(arena, ghosts);
    return RAP_SUCCESS;
}

static rap_status expand_map(rap_arena *arena, const rap_index_map *nodes, int32_t size,
                             rap_index_map *map)
{
    const int64_t count = rap_ghost_count(nodes) * size;
    int64_t *ghosts = rap_allocate_host(arena, count, sizeof *ghosts);
    RAP_TRY(arena->status);
    for (int64_t k = 0; k < count; k++)
        ghosts[k] = nodes->ghosts[k / size] * size + k % size;
    *map = (rap_index_map){
        .lower = nodes->lower * size, .upper = nodes->upper * size, .ghosts = ghosts};
    return rap_make_partition(arena, nodes->own.count * size, &map->own);
}

rap_status rap_expand_dist(rap_arena *arena, const rap_dist_matrix *pattern, rap_node_shape shape,
                           rap_dist_matrix *a)
{
    *a = (rap_dist_matrix){0};
    RAP_TRY(rap_expand_pattern(arena, "the matrix", pattern->csr, shape, &a->csr));
    RAP_TRY(rap_make_partition(arena, a->csr.rows, &a->rows));
    RAP_TRY(expand_map(arena, &pattern->columns, shape.cols, &a->columns));
    return rap_finalize_in_place(arena, a->columns.own, a);
}

/* The new number of each of a's columns, in a map that has all indices of the nodes in `nodes`. */
static rap_status renumber_columns(rap_arena *scratch, const rap_dist_matrix *a,
                                   const rap_index_map *nodes, int32_t size, void **new_columns)
{
    const size_t width = rap_column_size(a->csr.index_type);
    *new_columns = rap_allocate(scratch, a->csr.cols, width);
    const rap_host_array numbers = rap_write_on_host(scratch, *new_columns, a->csr.cols, width);
    RAP_TRY(scratch->status);
    for (int64_t j = 0; j < a->csr.cols; j++) {
        const int64_t global = rap_global_index(&a->columns, j);
        rap_put(numbers, j, rap_local_index(nodes, global / size) * size + global % size);
    }
    rap_write_back(scratch->ctx, numbers);
    return RAP_SUCCESS;
}

/* The blocks that have any entry. */
static rap_status find_blocks(rap_arena *scratch, rap_local_csr a, int32_t size,
                              const void *new_columns, rap_dist_matrix *pattern)
{
    rap_local_csr list = rap_csr_like(a, a.rows / size, rap_local_size(&pattern->columns));
    list.nnz = a.nnz;
    list.may_repeat = true;
    list.columns = rap_allocate(scratch, a.nnz, rap_column_size(a.index_type));
    RAP_TRY(rap_allocate_offsets(scratch, &list));
    rap_core_pattern(scratch->ctx, a)->list_nodes(&scratch->ctx->queue, a, size, new_columns, list);
    RAP_TRY(rap_multiply_patterns(scratch, &(rap_operands){.d = list}, &pattern->csr));
    rap_release_csr(scratch, &list);
    return RAP_SUCCESS;
}

static rap_status complete_blocks(rap_arena *arena, rap_arena *scratch,
                                  const rap_dist_matrix *given, int32_t size, rap_dist_matrix *a,
                                  void **places)
{
    rap_context *ctx = arena->ctx;
    const rap_local_csr from = given->csr;
    rap_dist_matrix pattern = {0};
    void *new_columns = NULL;
    RAP_TRY(rap_map_of_nodes(scratch, &given->columns, size, &pattern.columns));
    RAP_TRY(renumber_columns(scratch, given, &pattern.columns, size, &new_columns));
    RAP_TRY(find_blocks(scratch, from, size, new_columns, &pattern));
    const int64_t entries = pattern.csr.nnz * size * size;
    if (rap_count_of_ranks(ctx, entries - MOST_FILL * from.nnz) > 0 ||
        rap_on_any_rank(ctx, from.index_type == RAP_INDEX_32 && entries > INT32_MAX))
        return ctx->ranks.failure;
    RAP_TRY(rap_expand_dist(arena, &pattern, (rap_node_shape){size, size}, a));
    *places = rap_allocate(arena, from.nnz, rap_offset_size(from.index_type));
    RAP_TRY(arena->status);
    (void)rap_core_pattern(ctx, from)->find_places(&ctx->queue, from, new_columns, a->csr, *places);
    return RAP_SUCCESS;
}

static bool has_whole_ghost_nodes(const rap_index_map *map, int32_t size)
{
    const int64_t count = rap_ghost_count(map);
    bool is_whole = count % size == 0;
    for (int64_t k = 0; is_whole && k < count; k++)
        is_whole = map->ghosts[k] == map->ghosts[k - k % size] / size * size + k % size;
    return is_whole;
}

rap_status rap_form_nodes(rap_arena *arena, const rap_dist_matrix *given, int32_t size,
                          rap_dist_matrix *a, void **places)
{
    rap_context *ctx = arena->ctx;
    const rap_node_shape shape = {size, size};
    const bool is_whole = !rap_on_any_rank(ctx, !has_whole_ghost_nodes(&given->columns, size) ||
                                                    !rap_has_whole_blocks(ctx, given->csr, shape));
    *a = *given;
    *places = NULL;
    a->csr.nodes = is_whole ? shape : (rap_node_shape){0};
    if (is_whole)
        return ctx->ranks.failure;
    rap_arena scratch = {.ctx = ctx};
    const rap_status status = complete_blocks(arena, &scratch, given, size, a, places);
    rap_release_all(&scratch);
    return status;
}

void rap_scatter_values(rap_context *ctx, rap_local_csr given, const void *places, rap_local_csr a)
{
    rap_fill(ctx, a.values, 0, rap_values_bytes(a));
    rap_core_values(ctx, a)->scatter(&ctx->queue, given, places, a.values);
}

rap_status rap_exchange_wide_halo(rap_arena *arena, const rap_index_map *map, size_t bytes,
                                  const void *own, void **all)
{
    rap_arena scratch = {.ctx = arena->ctx};
    rap_index_map wide = *map;
    *all = rap_allocate_around(arena, map, bytes, own);
    RAP_TRY(arena->status);
    rap_status status = rap_connect(&scratch, bytes, &wide);
    if (status == RAP_SUCCESS)
        status = rap_fill_around(arena->ctx, &wide, bytes, own, *all);
    rap_release_all(&scratch);
    return status;
}

rap_status rap_repartition(rap_arena *arena, rap_partition from, rap_partition to, size_t bytes,
                           const void *own, void **moved)
{
    rap_index_map map;
    void *all = NULL;
    RAP_TRY(rap_make_run_map(arena, from, to.first, to.count, &map));
    RAP_TRY(rap_exchange_wide_halo(arena, &map, bytes, own, &all));
    *moved = (char *)all + (to.count ? (size_t)rap_local_index(&map, to.first) * bytes : 0);
    return RAP_SUCCESS;
}

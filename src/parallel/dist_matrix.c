#include "parallel/dist_matrix.h"

#include <string.h>

rap_dist_matrix rap_fetch_dist(const rap_matrix *matrix)
{
    (void)rap_matrix_fetch(matrix);
    return rap_dist_of(matrix);
}

rap_status rap_check_conform(rap_context *ctx, const char *left_name, rap_partition left,
                             const char *right_name, rap_partition right)
{
    if (left.total == right.total && left.first == right.first && left.count == right.count)
        return RAP_SUCCESS;
    return RAP_FAIL(ctx, RAP_ERROR_SHAPE_MISMATCH,
                    "the partitions disagree: rank %d has %" PRId64 " of the %" PRId64
                    " %s from %" PRId64 " on, but %" PRId64 " of the %" PRId64 " %s from %" PRId64
                    " on",
                    (int)ctx->ranks.transport.rank, left.count, left.total, left_name, left.first,
                    right.count, right.total, right_name, right.first);
}

rap_dist_matrix rap_dist_of(const rap_matrix *matrix)
{
    return matrix->distributed ? *matrix->distributed : rap_dist_on_one_rank(matrix->csr);
}

rap_status rap_check_distributed(rap_context *ctx, const char *name, const rap_matrix *matrix)
{
    RAP_TRY(rap_check_handle(ctx, name, matrix));
    if (matrix->distributed || rap_is_alone(ctx))
        return RAP_SUCCESS;
    return RAP_FAIL(ctx, RAP_ERROR_INVALID_ARGUMENT,
                    "%s is one rank's matrix, but the context has several ranks; make it with "
                    "rap_matrix_wrap_rows",
                    name);
}

rap_local_csr rap_with_common_order(rap_context *ctx, rap_local_csr a)
{
    const rap_reduction disorder =
        rap_reduce(ctx, (rap_reduction){.maxima = {!a.sorted, a.may_repeat}});
    a.sorted = !disorder.maxima[0];
    a.may_repeat = disorder.maxima[1];
    return a;
}

bool rap_has_longer_rows(rap_context *ctx, rap_local_csr a, int64_t limit)
{
    return rap_on_any_rank(ctx,
                           rap_core_pattern(ctx, a)->count_long_rows(&ctx->queue, a, limit) > 0);
}

/* The global indices of the local ones that `columns` uses, with -1 for the others. */
static rap_host_array used_indices(rap_arena *scratch, const rap_index_map *map,
                                   rap_host_array columns)
{
    const int64_t size = rap_local_size(map);
    int64_t *used = rap_allocate_host(scratch, size, sizeof *used);
    if (!used)
        return (rap_host_array){0};
    memset(used, 0xff, (size_t)size * sizeof *used);
    for (int64_t k = 0; k < columns.count; k++)
        used[rap_at(columns, k)] = 0;
    for (int64_t local = 0; local < size; local++)
        used[local] = used[local] < 0 ? -1 : rap_global_index(map, local);
    return rap_host_numbers(used, size);
}

/* Whether any local index has another number now. */
static bool is_renumbered(rap_host_array new_index)
{
    for (int64_t local = 0; local < new_index.count; local++)
        if (rap_at(new_index, local) >= 0 && rap_at(new_index, local) != local)
            return true;
    return false;
}

/* Ghosts come before and after the own columns, so a sorted row has them at its ends. */
static bool has_ghost(const rap_dist_matrix *a, rap_host_array columns, int64_t begin, int64_t end)
{
    const int64_t lower = a->columns.lower;
    const uint64_t own = (uint64_t)a->columns.own.count;
    if (a->csr.sorted && begin < end)
        return rap_at(columns, begin) < lower ||
               (uint64_t)(rap_at(columns, end - 1) - lower) >= own;
    bool has_any = false;
    for (int64_t k = begin; k < end; k++)
        has_any |= (uint64_t)(rap_at(columns, k) - lower) >= own;
    return has_any;
}

static void find_inner_rows(rap_host_array offsets, rap_host_array columns, rap_dist_matrix *a)
{
    int64_t begin = 0;
    a->inner_begin = a->inner_end = 0;
    for (int64_t i = 0; i < a->csr.rows; i++) {
        if (has_ghost(a, columns, rap_at(offsets, i), rap_at(offsets, i + 1)))
            begin = i + 1;
        if (i + 1 - begin > a->inner_end - a->inner_begin) {
            a->inner_begin = begin;
            a->inner_end = i + 1;
        }
    }
}

rap_status rap_find_inner_rows(rap_arena *scratch, rap_dist_matrix *a)
{
    const rap_host_array offsets = rap_host_offsets(scratch, a->csr);
    const rap_host_array columns = rap_host_columns(scratch, a->csr);
    RAP_TRY(scratch->status);
    find_inner_rows(offsets, columns, a);
    return RAP_SUCCESS;
}

static rap_status rewrite_columns(rap_arena *arena, rap_arena *scratch, rap_host_array new_index,
                                  rap_host_array *columns)
{
    const rap_host_array from = *columns;
    void *home = rap_allocate(arena, from.count, from.width);
    RAP_TRY(arena->status);
    *columns = rap_write_on_host(scratch, home, from.count, from.width);
    RAP_TRY(scratch->status);
    for (int64_t k = 0; k < from.count; k++)
        rap_put(*columns, k, rap_at(new_index, rap_at(from, k)));
    rap_write_back(arena->ctx, *columns);
    return RAP_SUCCESS;
}

static rap_status finalize_columns(rap_arena *arena, rap_arena *scratch, const rap_dist_matrix *a,
                                   rap_dist_matrix *finalized)
{
    const rap_host_array offsets = rap_host_offsets(scratch, a->csr);
    rap_host_array columns = rap_host_columns(scratch, a->csr);
    RAP_TRY(scratch->status);
    const rap_host_array used = used_indices(scratch, &a->columns, columns);
    RAP_TRY(scratch->status);
    RAP_TRY(rap_make_map(arena, finalized->columns.own, used, &finalized->columns));
    finalized->csr.cols = rap_local_size(&finalized->columns);
    RAP_TRY(rap_check_fits(arena->ctx, "a rank's part of a matrix", finalized->csr, 0));
    const rap_host_array new_index = used;
    rap_renumber(&a->columns, &finalized->columns, new_index.items);
    if (is_renumbered(new_index))
        RAP_TRY(rewrite_columns(arena, scratch, new_index, &columns));
    finalized->csr.columns = columns.home;
    find_inner_rows(offsets, columns, finalized);
    return RAP_SUCCESS;
}

rap_status rap_finalize(rap_arena *arena, const rap_dist_matrix *a, rap_partition owners,
                        rap_dist_matrix *finalized)
{
    rap_dist_matrix result = *a;
    result.sell = (rap_sell){0};
    if (!rap_is_alone(arena->ctx)) {
        RAP_TRY(rap_copy_partition(arena, a->rows, &result.rows));
        RAP_TRY(rap_copy_partition(arena, owners, &result.columns.own));
        rap_arena scratch = {.ctx = arena->ctx};
        const rap_status status = finalize_columns(arena, &scratch, a, &result);
        rap_release_all(&scratch);
        RAP_TRY(status);
        RAP_TRY(rap_connect(arena, 0, &result.columns));
    }
    *finalized = result;
    return RAP_SUCCESS;
}

rap_status rap_finalize_in_place(rap_arena *arena, rap_partition owners, rap_dist_matrix *a)
{
    void *old_columns = a->csr.columns;
    RAP_TRY(rap_finalize(arena, a, owners, a));
    if (a->csr.columns != old_columns)
        rap_release(arena, old_columns);
    return RAP_SUCCESS;
}

rap_status rap_copy_dist(rap_arena *arena, const rap_dist_matrix *a, rap_dist_matrix *copy)
{
    rap_dist_matrix copied = *a;
    RAP_TRY(rap_copy_csr(arena, a->csr, &copied.csr));
    return rap_finalize(arena, &copied, a->columns.own, copy);
}

void rap_mark_distributed(const rap_dist_matrix *a, rap_matrix *matrix)
{
    if (rap_is_alone(matrix->ctx))
        return;
    const rap_index_map *columns = &a->columns;
    const int64_t sizes[] = {a->rows.first, a->rows.total, columns->own.first, columns->own.count,
                             columns->own.total};
    matrix->distributed = a;
    for (size_t k = 0; k < RAP_COUNT(sizes); k++)
        matrix->id.hash = rap_fold(matrix->id.hash, (double)sizes[k]);
    for (int64_t k = 0; k < rap_ghost_count(columns); k++)
        matrix->id.hash = rap_fold(matrix->id.hash, (double)columns->ghosts[k]);
}

rap_status rap_adopt_dist(rap_arena *arena, const rap_dist_matrix *a, rap_matrix **matrix)
{
    if (rap_is_alone(arena->ctx))
        return rap_matrix_adopt(arena, a->csr, matrix);
    rap_dist_matrix *kept = rap_allocate_host(arena, 1, sizeof *kept);
    RAP_TRY(arena->status);
    *kept = *a;
    RAP_TRY(rap_matrix_adopt(arena, a->csr, matrix));
    rap_mark_distributed(kept, *matrix);
    return RAP_SUCCESS;
}

rap_status rap_square_csr(rap_arena *arena, const rap_dist_matrix *a, rap_local_csr *square)
{
    rap_context *ctx = arena->ctx;
    const rap_index_map *map = &a->columns;
    const size_t width = rap_offset_size(a->csr.index_type);
    *square = a->csr;
    square->origin = a->rows.first - map->lower;
    if (rap_ghost_count(map) == 0)
        return RAP_SUCCESS;
    square->rows = square->cols;
    square->skipped_before = map->lower;
    square->skipped_after = map->upper;
    square->offsets = rap_allocate_zeros(arena, square->rows + 1, width);
    RAP_TRY(arena->status);
    char *own = (char *)square->offsets + (size_t)map->lower * width;
    rap_copy_within(ctx, own, a->csr.offsets, rap_offsets_bytes(a->csr));
    rap_core_pattern(ctx, a->csr)
        ->shift_offsets(&ctx->queue, own + rap_offsets_bytes(a->csr), map->upper, a->csr.nnz);
    return RAP_SUCCESS;
}

rap_dist_matrix rap_own_rows(rap_local_csr square, rap_partition rows, const rap_index_map *columns)
{
    rap_local_csr own = square;
    own.rows = rows.count;
    own.offsets =
        (char *)square.offsets + (size_t)square.skipped_before * rap_offset_size(square.index_type);
    own.skipped_before = own.skipped_after = own.origin = 0;
    return (rap_dist_matrix){.csr = own, .rows = rows, .columns = *columns};
}

rap_vec rap_row_shape(const rap_dist_matrix *a)
{
    return (rap_vec){.length = a->rows.count, .first = a->rows.first, .type = a->csr.value_type};
}

rap_vec rap_column_shape(const rap_dist_matrix *a)
{
    const rap_index_map *map = &a->columns;
    return (rap_vec){.length = map->own.count,
                     .first = map->own.first,
                     .room_before = map->lower,
                     .room_after = map->upper,
                     .type = a->csr.value_type};
}

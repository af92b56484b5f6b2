#include "amg/nodes/padding.h"

#include "amg/operator/labels.h"
#include "parallel/nodes.h"
#include "spgemm/spgemm.h"

#include <string.h>

/* The local indices in `map` of global ones, as labels. Those that it lacks get any. */
static rap_status label(rap_arena *arena, rap_arena *scratch, rap_local_csr like,
                        const rap_index_map *map, rap_host_array global, void **labels)
{
    *labels = rap_allocate_labels(arena, like, global.count);
    RAP_TRY(arena->status);
    const rap_host_array local =
        rap_write_on_host(scratch, *labels, global.count, rap_column_size(like.index_type));
    RAP_TRY(scratch->status);
    for (int64_t k = 0; k < global.count; k++)
        rap_put(local, k, rap_at(global, k) < 0 ? -1 : rap_local_index(map, rap_at(global, k)));
    rap_write_back(arena->ctx, local);
    return RAP_SUCCESS;
}

/* Extends a number for each own index of a connected map by its ghosts', in host memory. */
static rap_status add_ghosts(rap_arena *scratch, const rap_index_map *map, const int64_t *own,
                             rap_host_array *all)
{
    const size_t bytes = sizeof *own;
    int64_t *numbers = rap_allocate(scratch, rap_local_size(map), bytes);
    RAP_TRY(scratch->status);
    rap_upload(scratch->ctx, numbers + map->lower, own, (size_t)map->own.count * bytes);
    RAP_TRY(rap_exchange_halo(scratch->ctx, map, bytes, numbers));
    *all = rap_read_on_host(scratch, numbers, rap_local_size(map), bytes);
    return scratch->status;
}

/* For each of the rank's padded rows, the held row that it is, counted from `first`; or -1. */
static rap_status list_old_rows(rap_arena *scratch, const rap_node_layout *layout, int64_t first,
                                int64_t **old_rows)
{
    *old_rows = rap_allocate_host(scratch, layout->padded.count, sizeof **old_rows);
    RAP_TRY(scratch->status);
    memset(*old_rows, 0xff, (size_t)layout->padded.count * sizeof **old_rows);
    for (int64_t i = 0; i < layout->held.count; i++)
        (*old_rows)[layout->new_rows[layout->given_away + i] - layout->padded.first] = first + i;
    return RAP_SUCCESS;
}

rap_status rap_make_embedding(rap_arena *arena, const rap_node_layout *layout,
                              const rap_dist_matrix *a, rap_embedding *embedding)
{
    const rap_host_array rows = rap_host_numbers((int64_t *)layout->new_rows, layout->rows.count);
    const rap_dist_matrix shape = {.csr = a->csr, .rows = layout->rows};
    rap_index_map map;
    void *labels = NULL;
    RAP_TRY(rap_make_map(arena, layout->padded, rows, &map));
    RAP_TRY(rap_check_fits(arena->ctx, "the matrix with padded nodes",
                           rap_csr_like(a->csr, rows.count, rap_local_size(&map)), 0));
    rap_arena scratch = {.ctx = arena->ctx};
    rap_status status = label(&scratch, &scratch, a->csr, &map, rows, &labels);
    if (status == RAP_SUCCESS)
        status =
            rap_class_members(arena, &shape, labels, &map, 0, &embedding->e, &embedding->transpose);
    rap_release_all(&scratch);
    RAP_TRY(status);
    rap_adjoint_values(arena->ctx, &embedding->transpose, embedding->e.csr);
    rap_fix_transposition(arena, &embedding->transpose);
    return RAP_SUCCESS;
}

rap_status rap_pad_modes(rap_arena *arena, const rap_embedding *embedding, rap_modes modes,
                         rap_modes *padded)
{
    const rap_dist_matrix *e = &embedding->transpose.result;
    const int64_t count = modes.count;
    const size_t bytes = (size_t)count * rap_value_size(e->csr.value_type);
    RAP_TRY(rap_exchange_wide_halo(arena, &e->columns, bytes, modes.values, &modes.values));
    *padded = (rap_modes){count, rap_allocate(arena, e->csr.rows, bytes)};
    RAP_TRY(arena->status);
    rap_core_values(arena->ctx, e->csr)
        ->spmm(&arena->ctx->queue, e->csr, (rap_scalar){.re = 1},
               (rap_strided){e->csr.cols, count, count, 1, modes.values}, false, (rap_scalar){0},
               (rap_strided){e->csr.rows, count, count, 1, padded->values});
    return RAP_SUCCESS;
}

/* A row for each node, which lists the columns of all its rows. It shares their array. */
static rap_status merge_rows(rap_arena *scratch, const rap_node_layout *layout, rap_local_csr a,
                             rap_local_csr *merged)
{
    *merged = rap_csr_like(a, layout->padded.count / layout->size, a.cols);
    RAP_TRY(rap_allocate_offsets(scratch, merged));
    const rap_host_array from = rap_host_offsets(scratch, a);
    const rap_host_array to =
        rap_write_on_host(scratch, merged->offsets, merged->rows + 1, from.width);
    RAP_TRY(scratch->status);
    const int64_t skipped = rap_at(from, layout->given_away);
    for (int64_t i = layout->given_away, node = 0; i <= a.rows; i++)
        if (i == a.rows || layout->new_rows[i] % layout->size == 0)
            rap_put(to, node++, rap_at(from, i) - skipped);
    rap_write_back(scratch->ctx, to);
    merged->nnz = a.nnz - skipped;
    merged->columns = (char *)a.columns + (size_t)skipped * rap_column_size(a.index_type);
    merged->may_repeat = true;
    return RAP_SUCCESS;
}

/* The blocks that have any entry. `new_columns` has the padded row of each of a's columns. */
static rap_status find_blocks(rap_arena *scratch, const rap_node_layout *layout, rap_local_csr a,
                              rap_host_array new_columns, rap_dist_matrix *pattern)
{
    rap_context *ctx = scratch->ctx;
    int64_t *nodes = rap_allocate_host(scratch, a.cols, sizeof *nodes);
    void *node_of_column = NULL;
    rap_partition own;
    rap_local_csr list;
    RAP_TRY(scratch->status);
    for (int64_t j = 0; j < a.cols; j++)
        nodes[j] = rap_at(new_columns, j) / layout->size;
    const rap_host_array global = rap_host_numbers(nodes, a.cols);
    RAP_TRY(rap_make_partition(scratch, layout->padded.count / layout->size, &own));
    RAP_TRY(rap_make_map(scratch, own, global, &pattern->columns));
    RAP_TRY(label(scratch, scratch, a, &pattern->columns, global, &node_of_column));
    RAP_TRY(merge_rows(scratch, layout, a, &list));
    const void *columns = list.columns;
    list.cols = rap_local_size(&pattern->columns);
    list.columns = rap_allocate_labels(scratch, a, list.nnz);
    RAP_TRY(scratch->status);
    rap_operator_pattern(ctx, a)->compose_labels(&ctx->queue, list.nnz, node_of_column, columns,
                                                 list.columns);
    RAP_TRY(rap_multiply_patterns(scratch, &(rap_operands){.d = list}, &pattern->csr));
    rap_release_csr(scratch, &list);
    return RAP_SUCCESS;
}

/* Gives `a` the rows that the rank takes, after its own. */
static rap_status take_rows(rap_arena *arena, rap_arena *scratch, const rap_node_layout *layout,
                            rap_dist_matrix *a, rap_extension *taken)
{
    rap_index_map wanted;
    RAP_TRY(
        rap_make_run_map(scratch, a->rows, a->rows.first, a->rows.count + layout->taken, &wanted));
    RAP_TRY(rap_extend(arena, a, &wanted, taken));
    a->csr = taken->csr;
    a->columns = taken->columns;
    return rap_connect(scratch, 0, &a->columns);
}

static rap_status pad_pattern(rap_arena *arena, rap_arena *scratch, const rap_node_layout *layout,
                              rap_dist_matrix a, rap_padded_matrix *padded)
{
    rap_dist_matrix *to = &padded->matrix;
    rap_dist_matrix pattern = {0};
    rap_host_array columns;
    int64_t *rows = NULL;
    void *old_rows = NULL;
    void *new_columns = NULL;
    if (layout->moves_rows)
        RAP_TRY(take_rows(arena, scratch, layout, &a, &padded->taken));
    RAP_TRY(add_ghosts(scratch, &a.columns, layout->new_rows, &columns));
    RAP_TRY(find_blocks(scratch, layout, a.csr, columns, &pattern));
    RAP_TRY(rap_expand_dist(arena, &pattern, (rap_node_shape){layout->size, layout->size}, to));
    rap_fill(arena->ctx, to->csr.values, 0, rap_values_bytes(to->csr));
    RAP_TRY(label(arena, scratch, a.csr, &to->columns, columns, &new_columns));
    RAP_TRY(list_old_rows(scratch, layout, layout->given_away, &rows));
    RAP_TRY(label(arena, scratch, a.csr, &(rap_index_map){.own = rap_all_here(a.csr.rows)},
                  rap_host_numbers(rows, to->csr.rows), &old_rows));
    padded->job = (rap_padding_job){.to = to->csr,
                                    .old_rows = old_rows,
                                    .new_columns = new_columns,
                                    .first_column = to->columns.lower};
    return RAP_SUCCESS;
}

rap_status rap_pad_pattern(rap_arena *arena, const rap_node_layout *layout,
                           const rap_dist_matrix *a, rap_padded_matrix *padded)
{
    rap_arena scratch = {.ctx = arena->ctx};
    *padded = (rap_padded_matrix){0};
    const rap_status status = pad_pattern(arena, &scratch, layout, *a, padded);
    rap_release_all(&scratch);
    return status;
}

void rap_pad_values(rap_context *ctx, const rap_padded_matrix *padded, rap_local_csr a)
{
    rap_padding_job job = padded->job;
    job.from = padded->taken.csr.offsets ? rap_refresh(ctx, &padded->taken, a) : a;
    if (job.from.may_repeat)
        rap_fill(ctx, job.to.values, 0, rap_values_bytes(job.to));
    rap_nodes_values(ctx, a)->copy_rows(&ctx->queue, job);
}

static rap_status unpad_map(rap_arena *arena, rap_arena *scratch, const rap_node_layout *layout,
                            rap_local_csr like, const rap_index_map *padded, rap_index_map *held,
                            void **labels)
{
    int64_t *own = NULL;
    rap_host_array all;
    RAP_TRY(list_old_rows(scratch, layout, layout->held.first, &own));
    RAP_TRY(add_ghosts(scratch, padded, own, &all));
    RAP_TRY(rap_make_map(arena, layout->held, all, held));
    return label(arena, scratch, like, held, all, labels);
}

rap_status rap_unpad_map(rap_arena *arena, const rap_node_layout *layout, rap_local_csr like,
                         const rap_index_map *padded, rap_index_map *held, void **labels)
{
    rap_arena scratch = {.ctx = arena->ctx};
    const rap_status status = unpad_map(arena, &scratch, layout, like, padded, held, labels);
    rap_release_all(&scratch);
    return status;
}

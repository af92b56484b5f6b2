#include "parallel/transpose.h"

#include "core/nodes.h"

static bool moves_blocks(rap_local_csr a)
{
    return a.nodes.rows * a.nodes.cols > 1;
}

/* For so many entries of a transpose. */
static int64_t source_count(rap_local_csr t, int64_t entries)
{
    return moves_blocks(t) ? entries / t.nodes.rows / t.nodes.cols * 2 : entries;
}

static rap_status transpose_blocks(rap_arena *arena, rap_arena *scratch, rap_local_csr a,
                                   rap_transpose *t)
{
    rap_context *ctx = arena->ctx;
    rap_local_csr pattern;
    rap_transpose of_nodes;
    RAP_TRY(rap_node_pattern(scratch, a, &pattern));
    RAP_TRY(rap_transpose_pattern(scratch, pattern, &of_nodes));
    t->sources = rap_allocate(arena, 2 * pattern.nnz, rap_offset_size(a.index_type));
    RAP_TRY(rap_expand_pattern(arena, "the transpose", of_nodes.csr,
                               (rap_node_shape){a.nodes.cols, a.nodes.rows}, &t->csr));
    rap_core_values(ctx, a)->locate_blocks(&ctx->queue, a, of_nodes.csr, of_nodes.sources,
                                           t->sources);
    return RAP_SUCCESS;
}

static rap_status transpose_locally(rap_arena *arena, rap_local_csr a, rap_transpose *t)
{
    if (!moves_blocks(a))
        return rap_transpose_pattern(arena, a, t);
    rap_arena scratch = {.ctx = arena->ctx};
    const rap_status status = transpose_blocks(arena, &scratch, a, t);
    rap_release_all(&scratch);
    return status;
}

/* The own rows that have an entry in each neighbour's columns, as global indices. */
typedef struct referrers {
    rap_message_list out;
    int32_t *message_of_ghost;
    int64_t *last_row; /* for each message */
    int64_t *next;     /* likewise: its count, or where its next row goes */
    int64_t *rows;     /* NULL while they are counted */
} referrers;

static void visit_referrers(const rap_dist_matrix *a, rap_host_array offsets,
                            rap_host_array columns, referrers *r)
{
    for (int32_t m = 0; m < r->out.count; m++)
        r->last_row[m] = -1;
    for (int64_t i = 0; i < a->csr.rows; i++) {
        if (i >= a->inner_begin && i < a->inner_end)
            continue;
        for (int64_t k = rap_at(offsets, i); k < rap_at(offsets, i + 1); k++) {
            const int64_t ghost = rap_ghost_number(&a->columns, rap_at(columns, k));
            if (ghost < 0 || r->last_row[r->message_of_ghost[ghost]] == i)
                continue;
            const int32_t m = r->message_of_ghost[ghost];
            r->last_row[m] = i;
            if (r->rows)
                r->rows[r->next[m]] = a->rows.first + i;
            r->next[m]++;
        }
    }
}

static rap_status list_referrers(rap_arena *scratch, const rap_dist_matrix *a, referrers *r)
{
    const rap_message_list owners = a->columns.halo.in;
    const rap_host_array offsets = rap_host_offsets(scratch, a->csr);
    const rap_host_array columns = rap_host_columns(scratch, a->csr);
    *r = (referrers){.out = {rap_allocate_host(scratch, owners.count, sizeof(rap_planned_message)),
                             owners.count, 0}};
    r->message_of_ghost = rap_allocate_host(scratch, owners.items, sizeof *r->message_of_ghost);
    r->last_row = rap_allocate_host(scratch, owners.count, sizeof *r->last_row);
    r->next = rap_allocate_host(scratch, owners.count, sizeof *r->next);
    RAP_TRY(scratch->status);
    int64_t ghost = 0;
    for (int32_t m = 0; m < owners.count; m++) {
        r->next[m] = 0;
        for (int64_t n = 0; n < owners.messages[m].count; n++)
            r->message_of_ghost[ghost++] = m;
    }
    visit_referrers(a, offsets, columns, r);
    for (int32_t m = 0; m < owners.count; m++) {
        r->out.messages[m] = (rap_planned_message){owners.messages[m].rank, r->next[m]};
        r->next[m] = r->out.items;
        r->out.items += r->out.messages[m].count;
    }
    r->rows = rap_allocate_host(scratch, r->out.items, sizeof *r->rows);
    RAP_TRY(scratch->status);
    visit_referrers(a, offsets, columns, r);
    return RAP_SUCCESS;
}

/* The index map of the rows that have an entry in the rank's own columns. */
static rap_status find_row_map(rap_arena *arena, rap_arena *scratch, const rap_dist_matrix *a,
                               rap_index_map *map)
{
    referrers mine;
    rap_message_list senders;
    int64_t *theirs = NULL;
    RAP_TRY(list_referrers(scratch, a, &mine));
    RAP_TRY(rap_deliver_numbers(scratch, mine.out, mine.rows, &senders, &theirs));
    return rap_make_map(arena, a->rows, rap_host_numbers(theirs, senders.items), map);
}

/* Copies the rows of `all` for the own indices of `map`. */
static rap_status copy_own_rows(rap_arena *arena, rap_arena *scratch, rap_transpose all,
                                const rap_index_map *map, rap_transpose *own)
{
    rap_context *ctx = arena->ctx;
    const rap_host_array from = rap_host_offsets(scratch, all.csr);
    rap_local_csr *csr = &own->csr;
    *csr = all.csr;
    csr->rows = map->own.count;
    RAP_TRY(rap_allocate_offsets(arena, csr));
    const rap_host_array to = rap_write_on_host(scratch, csr->offsets, csr->rows + 1, from.width);
    RAP_TRY(scratch->status);
    const int64_t start = rap_at(from, map->lower);
    for (int64_t i = 0; i <= csr->rows; i++)
        rap_put(to, i, rap_at(from, map->lower + i) - start);
    rap_write_back(ctx, to);
    csr->nnz = rap_at(to, csr->rows);
    own->sources = rap_allocate(arena, source_count(*csr, csr->nnz), from.width);
    RAP_TRY(rap_allocate_entries(arena, csr));
    rap_copy_within(ctx, csr->columns,
                    (char *)all.csr.columns + (size_t)start * rap_column_size(csr->index_type),
                    rap_columns_bytes(*csr));
    rap_copy_within(ctx, own->sources,
                    (char *)all.sources + (size_t)source_count(*csr, start) * from.width,
                    (size_t)source_count(*csr, csr->nnz) * from.width);
    return RAP_SUCCESS;
}

static rap_status plan_across_ranks(rap_arena *arena, rap_arena *scratch, const rap_dist_matrix *a,
                                    size_t halo_bytes, rap_transposition *t)
{
    rap_dist_matrix *result = &t->result;
    rap_transpose all;
    result->rows = a->columns.own;
    RAP_TRY(find_row_map(arena, scratch, a, &result->columns));
    RAP_TRY(rap_connect(arena, halo_bytes, &result->columns));
    RAP_TRY(rap_extend(arena, a, &result->columns, &t->rows));
    RAP_TRY(transpose_locally(scratch, t->rows.csr, &all));
    rap_release(scratch, all.csr.values);
    rap_release_columns(arena, &t->rows.csr);
    RAP_TRY(copy_own_rows(arena, scratch, all, &t->rows.columns, &t->local));
    result->csr = t->local.csr;
    return rap_find_inner_rows(scratch, result);
}

rap_status rap_plan_transposition(rap_arena *arena, const rap_dist_matrix *a, size_t halo_bytes,
                                  rap_transposition *t)
{
    *t = (rap_transposition){0};
    if (rap_is_alone(arena->ctx)) {
        RAP_TRY(transpose_locally(arena, a->csr, &t->local));
        t->result = rap_dist_on_one_rank(t->local.csr);
        return RAP_SUCCESS;
    }
    rap_arena scratch = {.ctx = arena->ctx};
    const rap_status status = plan_across_ranks(arena, &scratch, a, halo_bytes, t);
    rap_release_all(&scratch);
    return status;
}

void rap_transpose_values_by(rap_context *ctx, const rap_transposition *t, rap_local_csr a,
                             rap_op op)
{
    const void *values = rap_refresh(ctx, &t->rows, a).values;
    const bool conjugated = op == RAP_OP_CONJUGATE_TRANSPOSE;
    if (moves_blocks(t->local.csr))
        rap_core_values(ctx, a)->gather_blocks(&ctx->queue, values, t->local.sources, conjugated,
                                               t->local.csr);
    else
        rap_transpose_values(ctx, &t->local, values, conjugated);
}

void rap_adjoint_values(rap_context *ctx, const rap_transposition *t, rap_local_csr a)
{
    rap_transpose_values_by(ctx, t, a, RAP_OP_CONJUGATE_TRANSPOSE);
}

void rap_fix_transposition(rap_arena *arena, rap_transposition *t)
{
    rap_release(arena, t->local.sources);
    t->local.sources = NULL;
    rap_release_csr(arena, &t->rows.csr);
    rap_release(arena, (void *)t->rows.columns.ghosts);
    t->rows.columns = (rap_index_map){0};
    rap_retire_comm_plan(arena, &t->rows.values);
}

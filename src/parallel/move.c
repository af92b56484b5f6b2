#include "parallel/move.h"

/* A rank that takes a group's rows has its own among them. */
static rap_status fetch_group(rap_arena *arena, const rap_dist_matrix *a, rap_partition owners,
                              rap_extension *rows)
{
    rap_index_map wanted;
    RAP_TRY(rap_make_run_map(arena, a->rows, owners.first, owners.count, &wanted));
    return rap_extend(arena, a, &wanted, rows);
}

rap_status rap_plan_move(rap_arena *arena, const rap_dist_matrix *a, rap_partition owners,
                         rap_move *move, rap_dist_matrix *moved)
{
    *move = (rap_move){.is_needed = rap_on_any_rank(arena->ctx, owners.count != a->rows.count)};
    *moved = *a;
    moved->rows = owners;
    if (move->is_needed) {
        RAP_TRY(fetch_group(arena, a, owners, &move->rows));
        moved->csr = move->rows.csr;
        moved->columns = move->rows.columns;
        moved->csr.rows = owners.count;
        moved->csr.nnz = owners.count > 0 ? moved->csr.nnz : 0;
    }
    return rap_finalize(arena, moved, a->columns.own, moved);
}

void rap_move_values(rap_context *ctx, const rap_move *move, rap_local_csr a)
{
    if (move->is_needed)
        (void)rap_refresh(ctx, &move->rows, a);
}

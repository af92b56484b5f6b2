#include "amg/nodes/transfers.h"

static void start(rap_unpadded *u, rap_submatrix_job job, rap_partition rows,
                  const rap_index_map *columns)
{
    job.to = rap_csr_like(job.from, rows.count, rap_local_size(columns));
    job.to.sorted = job.from.sorted;
    *u = (rap_unpadded){.job = job, .matrix = {.rows = rows, .columns = *columns}};
}

rap_status rap_plan_unpadding(rap_unpadded_transfers *t, const rap_node_layout *layout,
                              const rap_matrix *p, const rap_matrix *r)
{
    const rap_dist_matrix of_p = rap_dist_of(p);
    const rap_dist_matrix of_r = rap_dist_of(r);
    const rap_index_map own_rows = {.own = layout->padded};
    rap_index_map held;
    void *labels = NULL;
    RAP_TRY(rap_unpad_map(&t->arena, layout, of_p.csr, &own_rows, &held, &labels));
    start(&t->p, (rap_submatrix_job){.from = of_p.csr, .new_rows = labels}, layout->held,
          &of_p.columns);
    RAP_TRY(rap_unpad_map(&t->arena, layout, of_r.csr, &of_r.columns, &held, &labels));
    RAP_TRY(rap_connect(&t->arena, 0, &held));
    start(&t->r, (rap_submatrix_job){.from = of_r.csr, .new_columns = labels}, of_r.rows, &held);
    return RAP_SUCCESS;
}

static void fill(rap_context *ctx, const rap_unpadded *u)
{
    rap_nodes_values(ctx, u->job.from)->fill_submatrix(&ctx->queue, u->job);
}

static rap_status make_entries(rap_arena *arena, rap_unpadded *u)
{
    rap_context *ctx = arena->ctx;
    RAP_TRY(rap_allocate_offsets(arena, &u->job.to));
    rap_nodes_values(ctx, u->job.from)->count_submatrix(&ctx->queue, u->job);
    RAP_TRY(rap_complete_offsets(arena, "P", &u->job.to));
    fill(ctx, u);
    u->matrix.csr = u->job.to;
    u->handle = (rap_matrix){.ctx = ctx, .csr = u->job.to};
    u->handle.id = rap_identify(ctx, &u->handle.csr);
    rap_mark_distributed(&u->matrix, &u->handle);
    return RAP_SUCCESS;
}

const rap_matrix *rap_show_unpadded(rap_unpadded_transfers *t, rap_unpadded *which)
{
    rap_arena made = {.ctx = t->arena.ctx};
    if (!which->handle.ctx && make_entries(&made, which) == RAP_SUCCESS)
        rap_move_all(&made, &t->arena);
    rap_release_all(&made);
    return which->handle.ctx ? &which->handle : NULL;
}

void rap_refresh_unpadded(const rap_unpadded_transfers *t)
{
    if (t->p.handle.ctx)
        fill(t->arena.ctx, &t->p);
    if (t->r.handle.ctx)
        fill(t->arena.ctx, &t->r);
}

void rap_release_unpadded(rap_unpadded_transfers *t)
{
    rap_release_all(&t->arena);
    t->p = t->r = (rap_unpadded){0};
}

/* kernels/tentative.h has the definition of T. */
#include "amg/aggregation/tentative.h"

#include "amg/operator/labels.h"

/* The QR factors of all aggregates. An aggregate's owner computes them, from fetched rows. */
typedef struct factorisation {
    rap_modes q;          /* for the own rows */
    void *r;              /* for the own aggregates */
    void *starts;         /* of the coarse rows of each local aggregate */
    rap_index_map coarse; /* those rows */
    bool has_nodes;       /* each aggregate has a coarse row for each mode */
} factorisation;

/* An aggregate on which some modes are dependent gets coarse rows of zeros for them, unless those
 * would be more than this fraction of all. A line of nodes has one in six. */
static const double MOST_PADDING = 0.25;

static rap_status pad_ranks(rap_arena *scratch, rap_local_csr a, const rap_index_map *aggregates,
                            factorisation *f)
{
    rap_context *ctx = scratch->ctx;
    const rap_aggregation_value_kernels *kernels = rap_aggregation_values(ctx, a);
    void *ranks = rap_own_items(aggregates, rap_offset_size(a.index_type), f->starts);
    const int64_t missing = rap_count_of_ranks(
        ctx, kernels->count_missing_ranks(&ctx->queue, aggregates->own.count, ranks, f->q.count));
    f->has_nodes = (double)missing <= MOST_PADDING * (double)(aggregates->own.total * f->q.count);
    if (f->has_nodes)
        kernels->fill_ranks(&ctx->queue, aggregates->own.count, f->q.count, ranks);
    return ctx->ranks.failure;
}

static rap_status factorise(rap_coarsening *job, const rap_unknowns *unknowns,
                            const rap_aggregates *aggregates, factorisation *f)
{
    rap_arena *scratch = job->scratch;
    rap_context *ctx = scratch->ctx;
    const rap_local_csr a = job->a->matrix.csr;
    const rap_modes modes = unknowns->modes;
    const size_t row_bytes = (size_t)modes.count * rap_value_size(a.value_type);
    rap_dist_matrix labels;
    rap_transposition members;
    RAP_TRY(rap_class_members(scratch, &job->a->matrix, aggregates->of_row, &aggregates->map,
                              row_bytes, &labels, &members));
    rap_release_csr(scratch, &labels.csr);
    const rap_index_map *rows = &members.result.columns;
    const rap_modes q = {modes.count, rap_allocate(scratch, rap_local_size(rows), row_bytes)};
    f->r = rap_allocate(scratch, aggregates->map.own.count * modes.count, row_bytes);
    f->starts = rap_allocate_counts(scratch, a, rap_local_size(&aggregates->map));
    RAP_TRY(scratch->status);
    RAP_TRY(rap_fill_around(ctx, rows, row_bytes, modes.values, q.values));
    rap_aggregation_values(ctx, a)->orthonormalise(
        &ctx->queue, members.result.csr, q, f->r,
        rap_own_items(&aggregates->map, rap_offset_size(a.index_type), f->starts));
    RAP_TRY(rap_send_back(ctx, &rows->halo, row_bytes, RAP_REPLACE, q.values));
    f->q = (rap_modes){modes.count, rap_own_items(rows, row_bytes, q.values)};
    f->has_nodes = false;
    if (rap_are_nodes_of(job->a, unknowns->nodes) && modes.count <= RAP_MOST_NODE_ROWS)
        RAP_TRY(pad_ranks(scratch, a, &aggregates->map, f));
    return rap_derive_map(scratch, &labels.columns, a, f->starts, &f->coarse);
}

static rap_status hand_over(rap_coarsening *job, const rap_index_map *aggregates,
                            const factorisation *f, const rap_unknowns *unknowns)
{
    rap_arena *kept = job->kept;
    rap_context *ctx = kept->ctx;
    const rap_local_csr t = job->p.csr;
    const int64_t rows = f->coarse.own.count;
    const int64_t modes = f->q.count;
    rap_unknowns *coarse = rap_allocate_host(kept, 1, sizeof *coarse);
    void *of_row = rap_allocate_labels(kept, t, rows);
    const rap_modes coarse_modes = {modes, rap_allocate_values(kept, t, rows * modes)};
    RAP_TRY(kept->status);
    rap_aggregation_values(ctx, t)->coarsen_modes(
        &ctx->queue, aggregates->own.count,
        rap_own_items(aggregates, rap_offset_size(t.index_type), f->starts), f->r, coarse_modes,
        of_row);
    coarse->nodes = (rap_nodes){.count = modes > 1 ? aggregates->own.count : rows,
                                .of_row = modes > 1 ? of_row : NULL,
                                .size = f->has_nodes ? (int32_t)modes : 0,
                                .translations = unknowns->nodes.translations};
    coarse->modes = coarse_modes;
    coarse->is_skew = unknowns->is_skew;
    job->transfer.handover = coarse;
    job->transfer.coarse_mode = modes == 1 ? coarse_modes.values : NULL;
    return RAP_SUCCESS;
}

rap_status rap_make_tentative_p(rap_coarsening *job, const rap_unknowns *unknowns,
                                const rap_aggregates *aggregates)
{
    rap_context *ctx = job->kept->ctx;
    const rap_dist_matrix *a = &job->a->matrix;
    const rap_aggregation_value_kernels *kernels = rap_aggregation_values(ctx, a->csr);
    factorisation f;
    RAP_TRY(factorise(job, unknowns, aggregates, &f));
    job->p =
        (rap_dist_matrix){.csr = rap_csr_like(a->csr, a->rows.count, rap_local_size(&f.coarse)),
                          .rows = a->rows,
                          .columns = f.coarse};
    rap_local_csr *t = &job->p.csr;
    t->sorted = true;
    if (f.has_nodes)
        t->nodes = (rap_node_shape){unknowns->nodes.size, (int32_t)f.q.count};
    RAP_TRY(rap_allocate_offsets(job->kept, t));
    kernels->count_tentative(&ctx->queue, aggregates->of_row, f.starts, *t);
    RAP_TRY(rap_complete_offsets(job->kept, "P", t));
    kernels->fill_tentative(&ctx->queue, aggregates->of_row, f.starts, f.q, *t);
    RAP_TRY(rap_finalize_in_place(job->kept, f.coarse.own, &job->p));
    return hand_over(job, &aggregates->map, &f, unknowns);
}

#include "amg/classical/interpolation.h"
#include "amg/classical/truncation.h"
#include "amg/operator/labels.h"

enum { PASSES = 2 };

/* Gives every point, ghosts too, the local index in `coarse` of the coarse point that it follows.
 */
static rap_status label_points(rap_arena *scratch, const rap_index_map *points, rap_local_csr graph,
                               rap_numbering numbering, rap_index_map *coarse, void **labels)
{
    rap_context *ctx = scratch->ctx;
    const rap_classical_value_kernels *kernels = rap_classical_values(ctx, graph);
    int64_t *numbers[2] = {rap_allocate(scratch, graph.rows, sizeof(int64_t)),
                           rap_allocate(scratch, graph.rows, sizeof(int64_t))};
    RAP_TRY(scratch->status);
    kernels->label_coarse_points(
        &ctx->queue, points->own.count,
        rap_own_items(points, rap_offset_size(graph.index_type), numbering.numbers),
        numbering.coarse.own.first, numbers[0] + points->lower);
    RAP_TRY(rap_exchange_halo(ctx, points, sizeof(int64_t), numbers[0]));
    for (int pass = 1; pass <= PASSES; pass++) {
        kernels->pass_labels_on(&ctx->queue, graph, numbers[1 - pass % 2], numbers[pass % 2]);
        RAP_TRY(rap_exchange_halo(ctx, points, sizeof(int64_t), numbers[pass % 2]));
    }
    RAP_TRY(rap_localise(scratch, numbering.coarse.own, graph, numbers[PASSES % 2], graph.rows,
                         coarse, labels));
    rap_release(scratch, numbers[0]);
    rap_release(scratch, numbers[1]);
    return RAP_SUCCESS;
}

rap_status rap_interpolate_aggressively(const rap_coarsening *job, rap_strength strength,
                                        rap_numbering numbering, rap_dist_matrix *p)
{
    rap_arena *scratch = job->scratch;
    const rap_dist_matrix *a = &job->a->matrix;
    rap_aggressive_job in = {.strength = strength, .coarse = numbering.numbers};
    void *labels = NULL;
    rap_local_csr t;
    *p = (rap_dist_matrix){.rows = a->rows};
    RAP_TRY(label_points(scratch, &a->columns, strength.graph, numbering, &p->columns, &labels));
    in.labels = labels;
    RAP_TRY(rap_label_matrix(scratch, strength.graph, labels, rap_local_size(&p->columns), &t));
    RAP_TRY(rap_multiply_once(scratch, rap_own_rows(strength.graph, a->rows, &a->columns).csr, t,
                              RAP_ANY_ORDER, &in.product));
    rap_release_csr(scratch, &t);
    RAP_TRY(rap_shape_truncated(job, in.product, numbering, &p->csr));
    rap_classical_values(scratch->ctx, p->csr)->fill_aggressive(&scratch->ctx->queue, in, p->csr);
    return RAP_SUCCESS;
}

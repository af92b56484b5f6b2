#include "amg/low_order/low_order.h"

#include "parallel/nodes.h"

#include <math.h>

/* The sample has one row in so many. */
enum { SAMPLE_STRIDE = 64 };

/* The miss that is left is about 0.02 on well-shaped P2 and Q2 elements, and 0.3 on stretched ones.
 * Any bound from 0.05 to 0.2 has found the boundary layers tried. One round leaves no such gap. */
enum { TEST_ROUNDS = 2, TEST_SWEEPS = 4 };
static const double LARGEST_MISS = 0.1;

static const rap_low_order_value_kernels *kernels_of(const rap_operator *op)
{
    return RAP_VALUE_KERNELS(rap_low_order_value_tables, op->ctx, op->square);
}

double rap_sample_vertices(const rap_operator *op)
{
    const int64_t count =
        kernels_of(op)->count_vertices(&op->ctx->queue, op->square, SAMPLE_STRIDE);
    return (double)(SAMPLE_STRIDE * rap_count_of_ranks(op->ctx, count)) /
           (double)op->matrix.rows.total;
}

static rap_status sign_rows(rap_arena *scratch, const rap_operator *op, rap_vertex_job *in)
{
    rap_context *ctx = op->ctx;
    const rap_index_map *points = &op->matrix.columns;
    rap_row_signature *own = rap_allocate(scratch, points->own.count, sizeof *own);
    void *all = NULL;
    in->bits = rap_allocate(scratch, op->square.rows, sizeof *in->bits);
    in->lengths = rap_allocate(scratch, op->square.rows, sizeof *in->lengths);
    RAP_TRY(scratch->status);
    kernels_of(op)->find_bits_and_lengths(&ctx->queue, *in, points->own.first);
    RAP_TRY(rap_exchange_halo(ctx, points, sizeof *in->bits, in->bits));
    RAP_TRY(rap_exchange_halo(ctx, points, sizeof *in->lengths, in->lengths));
    kernels_of(op)->find_signatures(&ctx->queue, *in, own);
    RAP_TRY(rap_exchange_wide_halo(scratch, points, sizeof *own, own, &all));
    in->signatures = all;
    return RAP_SUCCESS;
}

rap_status rap_find_vertices(rap_coarsening *job, rap_low_order *space)
{
    const rap_operator *op = job->a;
    rap_vertex_job *in = &space->vertices;
    *in = (rap_vertex_job){.a = op->square, .diagonal = op->diagonal};
    in->roles = rap_allocate(job->scratch, op->square.rows, sizeof *in->roles);
    RAP_TRY(sign_rows(job->scratch, op, in));
    job->points = op->matrix.rows.total;
    job->coarse_points =
        rap_count_of_ranks(op->ctx, kernels_of(op)->find_roles(&op->ctx->queue, *in));
    return rap_exchange_halo(op->ctx, &op->matrix.columns, sizeof *in->roles, in->roles);
}

static rap_status find_parents(rap_arena *scratch, const rap_operator *op, rap_vertex_job *in)
{
    const int64_t rows = op->matrix.rows.count;
    in->parent_counts = rap_allocate(scratch, rows, sizeof *in->parent_counts);
    in->parents = rap_allocate_labels(scratch, op->square, rows * RAP_MOST_PARENTS);
    RAP_TRY(scratch->status);
    kernels_of(op)->find_parents(&op->ctx->queue, *in);
    return RAP_SUCCESS;
}

/* By a Chebyshev polynomial of the fourth kind, from its roots. The vectors take turns, and an even
 * number of sweeps leaves the result in x. */
static void smooth(const rap_operator *op, rap_vec x, rap_vec other)
{
    const double pi = acos(-1);
    const rap_vec turns[2] = {x, other};
    for (int sweep = 0; sweep < TEST_SWEEPS; sweep++) {
        const rap_fused_spmv jacobi = {
            .scales = rap_l1_inverse(op),
            .y = turns[sweep % 2].values,
            .result = turns[1 - sweep % 2].values,
            .alpha = 1 / pow(sin(pi * (sweep + 1) / (2 * TEST_SWEEPS + 1)), 2),
            .beta = 1};
        rap_run_spmv(op->ctx, &op->matrix, turns[sweep % 2], jacobi);
    }
}

/* Starts from ones at the vertices and zeros between them. Each round smooths that, and takes off
 * what the vertices interpolate. Returns what is left, with its ghosts. */
static const void *find_misses(const rap_coarsening *job, rap_vertex_job in)
{
    const rap_operator *op = job->a;
    rap_context *ctx = op->ctx;
    rap_vec x = rap_work_vec(op, job->vectors, 0);
    kernels_of(op)->start_test_vector(&ctx->queue, in, x.values);
    for (int round = 1; round <= TEST_ROUNDS; round++) {
        const rap_vec next = rap_work_vec(op, job->vectors, round % 2);
        smooth(op, x, next);
        kernels_of(op)->find_misses(&ctx->queue, in, rap_fill_ghosts(ctx, &op->matrix.columns, x),
                                    next.values);
        x = next;
    }
    return rap_fill_ghosts(ctx, &op->matrix.columns, x);
}

rap_status rap_split_at_vertices(rap_coarsening *job, rap_low_order *space)
{
    const rap_operator *op = job->a;
    const rap_splitting splitting = {
        rap_allocate_counts(job->scratch, op->square, op->square.rows)};
    RAP_TRY(find_parents(job->scratch, op, &space->vertices));
    kernels_of(op)->mark_coarse(&op->ctx->queue, space->vertices, find_misses(job, space->vertices),
                                LARGEST_MISS, splitting.marks);
    RAP_TRY(rap_number_coarse_points(job->scratch, &op->matrix.columns, op->square, splitting,
                                     &space->numbering));
    job->coarse_points = space->numbering.coarse.own.total;
    return RAP_SUCCESS;
}

rap_status rap_interpolate_from_vertices(rap_coarsening *job, const rap_low_order *space)
{
    const rap_operator *op = job->a;
    const rap_numbering numbering = space->numbering;
    rap_dist_matrix *p = &job->p;
    rap_partition owners;
    *p = (rap_dist_matrix){
        .csr = rap_csr_like(op->square, op->matrix.rows.count, rap_local_size(&numbering.coarse)),
        .rows = op->matrix.rows,
        .columns = numbering.coarse};
    p->csr.sorted = true;
    RAP_TRY(rap_allocate_offsets(job->kept, &p->csr));
    kernels_of(op)->count_p(&op->ctx->queue, space->vertices, numbering.numbers, p->csr);
    RAP_TRY(rap_complete_offsets(job->kept, "P", &p->csr));
    kernels_of(op)->fill_p(&op->ctx->queue, space->vertices, numbering.numbers, p->csr);
    job->choices = (rap_classical_choices){.is_low_order = true};
    RAP_TRY(
        rap_merge_partition(job->scratch, numbering.coarse.own, job->options->rank_rows, &owners));
    return rap_finalize_in_place(job->kept, owners, p);
}

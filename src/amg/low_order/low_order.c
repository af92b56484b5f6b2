#include "amg/low_order/low_order.h"

#include "parallel/nodes.h"

#include <math.h>

/* The sample has one row in so many. */
enum { SAMPLE_STRIDE = 64 };

/* The largest miss that is left is 0.01 to 0.09 on well-shaped P2 and Q2 elements. It is over 0.15
 * on elements that are 5 times as wide as they are high, and 0.5 in a boundary layer. */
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

static size_t row_bytes_of(const rap_vertex_job *in)
{
    return (size_t)in->modes.count * rap_value_size(in->a.value_type);
}

static rap_status find_points(const rap_coarsening *job, rap_low_order *space)
{
    const rap_operator *op = job->a;
    rap_vertex_job *in = &space->vertices;
    *in = (rap_vertex_job){.a = op->square, .point_rows = (int32_t)job->given.block_size};
    space->points = op->matrix.columns;
    if (in->point_rows == 1)
        return RAP_SUCCESS;
    in->modes.count = job->given.modes.count;
    RAP_TRY(rap_node_pattern(job->scratch, op->square, &in->a));
    RAP_TRY(rap_map_of_nodes(job->scratch, &op->matrix.columns, in->point_rows, &space->points));
    RAP_TRY(rap_connect(job->scratch, 0, &space->points));
    return rap_exchange_wide_halo(job->scratch, &op->matrix.columns, row_bytes_of(in),
                                  job->given.modes.values, &in->modes.values);
}

static rap_status sign_rows(rap_arena *scratch, const rap_operator *op, const rap_index_map *points,
                            rap_vertex_job *in)
{
    rap_context *ctx = op->ctx;
    rap_row_signature *own = rap_allocate(scratch, points->own.count, sizeof *own);
    void *all = NULL;
    in->bits = rap_allocate(scratch, in->a.rows, sizeof *in->bits);
    in->lengths = rap_allocate(scratch, in->a.rows, sizeof *in->lengths);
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
    RAP_TRY(find_points(job, space));
    in->roles = rap_allocate(job->scratch, in->a.rows, sizeof *in->roles);
    RAP_TRY(sign_rows(job->scratch, op, &space->points, in));
    job->points = space->points.own.total;
    job->coarse_points =
        rap_count_of_ranks(op->ctx, kernels_of(op)->find_roles(&op->ctx->queue, *in));
    return rap_exchange_halo(op->ctx, &space->points, sizeof *in->roles, in->roles);
}

static rap_status find_parents(rap_arena *scratch, const rap_operator *op, rap_vertex_job *in)
{
    const int64_t points = op->matrix.rows.count / in->point_rows;
    in->parent_counts = rap_allocate(scratch, points, sizeof *in->parent_counts);
    in->parents = rap_allocate_labels(scratch, op->square, points * RAP_MOST_PARENTS);
    in->is_fixed = rap_allocate(scratch, op->square.rows, sizeof *in->is_fixed);
    RAP_TRY(scratch->status);
    kernels_of(op)->find_parents(&op->ctx->queue, *in);
    kernels_of(op)->find_fixed_rows(&op->ctx->queue, op->square, op->diagonal, in->is_fixed);
    return rap_exchange_halo(op->ctx, &op->matrix.columns, sizeof *in->is_fixed, in->is_fixed);
}

/* The scalar matrix that smooths the test vector. */
typedef struct test_matrix {
    rap_dist_matrix a;
    const void *l1_inverse;
} test_matrix;

static rap_status find_test_matrix(rap_arena *scratch, const rap_operator *op, rap_low_order *space,
                                   test_matrix *test)
{
    rap_vertex_job *in = &space->vertices;
    *test = (test_matrix){op->matrix, rap_l1_inverse(op)};
    if (in->point_rows == 1)
        return RAP_SUCCESS;
    void *l1_inverse = rap_allocate_values(scratch, in->a, space->points.own.count);
    in->a.values = rap_allocate_values(scratch, in->a, in->a.nnz);
    RAP_TRY(scratch->status);
    kernels_of(op)->find_traces(&op->ctx->queue, *in, op->square, l1_inverse);
    *test = (test_matrix){rap_own_rows(in->a, space->points.own, &space->points), l1_inverse};
    return RAP_SUCCESS;
}

/* By a Chebyshev polynomial of the fourth kind, from its roots. The vectors take turns, and an even
 * number of sweeps leaves the result in x. */
static void smooth(rap_context *ctx, const test_matrix *test, rap_vec x, rap_vec other)
{
    const double pi = acos(-1);
    const rap_vec turns[2] = {x, other};
    for (int sweep = 0; sweep < TEST_SWEEPS; sweep++) {
        const rap_fused_spmv jacobi = {
            .scales = test->l1_inverse,
            .y = turns[sweep % 2].values,
            .result = turns[1 - sweep % 2].values,
            .alpha = 1 / pow(sin(pi * (sweep + 1) / (2 * TEST_SWEEPS + 1)), 2),
            .beta = 1,
            .is_rounded = true};
        rap_run_spmv(ctx, &test->a, turns[sweep % 2], jacobi);
    }
}

/* Starts from ones at the vertices and zeros between them. Each round smooths that, and takes off
 * what the vertices interpolate. Returns what is left, with its ghosts. */
static const void *find_misses(const rap_coarsening *job, const test_matrix *test,
                               rap_vertex_job in)
{
    const rap_operator *op = job->a;
    rap_context *ctx = op->ctx;
    const rap_vec shape = rap_column_shape(&test->a);
    rap_vec x = rap_scratch_vec(job->vectors, 0, shape);
    kernels_of(op)->start_test_vector(&ctx->queue, in, x.values);
    for (int round = 1; round <= TEST_ROUNDS; round++) {
        const rap_vec next = rap_scratch_vec(job->vectors, round % 2, shape);
        smooth(ctx, test, x, next);
        kernels_of(op)->find_misses(&ctx->queue, in, rap_fill_ghosts(ctx, &test->a.columns, x),
                                    next.values);
        x = next;
    }
    return rap_fill_ghosts(ctx, &test->a.columns, x);
}

rap_status rap_split_at_vertices(rap_coarsening *job, rap_low_order *space)
{
    const rap_operator *op = job->a;
    rap_vertex_job *in = &space->vertices;
    const rap_splitting splitting = {rap_allocate_counts(job->scratch, in->a, in->a.rows)};
    test_matrix test;
    RAP_TRY(find_parents(job->scratch, op, in));
    RAP_TRY(find_test_matrix(job->scratch, op, space, &test));
    kernels_of(op)->mark_coarse(&op->ctx->queue, *in, find_misses(job, &test, *in), LARGEST_MISS,
                                splitting.marks);
    RAP_TRY(rap_number_coarse_points(job->scratch, &space->points, in->a, splitting,
                                     &space->numbering));
    job->coarse_points = space->numbering.coarse.own.total;
    return RAP_SUCCESS;
}

/* Makes it the job's P, with an entry for each pair of points. */
static rap_status find_pattern_of_p(rap_coarsening *job, const rap_low_order *space)
{
    const rap_operator *op = job->a;
    const rap_vertex_job in = space->vertices;
    const rap_numbering numbering = space->numbering;
    rap_dist_matrix *p = &job->p;
    *p = (rap_dist_matrix){
        .csr = rap_csr_like(in.a, space->points.own.count, rap_local_size(&numbering.coarse)),
        .rows = space->points.own,
        .columns = numbering.coarse};
    p->csr.sorted = true;
    RAP_TRY(rap_allocate_offsets(job->kept, &p->csr));
    kernels_of(op)->count_p(&op->ctx->queue, in, numbering.numbers, p->csr);
    RAP_TRY(rap_complete_offsets(job->kept, "P", &p->csr));
    kernels_of(op)->fill_p(&op->ctx->queue, in, numbering.numbers, p->csr);
    return rap_merge_and_finalize(job->kept, job->scratch, job->options->rank_rows / in.point_rows,
                                  p);
}

/* The coarse nodes' modes go to the ranks that own those after merging. */
static rap_status hand_over_modes(rap_coarsening *job, const rap_low_order *space,
                                  rap_partition owners)
{
    rap_context *ctx = job->a->ctx;
    const rap_vertex_job *in = &space->vertices;
    const rap_partition before = space->numbering.coarse.own;
    const size_t bytes = (size_t)in->point_rows * row_bytes_of(in);
    rap_given_unknowns *coarse = rap_allocate_host(job->kept, 1, sizeof *coarse);
    void *modes = rap_allocate(job->kept, owners.count, bytes);
    void *injected = rap_allocate(job->scratch, before.count, bytes);
    void *all = NULL;
    rap_index_map map;
    RAP_TRY(job->kept->status);
    RAP_TRY(job->scratch->status);
    kernels_of(job->a)->inject_modes(&ctx->queue, *in, space->numbering.numbers, injected);
    RAP_TRY(rap_make_run_map(job->scratch, before, owners.first, owners.count, &map));
    RAP_TRY(rap_exchange_wide_halo(job->scratch, &map, bytes, injected, &all));
    if (owners.count > 0)
        rap_copy_within(ctx, modes,
                        (char *)all + (size_t)rap_local_index(&map, owners.first) * bytes,
                        (size_t)owners.count * bytes);
    *coarse = (rap_given_unknowns){.block_size = in->point_rows, .modes = {in->modes.count, modes}};
    job->transfer.coarse_unknowns = coarse;
    return RAP_SUCCESS;
}

static rap_status expand_to_nodes(rap_coarsening *job, const rap_low_order *space)
{
    const int32_t size = space->vertices.point_rows;
    rap_dist_matrix pattern = job->p;
    RAP_TRY(rap_expand_dist(job->kept, &pattern, (rap_node_shape){size, size}, &job->p));
    rap_release_csr(job->kept, &pattern.csr);
    return hand_over_modes(job, space, pattern.columns.own);
}

rap_status rap_interpolate_from_vertices(rap_coarsening *job, const rap_low_order *space)
{
    const rap_operator *op = job->a;
    RAP_TRY(find_pattern_of_p(job, space));
    if (space->vertices.point_rows > 1)
        RAP_TRY(expand_to_nodes(job, space));
    kernels_of(op)->weigh_p(&op->ctx->queue, space->vertices, space->numbering.numbers, job->p.csr);
    job->choices = (rap_classical_choices){.is_low_order = true};
    return RAP_SUCCESS;
}

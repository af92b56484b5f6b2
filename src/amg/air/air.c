/* Reduction multigrid with an approximate ideal restriction (AIR), for transport. R comes from a
 * polynomial, as in AIRG (Dargaville et al., arXiv 2408.08262); kernels/values.h has the
 * formula. Each fine point takes one coarse point's correction, and R and R A P lose their small
 * entries. Every pattern is then frozen, so that renewing R takes one numeric product. */
#include "amg/air/kernels.h"
#include "amg/coarsen/coarsen.h"
#include "amg/method.h"
#include "amg/operator/diagonal.h"
#include "amg/operator/drop.h"
#include "amg/operator/labels.h"
#include "parallel/move.h"

/* By fallback level: the least entry of R, and the least of R A P beside the largest in its row.
 * With three times the first pair, recirculating flow takes half as many iterations again. */
static const double LEAST_IN_R[] = {0.01, 0.1};
static const double LEAST_IN_COARSE_A[] = {0.001, 0.02};

typedef struct renewal {
    rap_reduction_job factors;
    rap_extension right_rows;
    rap_spgemm_plan plan;
    rap_drop_plan drop; /* from the product to R */
    rap_move move;      /* of R's rows, where ranks merge */
} renewal;

static const rap_air_value_kernels *air_kernels(const rap_context *ctx, rap_local_csr a)
{
    return RAP_VALUE_KERNELS(rap_air_value_tables, ctx, a);
}

static void invert_diagonal(const rap_operator *op, void *inverse)
{
    rap_invert_plain_diagonal(op, rap_own_values(op, inverse).values);
    (void)rap_exchange_values(op, inverse);
}

static void multiply_factors(const rap_operator *op, const renewal *state, rap_local_csr product)
{
    rap_context *ctx = op->ctx;
    rap_reduction_job factors = state->factors;
    factors.a = op->square;
    air_kernels(ctx, op->square)->fill_reduction(&ctx->queue, factors);
    rap_compute_spgemm(&state->plan, factors.left,
                       rap_refresh(ctx, &state->right_rows, factors.right), product);
}

static void renew(const void *self, const rap_operator *op)
{
    const renewal *state = self;
    invert_diagonal(op, state->factors.inverse);
    multiply_factors(op, state, state->drop.full);
    rap_drop_entries(op->ctx, &state->drop);
    rap_move_values(op->ctx, &state->move, state->drop.kept);
}

static rap_status shape_factors(rap_arena *arena, const rap_operator *op, rap_numbering numbering,
                                double least, rap_reduction_job *job)
{
    rap_context *ctx = arena->ctx;
    const rap_local_csr a = op->square;
    const rap_air_value_kernels *kernels = air_kernels(ctx, a);
    *job = (rap_reduction_job){.a = a,
                               .numbers = numbering.numbers,
                               .least = least,
                               .inverse = rap_allocate_values(arena, a, a.rows),
                               .left = rap_csr_like(a, numbering.coarse.own.count, a.cols),
                               .right = rap_csr_like(a, op->matrix.rows.count, a.cols)};
    job->left.sorted = job->right.sorted = a.sorted;
    RAP_TRY(rap_allocate_offsets(arena, &job->left));
    RAP_TRY(rap_allocate_offsets(arena, &job->right));
    invert_diagonal(op, job->inverse);
    kernels->count_reduction(&ctx->queue, *job);
    RAP_TRY(rap_complete_offsets(arena, "a factor of R", &job->left));
    RAP_TRY(rap_complete_offsets(arena, "a factor of R", &job->right));
    job->left_sources = rap_allocate_counts(arena, a, job->left.nnz);
    job->right_sources = rap_allocate_counts(arena, a, job->right.nnz);
    RAP_TRY(arena->status);
    kernels->list_reduction(&ctx->queue, *job);
    return RAP_SUCCESS;
}

/* The level's arena takes the plan's memory over, so that the plan needs no release of its own. */
static rap_status plan_product(rap_coarsening *job, renewal *state, rap_local_csr *product)
{
    const rap_dist_matrix *a = &job->a->matrix;
    const rap_dist_matrix right = {
        .csr = state->factors.right, .rows = a->rows, .columns = a->columns};
    RAP_TRY(rap_extend(job->kept, &right, &a->columns, &state->right_rows));
    const rap_status status = rap_plan_spgemm(&state->plan, state->factors.left,
                                              rap_extended(&state->right_rows, right.csr),
                                              RAP_SORTED_ROWS, job->allowance, job->kept, product);
    rap_move_all(&state->plan.arena, job->kept);
    return status;
}

static rap_status make_r(rap_coarsening *job, rap_numbering numbering)
{
    rap_arena *kept = job->kept;
    renewal *state = rap_allocate_host(kept, 1, sizeof *state);
    rap_dist_matrix product = {.rows = numbering.coarse.own};
    const rap_drop_rule rule = {.size = LEAST_IN_R[job->fallback]};
    rap_dist_matrix sparse_r;
    RAP_TRY(kept->status);
    *state = (renewal){0};
    RAP_TRY(shape_factors(kept, job->a, numbering, rule.size / 2, &state->factors));
    RAP_TRY(plan_product(job, state, &product.csr));
    product.columns = state->right_rows.columns;
    multiply_factors(job->a, state, product.csr);
    RAP_TRY(rap_plan_drop(kept, &product, rule, &state->drop, &sparse_r));
    RAP_TRY(rap_plan_move(kept, &sparse_r, job->p.columns.own, &state->move, &job->r));
    rap_move_values(kept->ctx, &state->move, sparse_r.csr);
    job->transfer.has_own_r = true;
    job->transfer.renewal.run = renew;
    job->transfer.renewal.state = state;
    job->transfer.renewal.comms[0] = &state->right_rows.values;
    job->transfer.renewal.comms[1] = &state->move.rows.values;
    job->transfer.renewal.products = rap_multiplications(&state->plan);
    job->transfer.renewal.schedule_bytes = state->plan.schedule_bytes;
    return RAP_SUCCESS;
}

static rap_status make_p(rap_coarsening *job, rap_numbering numbering, rap_dist_matrix *p)
{
    rap_context *ctx = job->kept->ctx;
    const rap_operator *op = job->a;
    const rap_local_csr a = op->matrix.csr;
    void *labels = rap_allocate_labels(job->scratch, a, a.rows);
    rap_partition owners;
    RAP_TRY(job->scratch->status);
    air_kernels(ctx, a)->label_by_strongest(&ctx->queue, op->square, op->diagonal.positions,
                                            numbering.numbers, labels);
    *p = (rap_dist_matrix){.rows = op->matrix.rows, .columns = numbering.coarse};
    RAP_TRY(rap_label_matrix(job->kept, a, labels, rap_local_size(&numbering.coarse), &p->csr));
    RAP_TRY(
        rap_merge_partition(job->scratch, numbering.coarse.own, job->options->rank_rows, &owners));
    return rap_finalize_in_place(job->kept, owners, p);
}

static rap_status find_strength(rap_coarsening *job)
{
    return rap_find_ties(job->scratch, job->a, job->options->strength_threshold, &job->graph);
}

/* The numbering is the job's work. The smoother keeps its numbers. */
static rap_status split(rap_coarsening *job)
{
    const rap_index_map *points = &job->a->matrix.columns;
    rap_numbering *numbering = job->work;
    rap_splitting splitting;
    RAP_TRY(rap_split_for_reduction(job->scratch, points, job->graph, &splitting));
    RAP_TRY(rap_number_coarse_points(job->scratch, points, job->graph, splitting, numbering));
    rap_move_buffer(job->scratch, splitting.marks, job->kept);
    job->transfer.coarse_numbers = numbering->numbers;
    job->points = points->own.total;
    job->coarse_points = numbering->coarse.own.total;
    return RAP_SUCCESS;
}

static rap_status interpolate(rap_coarsening *job)
{
    const rap_numbering *numbering = job->work;
    job->transfer.drop_fraction = LEAST_IN_COARSE_A[job->fallback];
    if (job->fallback > 0)
        job->note = RAP_NOTE_LEAN_P;
    RAP_TRY(make_p(job, *numbering, &job->p));
    return make_r(job, *numbering);
}

/* Its levels shrink by only a quarter each. */
static double relative_cost(const rap_amg_options *options, int64_t modes)
{
    (void)options, (void)modes;
    return 4;
}

const rap_amg_method rap_air = {
    .name = "AIR",
    .takes_weights_update = true,
    .has_renewals = true,
    .needs_current_weights = true,
    .default_threshold = 0.5,
    .default_smoother = RAP_SMOOTHER_FC_JACOBI,
    .default_levels = RAP_MAX_LEVELS,
    .small_degree = 2,
    .large_degree = 2,
    .last_fallback = RAP_COUNT(LEAST_IN_R) - 1,
    .relative_cost = relative_cost,
    .work_bytes = sizeof(rap_numbering),
    .find_strength = find_strength,
    .split = split,
    .interpolate = interpolate,
};

/* Reduction multigrid with an approximate ideal restriction (AIR), for transport. R comes from a
 * polynomial, as in AIRG (Dargaville et al., arXiv 2408.08262); kernels/reduction.h has the
 * formula. Each fine point takes one coarse point's correction, and R and R A P lose their small
 * entries. Every pattern is then frozen, so that renewing R takes one numeric product. */
#include "amg/coarsen/coarsen.h"
#include "amg/labels.h"
#include "amg/sieve.h"
#include "amg/transfer/transfer.h"
#include "parallel/move.h"

/* By leanness: the least entry of R, and the least of R A P beside the largest in its row. With
 * three times the first pair, recirculating flow takes half as many iterations again. */
static const double LEAST_IN_R[] = {0.01, 0.1};
static const double LEAST_IN_COARSE_A[] = {0.001, 0.02};

typedef struct renewal {
    rap_reduction_job factors;
    rap_extension right_rows;
    rap_spgemm_plan plan;
    rap_sieve sieve; /* from the product to R */
    rap_move move;   /* of R's rows, where ranks merge */
} renewal;

static void invert_diagonal(const rap_level *level, void *inverse)
{
    rap_context *ctx = level->arena.ctx;
    rap_amg_values(ctx, level->a)
        ->invert_plain_diagonal(&ctx->queue, level->op.csr, rap_own_positions(level),
                                rap_own_values(level, level->diagonal.inverse).values,
                                rap_own_values(level, inverse).values);
    (void)rap_share_values(level, inverse);
}

static void multiply_factors(const rap_level *level, const renewal *state, rap_local_csr product)
{
    rap_context *ctx = level->arena.ctx;
    rap_reduction_job factors = state->factors;
    factors.a = level->a;
    rap_transfer_values(ctx, level->a)->fill_reduction(&ctx->queue, factors);
    rap_compute_spgemm(&state->plan, factors.left,
                       rap_refresh(ctx, &state->right_rows, factors.right), product);
}

static rap_status shape_factors(rap_arena *arena, const rap_level *level, rap_numbering numbering,
                                double least, rap_reduction_job *job)
{
    rap_context *ctx = arena->ctx;
    const rap_local_csr a = level->a;
    const rap_transfer_value_kernels *kernels = rap_transfer_values(ctx, a);
    *job = (rap_reduction_job){.a = a,
                               .numbers = numbering.numbers,
                               .least = least,
                               .inverse = rap_allocate_values(arena, a, a.rows),
                               .left = rap_csr_like(a, numbering.coarse.own.count, a.cols),
                               .right = rap_csr_like(a, level->op.rows.count, a.cols)};
    job->left.sorted = job->right.sorted = a.sorted;
    RAP_TRY(rap_allocate_offsets(arena, &job->left));
    RAP_TRY(rap_allocate_offsets(arena, &job->right));
    invert_diagonal(level, job->inverse);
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
static rap_status plan_product(const rap_transfer_job *job, renewal *state, rap_local_csr *product)
{
    const rap_dist_matrix *a = &job->level->op;
    const rap_dist_matrix right = {
        .csr = state->factors.right, .rows = a->rows, .columns = a->columns};
    RAP_TRY(rap_extend(job->kept, &right, &a->columns, &state->right_rows));
    const rap_status status = rap_plan_spgemm(&state->plan, state->factors.left,
                                              rap_extended(&state->right_rows, right.csr),
                                              RAP_SORTED_ROWS, job->allowance, job->kept, product);
    rap_move_all(&state->plan.arena, job->kept);
    return status;
}

static rap_status make_r(const rap_transfer_job *job, rap_numbering numbering,
                         rap_transfer *transfer)
{
    rap_arena *kept = job->kept;
    renewal *state = rap_allocate_host(kept, 1, sizeof *state);
    rap_dist_matrix product = {.rows = numbering.coarse.own};
    const rap_sieve_rule rule = {.size = LEAST_IN_R[job->leanness]};
    rap_dist_matrix thinned;
    RAP_TRY(kept->status);
    *state = (renewal){0};
    RAP_TRY(shape_factors(kept, job->level, numbering, rule.size / 2, &state->factors));
    RAP_TRY(plan_product(job, state, &product.csr));
    product.columns = state->right_rows.columns;
    multiply_factors(job->level, state, product.csr);
    RAP_TRY(rap_plan_sieve(kept, &product, rule, &state->sieve, &thinned));
    RAP_TRY(rap_plan_move(kept, &thinned, transfer->p.columns.own, &state->move, &transfer->r));
    rap_move_values(kept->ctx, &state->move, thinned.csr);
    transfer->renewal = state;
    transfer->comms[0] = &state->right_rows.values;
    transfer->comms[1] = &state->move.rows.values;
    transfer->products = rap_multiplications(&state->plan);
    transfer->schedule_bytes = state->plan.schedule_bytes;
    return RAP_SUCCESS;
}

static rap_status make_p(const rap_transfer_job *job, rap_numbering numbering, rap_dist_matrix *p)
{
    rap_context *ctx = job->kept->ctx;
    const rap_level *level = job->level;
    const rap_local_csr a = level->op.csr;
    void *labels = rap_allocate_labels(job->scratch, a, a.rows);
    rap_partition owners;
    RAP_TRY(job->scratch->status);
    rap_transfer_values(ctx, a)->label_by_strongest(
        &ctx->queue, level->a, level->diagonal.positions, numbering.numbers, labels);
    *p = (rap_dist_matrix){.rows = level->op.rows, .columns = numbering.coarse};
    RAP_TRY(rap_label_matrix(job->kept, a, labels, rap_local_size(&numbering.coarse), &p->csr));
    RAP_TRY(
        rap_merge_partition(job->scratch, numbering.coarse.own, job->options->rank_rows, &owners));
    return rap_finalize_in_place(job->kept, owners, p);
}

static rap_status build(const rap_transfer_job *job, rap_transfer *transfer)
{
    const rap_level *level = job->level;
    const rap_index_map *points = &level->op.columns;
    rap_local_csr graph;
    rap_splitting splitting;
    rap_numbering numbering;
    RAP_TRY(rap_find_ties(job->scratch, level, job->options->strength_threshold, &graph));
    RAP_TRY(rap_split_for_reduction(job->scratch, points, graph, &splitting));
    RAP_TRY(rap_number_coarse_points(job->scratch, points, graph, splitting, &numbering));
    rap_end_phase(job->watch, RAP_PHASE_COARSENING);
    if (!rap_is_worthwhile(points->own.total, numbering.coarse.own.total))
        return RAP_SUCCESS;
    rap_move_buffer(job->scratch, splitting.marks, job->kept);
    transfer->coarse_numbers = numbering.numbers;
    transfer->dropped_share = LEAST_IN_COARSE_A[job->leanness];
    transfer->note = job->leanness > 0 ? RAP_NOTE_LEAN_P : transfer->note;
    RAP_TRY(make_p(job, numbering, &transfer->p));
    return make_r(job, numbering, transfer);
}

static void renew(const rap_level *level)
{
    const renewal *state = level->transfer.renewal;
    invert_diagonal(level, state->factors.inverse);
    multiply_factors(level, state, state->sieve.full);
    rap_sift(level->arena.ctx, &state->sieve);
    rap_move_values(level->arena.ctx, &state->move, state->sieve.kept);
}

/* Its levels shrink by only a quarter each. */
static double relative_cost(const rap_amg_options *options, int64_t modes)
{
    (void)options, (void)modes;
    return 4;
}

const rap_transfer_method rap_air = {
    .name = "AIR",
    .takes_weights_update = true,
    .needs_current_weights = true,
    .default_threshold = 0.5,
    .default_smoother = RAP_SMOOTHER_FC_JACOBI,
    .default_levels = RAP_MAX_LEVELS,
    .degrees = {.small = 2, .large = 2, .large_dominant = 2},
    .advice = "try classical AMG, which is the better method unless convection rules",
    .leanest = RAP_COUNT(LEAST_IN_R) - 1,
    .relative_cost = relative_cost,
    .build = build,
    .renew = renew,
};

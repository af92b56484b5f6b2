/* Smoothed aggregation's P = S T. T is the tentative prolongator, and S = I - w inverse(D) A, where
 * D is the l1 diagonal and w = 3 / (2 rho(inverse(D) A)).
 *
 * With that D, rho is at most 1 and moves little when the coefficients do. So it is estimated once,
 * and renewing P takes one pass over A and one numeric product. */
#include "amg/aggregation/aggregation.h"

#include <math.h>

enum { POWER_STEPS = 8 };

/* A row this many times the mean, and this long, is not smoothed: it would reach every aggregate,
 * and make the coarse operator dense. */
enum { DENSE_ROW_FACTOR = 16, MIN_DENSE_ROW = 256 };

/* Over the estimate of rho. On Poisson and elasticity this takes an iteration less than the usual
 * 4/3. */
static const double DAMPING = 1.5;
static const double MIN_RADIUS = 0.25;

/* The estimate is rounded to so many parts of 1. Its last bits depend on how the ranks share the
 * sums, and P's must not. */
static const double RADIUS_STEPS = 64;

/* All but the values of S stay fixed. */
typedef struct renewal {
    rap_local_csr s; /* square */
    rap_local_csr t; /* with the rows of ghosts */
    rap_local_csr p; /* with the columns of t */
    const void *mode;
    double damping; /* 0 until it is known, while s holds inverse(D) A */
    rap_spgemm_plan plan;
} renewal;

static void fill_s(const rap_operator *op, const renewal *state)
{
    rap_context *ctx = op->ctx;
    const rap_jacobi_job job = {.a = op->square,
                                .s = state->s,
                                .balance = op->diagonal.balance,
                                .mode = state->mode,
                                .damping = state->damping,
                                .mean_length = op->nnz / op->matrix.rows.total};
    rap_aggregation_values(ctx, op->square)->jacobi_matrix(&ctx->queue, job);
}

static rap_dist_matrix own_rows_of_s(const rap_operator *op, const renewal *state)
{
    return rap_own_rows(state->s, op->matrix.rows, &op->matrix.columns);
}

/* Power iteration on inverse(D) A, with norms taken in A's own scaling. */
static rap_status estimate_radius(rap_coarsening *job, const renewal *state, double *radius)
{
    rap_context *ctx = job->scratch->ctx;
    const rap_dist_matrix s = own_rows_of_s(job->a, state);
    const rap_vec x[2] = {rap_new_vec(job->scratch, rap_column_shape(&s)),
                          rap_new_vec(job->scratch, rap_column_shape(&s))};
    RAP_TRY(job->scratch->status);
    rap_fill_noise(ctx, 0, x[0]);
    for (int step = 0; step < POWER_STEPS; step++)
        rap_apply_matrix(ctx, &s, x[step % 2], x[1 - step % 2]);
    const double last = rap_squared_norm(ctx, x[POWER_STEPS % 2]);
    const double before = rap_squared_norm(ctx, x[1 - POWER_STEPS % 2]);
    *radius = before > 0 ? fmax(MIN_RADIUS,
                                fmin(1, round(RADIUS_STEPS * sqrt(last / before)) / RADIUS_STEPS))
                         : 1;
    return RAP_SUCCESS;
}

rap_status rap_count_sparse_rows(rap_arena *arena, rap_local_csr full, int64_t all_rows,
                                 rap_local_csr *sparse)
{
    rap_context *ctx = arena->ctx;
    const int64_t all_entries = rap_count_of_ranks(ctx, full.nnz);
    int64_t longest_row = 0;
    *sparse = rap_csr_with_rows_of(full, full.cols);
    RAP_TRY(rap_allocate_offsets(arena, sparse));
    rap_aggregation_values(ctx, full)->count_thinned(
        &ctx->queue, full, MIN_DENSE_ROW + DENSE_ROW_FACTOR * all_entries / all_rows, *sparse);
    return rap_scan_offsets(ctx, "the smoothing of P", sparse, &longest_row);
}

/* S has the pattern of `full`, less its dense rows. Without any, it takes over the entries of a
 * `full` that is only scratch. */
static rap_status shape_s(rap_coarsening *job, rap_local_csr full, rap_local_csr *s)
{
    rap_context *ctx = job->kept->ctx;
    RAP_TRY(rap_count_sparse_rows(job->kept, full, job->a->matrix.rows.total, s));
    if (s->nnz == full.nnz && rap_arena_holds(job->scratch, full.columns)) {
        s->columns = full.columns;
        s->values = full.values;
        rap_move_buffer(job->scratch, s->columns, job->kept);
        rap_move_buffer(job->scratch, s->values, job->kept);
        return RAP_SUCCESS;
    }
    RAP_TRY(rap_allocate_entries(job->kept, s));
    rap_aggregation_values(ctx, full)->fill_thinned(&ctx->queue, full, *s);
    return RAP_SUCCESS;
}

static void compute_p(const rap_operator *op, const renewal *state)
{
    rap_compute_spgemm(&state->plan, own_rows_of_s(op, state).csr, state->t, state->p);
}

static void renew(const void *state, const rap_operator *op)
{
    fill_s(op, state);
    compute_p(op, state);
}

/* The level's arena takes the plan's memory over, so that the plan needs no release of its own. */
static rap_status plan_p(rap_coarsening *job, renewal *state)
{
    const rap_dist_matrix s = own_rows_of_s(job->a, state);
    rap_extension t;
    RAP_TRY(rap_extend(job->kept, &job->p, &s.columns, &t));
    state->t = rap_refresh(job->kept->ctx, &t, job->p.csr);
    if (state->t.values != job->p.csr.values)
        rap_release_csr(job->kept, &job->p.csr);
    const rap_status status = rap_plan_spgemm(&state->plan, s.csr, state->t, RAP_SORTED_ROWS,
                                              job->allowance, job->kept, &state->p);
    rap_move_all(&state->plan.arena, job->kept);
    RAP_TRY(status);
    job->transfer.renewal.run = renew;
    job->transfer.renewal.state = state;
    job->transfer.renewal.products = rap_multiplications(&state->plan);
    job->transfer.renewal.schedule_bytes = state->plan.schedule_bytes;
    const rap_dist_matrix p = {.csr = state->p, .rows = s.rows, .columns = t.columns};
    return rap_finalize(job->kept, &p, t.columns.own, &job->p);
}

rap_status rap_smooth_transfer(rap_coarsening *job, const rap_unknowns *unknowns)
{
    rap_context *ctx = job->kept->ctx;
    renewal *state = rap_allocate_host(job->kept, 1, sizeof *state);
    RAP_TRY(job->kept->status);
    /* Lumping can preserve one mode, so only a scalar problem drops its weak entries. */
    *state = (renewal){.mode = unknowns->nodes.mode};
    double radius = 1;
    const rap_local_csr full = state->mode ? job->graph : job->a->square;
    RAP_TRY(shape_s(job, full, &state->s));
    RAP_TRY(rap_spend(ctx, job->allowance, state->s.nnz, 1));
    if (rap_on_any_rank(ctx, state->s.nnz < full.nnz))
        job->note = RAP_NOTE_UNSMOOTHED_P;
    else
        state->s.nodes = full.nodes;
    fill_s(job->a, state);
    RAP_TRY(estimate_radius(job, state, &radius));
    state->damping = DAMPING / radius;
    rap_aggregation_values(ctx, full)->damp(&ctx->queue, state->s, state->damping);
    RAP_TRY(plan_p(job, state));
    compute_p(job->a, state);
    return RAP_SUCCESS;
}

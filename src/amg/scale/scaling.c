#include "amg/scale/scaling.h"

#include "amg/operator/kinds.h"
#include "amg/scale/potential.h"
#include "krylov/kernels.h"
#include "parallel/transpose.h"

#include <math.h>

/* An excess is the root mean square of what rows, or columns, have beyond diagonal dominance, over
 * their diagonal. Convection and high-order elements have up to 0.3 on both sides alike, and
 * scaling harms them. So a side is scaled if its excess is large and several times the other's, or
 * if the diagonal explains it. Exact scales harm nothing, and are sought for far less. */
static const double LEAST_EXACT_EXCESS = 1e-4;
static const double LEAST_EXCESS = 0.01;
static const double SMALL_EXCESS = 0.1;
static const double LARGE_EXCESS = 0.3;
static const double OVER_OTHER_SIDE = 4;
static const double OVER_GUESSED = 8;

/* With a coefficient of contrast 1000 and columns in two units, 8 sweeps leave 75 iterations, 24
 * leave 36, and 48 leave 26. */
enum { TRIAL_SWEEPS = 8, SWEEPS = 48 };

/* The search for the scales that make the rows of one matrix add up to zero. */
typedef struct side {
    rap_context *ctx;
    const rap_dist_matrix *a; /* A for the columns' scales, and its transpose for the rows' */
    rap_scale_job job;
    rap_vec scales, sums;
} side;

/* A SELL copy sums each row in order too, and on a GPU in a quarter of the time. */
static void sum_rows(const side *s)
{
    const rap_fused_spmv product = rap_product_spmv(s->sums, false);
    if (rap_sell_can_run(&s->a->sell, product) && !rap_is_single(s->sums.type))
        rap_run_spmv(s->ctx, s->a, s->scales, product);
    else
        rap_multiply_in_order(s->ctx, s->a, s->scales, false, s->sums);
}

static double excess_of(const side *s)
{
    sum_rows(s);
    const double squares =
        rap_scale_values(s->ctx, s->job.a)
            ->sum_excesses(&s->ctx->queue, s->job, s->scales.values, s->sums.values);
    return sqrt(rap_sum_of_ranks(s->ctx, squares) / (double)s->a->rows.total);
}

/* Leaves the scales, and returns their excess. */
static double relax(side *s, rap_scale_guess guess, int sweeps)
{
    rap_queue *queue = &s->ctx->queue;
    const rap_scale_value_kernels *kernels = rap_scale_values(s->ctx, s->job.a);
    s->job.guess = guess;
    kernels->guess_scales(queue, s->job, s->scales.values);
    for (int sweep = 0; sweep < sweeps; sweep++) {
        sum_rows(s);
        kernels->relax_scales(queue, s->job, s->sums.values, s->scales.values);
    }
    return excess_of(s);
}

/* Whether the excess is gone once the diagonal is divided out, as it is not in a stiff structure.
 */
static bool is_explained_by(side *s, rap_scale_guess guess, double excess)
{
    if (!(excess > LEAST_EXCESS))
        return false;
    return excess > OVER_GUESSED * relax(s, guess, 0) &&
           relax(s, guess, TRIAL_SWEEPS) < SMALL_EXCESS;
}

/* The guess that a side's scales start from; or ones, if it needs none. */
static rap_scale_guess choose_guess(side *s, double excess, double of_other_side)
{
    if ((excess > LARGE_EXCESS && excess > OVER_OTHER_SIDE * of_other_side) ||
        is_explained_by(s, RAP_GUESS_INVERSE, excess))
        return RAP_GUESS_INVERSE;
    const bool is_on_both_sides = OVER_OTHER_SIDE * of_other_side > excess;
    return is_on_both_sides && is_explained_by(s, RAP_GUESS_INVERSE_ROOT, excess)
               ? RAP_GUESS_INVERSE_ROOT
               : RAP_GUESS_ONES;
}

static rap_status keep_scales(rap_arena *arena, const side *s, const void **scales)
{
    const rap_vec kept = rap_new_vec(arena, rap_row_shape(s->a));
    RAP_TRY(arena->status);
    rap_assign(s->ctx, s->scales, kept);
    *scales = kept.values;
    return RAP_SUCCESS;
}

/* A fixed row counts as of `least_size` or more. */
static rap_status relax_from(rap_arena *arena, side *s, rap_scale_guess guess, double least_size,
                             const void **scales)
{
    const double from_ones = relax(s, RAP_GUESS_ONES, TRIAL_SWEEPS);
    const double from_guess = relax(s, guess, TRIAL_SWEEPS);
    if (!isfinite(relax(s, from_ones <= from_guess ? RAP_GUESS_ONES : guess, SWEEPS)))
        return RAP_SUCCESS;
    rap_scale_values(s->ctx, s->job.a)
        ->scale_fixed_rows(&s->ctx->queue, s->job, least_size, s->scales.values);
    return keep_scales(arena, s, scales);
}

/* Leaves *scales NULL unless they exist, and remove the excess. */
static rap_status try_exact_scales(rap_arena *arena, const rap_operator *op, side *s, bool by_rows,
                                   double excess, const void **scales)
{
    rap_arena scratch = {.ctx = s->ctx};
    bool exists = false;
    const rap_status status =
        rap_symmetrise(&scratch, op, s->job.sizes, by_rows, s->scales, &exists);
    rap_release_all(&scratch);
    if (status != RAP_SUCCESS || !exists)
        return status;
    return excess_of(s) < fmax(SMALL_EXCESS, excess / OVER_GUESSED) ? keep_scales(arena, s, scales)
                                                                    : RAP_SUCCESS;
}

/* The column of a fixed unknown must not outweigh its neighbours' diagonals, so it gets the least
 * scale of all. */
static rap_status scale_side(rap_arena *arena, const rap_operator *op, side *s, bool by_rows,
                             const double excesses[2], const void **scales)
{
    const double excess = excesses[by_rows];
    const double of_other_side = excesses[!by_rows];
    if (excess > LEAST_EXACT_EXCESS && excess > OVER_OTHER_SIDE * of_other_side)
        RAP_TRY(try_exact_scales(arena, op, s, by_rows, excess, scales));
    const rap_scale_guess guess = *scales ? RAP_GUESS_ONES : choose_guess(s, excess, of_other_side);
    if (guess == RAP_GUESS_ONES)
        return RAP_SUCCESS;
    const double least_size =
        by_rows ? 0 : rap_largest_size(s->ctx, rap_vec_at(s->sums, s->job.sizes));
    return relax_from(arena, s, guess, least_size, scales);
}

static rap_status start_side(rap_arena *scratch, const rap_dist_matrix *a, rap_scale_job job,
                             side *s)
{
    *s = (side){scratch->ctx, a, job, rap_new_vec(scratch, rap_column_shape(a)),
                rap_new_vec(scratch, rap_row_shape(a))};
    return scratch->status;
}

static rap_status scale_symmetrically(rap_arena *arena, side *both, rap_scales *scales)
{
    if (is_explained_by(both, RAP_GUESS_INVERSE_ROOT, relax(both, RAP_GUESS_ONES, 0)))
        RAP_TRY(relax_from(arena, both, RAP_GUESS_INVERSE_ROOT, 0, &scales->rows));
    scales->columns = scales->rows;
    return RAP_SUCCESS;
}

/* A = W S C is C S C once its rows have the scales that make it symmetric. Leaves no scales unless
 * those exist, and its diagonal then explains the excess. */
static rap_status scale_both_sides(rap_arena *arena, rap_arena *scratch, const rap_operator *op,
                                   side columns, double excess, rap_scales *scales)
{
    const rap_vec symmetrising = rap_new_vec(scratch, columns.sums);
    const rap_vec sizes = rap_new_vec(scratch, columns.sums);
    bool exists = false;
    RAP_TRY(scratch->status);
    RAP_TRY(rap_symmetrise(scratch, op, columns.job.sizes, true, symmetrising, &exists));
    if (!exists)
        return RAP_SUCCESS;
    rap_apply_scales(op, symmetrising.values, rap_vec_at(sizes, columns.job.sizes), sizes);
    columns.job.sizes = sizes.values;
    if (is_explained_by(&columns, RAP_GUESS_INVERSE_ROOT, excess))
        RAP_TRY(relax_from(arena, &columns, RAP_GUESS_INVERSE_ROOT, 0, &scales->columns));
    if (!scales->columns)
        return RAP_SUCCESS;
    rap_apply_scales(op, symmetrising.values, columns.scales, columns.scales);
    return keep_scales(arena, &columns, &scales->rows);
}

static rap_status scale_each_side(rap_arena *arena, rap_arena *scratch, const rap_operator *op,
                                  side *columns, bool keeps_columns, rap_scales *scales)
{
    rap_transposition transposed;
    side rows;
    RAP_TRY(rap_plan_transposition(scratch, columns->a, 0, &transposed));
    rap_transpose_values_by(arena->ctx, &transposed, columns->a->csr, RAP_OP_TRANSPOSE);
    RAP_TRY(start_side(scratch, &transposed.result, columns->job, &rows));
    double excesses[2];
    excesses[0] = relax(columns, RAP_GUESS_ONES, 0);
    excesses[1] = relax(&rows, RAP_GUESS_ONES, 0);
    if (!keeps_columns && fmin(excesses[0], excesses[1]) > SMALL_EXCESS)
        RAP_TRY(scale_both_sides(arena, scratch, op, *columns, excesses[0], scales));
    if (scales->rows)
        return RAP_SUCCESS;
    RAP_TRY(scale_side(arena, op, &rows, true, excesses, &scales->rows));
    return keeps_columns ? RAP_SUCCESS
                         : scale_side(arena, op, columns, false, excesses, &scales->columns);
}

static rap_status find_scales(rap_arena *arena, rap_arena *scratch, const rap_operator *op,
                              rap_scaling_request request, rap_scales *scales)
{
    rap_context *ctx = arena->ctx;
    const rap_scale_value_kernels *kernels = rap_scale_values(ctx, op->square);
    rap_dist_matrix a = op->matrix;
    side columns;
    if (request.kinds) {
        RAP_TRY(rap_uncouple(scratch, op, request.kinds, &a.csr.values));
        a.sell = (rap_sell){0};
    }
    const rap_scale_job job = {.a = a.csr,
                               .positions = rap_own_positions(op),
                               .sizes = rap_allocate_values(scratch, a.csr, a.csr.rows)};
    RAP_TRY(start_side(scratch, &a, job, &columns));
    kernels->find_free_diagonals(&ctx->queue, a.csr, job.positions, job.sizes);
    return request.is_hermitian
               ? scale_symmetrically(arena, &columns, scales)
               : scale_each_side(arena, scratch, op, &columns, request.is_system, scales);
}

rap_status rap_find_scales(rap_arena *arena, const rap_operator *op, rap_scaling_request request,
                           rap_scales *scales)
{
    rap_arena scratch = {.ctx = arena->ctx};
    *scales = (rap_scales){0};
    if (request.is_hermitian && request.is_system)
        return RAP_SUCCESS;
    const rap_status status = find_scales(arena, &scratch, op, request, scales);
    rap_release_all(&scratch);
    return status;
}

void rap_apply_scales(const rap_operator *op, const void *scales, rap_vec x, rap_vec to)
{
    rap_context *ctx = op->ctx;
    RAP_VALUE_KERNELS(rap_krylov_value_tables, ctx, op->square)
        ->weigh(&ctx->queue, x.length, rap_column_count(x), RAP_TIMES_WEIGHTS,
                (rap_row_weights){.scales = scales}, x.values, to.values);
}

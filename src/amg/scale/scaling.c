#include "amg/scale/scaling.h"

#include "amg/operator/diagonal.h"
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

/* A Hermitian C S C whose diagonal does not tell C has an excess in a tenth of its rows or more, or
 * else a uniform diagonal. Eliminated boundary values leave one in a few rows too, but the trial's
 * sweeps cut that 100 times. They cut a scaled matrix's 2.4 times or more, and that of waves or of
 * a stiff structure hardly at all. */
static const double LEAST_HIDDEN_EXCESS = 1e-3;
static const double LEAST_SHARE_OF_ROWS = 0.1;
static const double UNIFORM_FRACTION = 0.9;
static const double LEAST_CUT = 2;
static const double MOST_CUT_IN_FEW_ROWS = 20;

/* The unknowns of a node may keep other diagonals, and so do rows that are scaled by their norms.
 */
static const double EVEN_FRACTION = 0.25;

/* Quadratic elements are below this. On discontinuous ones, at 3.8, the sweeps diverge. */
static const double MOST_L1_RATIO = 3.3;

/* With a coefficient of contrast 1000 and columns in two units, 8 sweeps leave 75 iterations, 24
 * leave 36, and 48 leave 26. */
enum { TRIAL_SWEEPS = 8, SWEEPS = 48 };

/* The search for the scales that make the rows of one matrix add up to zero. */
typedef struct side {
    rap_context *ctx;
    const rap_dist_matrix *a; /* A for the columns' scales, and its transpose for the rows' */
    rap_scale_job job;
    rap_vec scales, sums;
    double excess; /* of the latest scales */
} side;

/* A SELL copy sums each row in order too, and on a GPU in a fraction of the time. */
static void sum_rows(const side *s)
{
    const rap_fused_spmv product = rap_product_spmv(s->sums, true);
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

static void sweep(const side *s, int sweeps)
{
    for (int k = 0; k < sweeps; k++) {
        sum_rows(s);
        rap_scale_values(s->ctx, s->job.a)
            ->relax_scales(&s->ctx->queue, s->job, s->sums.values, s->scales.values);
    }
}

/* Leaves the scales, and returns their excess. */
static double relax(side *s, rap_scale_guess guess, int sweeps)
{
    s->job.guess = guess;
    rap_scale_values(s->ctx, s->job.a)->guess_scales(&s->ctx->queue, s->job, s->scales.values);
    sweep(s, sweeps);
    return s->excess = excess_of(s);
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

static bool is_in_many_rows(const side *s)
{
    const int64_t rows = rap_scale_values(s->ctx, s->job.a)
                             ->count_excesses(&s->ctx->queue, s->job, s->scales.values,
                                              s->sums.values, LEAST_EXACT_EXCESS);
    return (double)rap_count_of_ranks(s->ctx, rows) >=
           LEAST_SHARE_OF_ROWS * (double)s->a->rows.total;
}

/* Whether the excess is noise, as from scales that vary between neighbours. */
static bool is_smoothed_away(side *s, double excess)
{
    if (!(excess > LEAST_EXCESS))
        return false;
    (void)relax(s, RAP_GUESS_ONES, 0);
    return is_in_many_rows(s) &&
           relax(s, RAP_GUESS_ONES, TRIAL_SWEEPS) < fmin(SMALL_EXCESS, excess / OVER_GUESSED);
}

/* The guess that a side's scales start from; or ones, if it needs none. */
static rap_scale_guess choose_guess(side *s, double excess, double of_other_side)
{
    if ((excess > LARGE_EXCESS && excess > OVER_OTHER_SIDE * of_other_side) ||
        is_explained_by(s, RAP_GUESS_INVERSE, excess))
        return RAP_GUESS_INVERSE;
    const bool is_on_both_sides = OVER_OTHER_SIDE * of_other_side > excess;
    return (is_on_both_sides && is_explained_by(s, RAP_GUESS_INVERSE_ROOT, excess)) ||
                   is_smoothed_away(s, excess)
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
    s->excess = 0; /* what is left is the matrix's own */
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
    *s = (side){scratch->ctx,
                a,
                job,
                rap_new_vec(scratch, rap_column_shape(a)),
                rap_new_vec(scratch, rap_row_shape(a)),
                0};
    return scratch->status;
}

/* A row whose column has a far larger scale than its neighbours' only looks fixed. */
static void free_linked_rows(const rap_operator *op, side s)
{
    rap_queue *queue = &s.ctx->queue;
    const rap_scale_value_kernels *kernels = rap_scale_values(s.ctx, s.job.a);
    const rap_local_csr mirror = rap_refresh_mirror(s.ctx, &op->mirror, &op->matrix);
    s.job.guess = RAP_GUESS_INVERSE_ROOT;
    kernels->guess_scales(queue, s.job, s.scales.values);
    kernels->scale_fixed_rows(queue, s.job, 0, s.scales.values);
    kernels->free_linked_rows(queue, op->square, mirror,
                              rap_fill_ghosts(s.ctx, &s.a->columns, s.scales), s.job);
}

/* `a` is the operator's matrix, or a system's without the entries between kinds. */
static rap_status start_columns(rap_arena *scratch, const rap_operator *op,
                                const rap_dist_matrix *a, bool is_system, side *s)
{
    const rap_scale_job job = {.a = a->csr,
                               .positions = rap_own_positions(op),
                               .sizes = rap_allocate_values(scratch, a->csr, a->csr.rows)};
    RAP_TRY(start_side(scratch, a, job, s));
    const int64_t doubtful =
        rap_scale_values(s->ctx, job.a)->find_free_diagonals(&s->ctx->queue, job);
    if (!is_system && rap_on_any_rank(s->ctx, doubtful > 0))
        free_linked_rows(op, *s);
    return s->ctx->ranks.failure;
}

bool rap_is_even(const rap_operator *op, rap_vec x, double fraction)
{
    const rap_local_csr a = op->matrix.csr;
    const double least = fraction * rap_largest_size(op->ctx, x);
    const double smaller =
        rap_scale_values(op->ctx, a)
            ->count_free_rows_below(&op->ctx->queue, a, rap_own_positions(op), x.values, least);
    return !rap_on_any_rank(op->ctx, smaller > 0);
}

bool rap_looks_scaled(const rap_operator *op, rap_scratch scratch)
{
    side s = {.ctx = op->ctx,
              .a = &op->matrix,
              .job = {.a = op->matrix.csr,
                      .positions = rap_own_positions(op),
                      .sizes = rap_work_vec(op, scratch, 0).values},
              .scales = rap_work_vec(op, scratch, 1),
              .sums = rap_work_vec(op, scratch, 2)};
    (void)rap_scale_values(s.ctx, s.job.a)->find_free_diagonals(&s.ctx->queue, s.job);
    return relax(&s, RAP_GUESS_ONES, 0) > LEAST_EXACT_EXCESS &&
           (is_in_many_rows(&s) || rap_is_even(op, rap_work_vec(op, scratch, 0), EVEN_FRACTION));
}

/* For a side that has the sums of ones. */
static bool has_hidden_scales(const rap_operator *op, side *s)
{
    const double excess = s->excess;
    if (!(excess > LEAST_HIDDEN_EXCESS) || rap_mean_l1_ratio(op) > MOST_L1_RATIO)
        return false;
    if (is_in_many_rows(s))
        return LEAST_CUT * relax(s, RAP_GUESS_ONES, TRIAL_SWEEPS) < excess;
    if (!rap_is_even(op, rap_vec_at(s->sums, s->job.sizes), UNIFORM_FRACTION))
        return false;
    const double cut = excess / relax(s, RAP_GUESS_ONES, TRIAL_SWEEPS);
    return cut > LEAST_CUT && cut < MOST_CUT_IN_FEW_ROWS;
}

static bool is_rough(const side *s)
{
    return s->excess > rap_null_tolerance(s->sums.type);
}

static rap_status scale_symmetrically(rap_arena *arena, const rap_operator *op, side *both,
                                      rap_scales *scales)
{
    const double excess = relax(both, RAP_GUESS_ONES, 0);
    const void *found = NULL;
    if (!has_hidden_scales(op, both) && !is_explained_by(both, RAP_GUESS_INVERSE_ROOT, excess))
        return RAP_SUCCESS;
    RAP_TRY(relax_from(arena, both, RAP_GUESS_INVERSE_ROOT, 0, &found));
    if (found && LEAST_CUT * both->excess < fmin(excess, SMALL_EXCESS))
        *scales = (rap_scales){found, found, is_rough(both)};
    else
        rap_release(arena, (void *)found);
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
    scales->are_rough = is_rough(&columns);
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
    if (!keeps_columns)
        RAP_TRY(scale_side(arena, op, columns, false, excesses, &scales->columns));
    scales->are_rough = (scales->rows && is_rough(&rows)) || (scales->columns && is_rough(columns));
    return RAP_SUCCESS;
}

static rap_status find_scales(rap_arena *arena, rap_arena *scratch, const rap_operator *op,
                              rap_scaling_request request, rap_scales *scales)
{
    rap_dist_matrix a = op->matrix;
    side columns;
    if (request.kinds) {
        RAP_TRY(rap_uncouple(scratch, op, request.kinds, &a.csr.values));
        a.sell = (rap_sell){0};
    }
    RAP_TRY(start_columns(scratch, op, &a, request.is_system, &columns));
    return request.is_hermitian
               ? scale_symmetrically(arena, op, &columns, scales)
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

/* On an M-matrix the solution is at least 1, and the rows that it scales have positive sums. Its
 * last bits depend on the ranks, so they are cut off, and the sweeps smooth the noise that this
 * leaves.
 *
 * On a singular matrix it is the null vector, of either sign. There more noise stays in, since the
 * cycle would magnify a mode that the levels have almost, but not quite, as null. One that
 * leaves rows out lies behind a barrier which rounding has closed, and must go on showing that. */
static bool take_solution(const rap_operator *op, const side *s, rap_vec x)
{
    const double least_null_size = 1e14;
    const double least_null_fraction = 1e-6;
    const double most_negative_share = 0.1;
    const int usual_bits = 12;
    const int bits_of_null_vector = 7;
    const double largest = rap_largest_size(s->ctx, x);
    const bool is_null = largest > least_null_size;
    if (!isfinite(largest) || (is_null && !rap_is_even(op, x, least_null_fraction)))
        return false;
    const int64_t negative =
        rap_scale_values(s->ctx, s->job.a)
            ->take_solution(&s->ctx->queue, s->job, x.values,
                            is_null ? bits_of_null_vector : usual_bits, s->scales.values);
    const double share = (double)rap_count_of_ranks(s->ctx, negative) / (double)s->a->rows.total;
    sweep(s, is_null ? 0 : TRIAL_SWEEPS);
    return (is_null ? fmin(share, 1 - share) : share) <= most_negative_share;
}

static rap_status refine(rap_arena *scratch, const rap_operator *op, rap_rough_solver solver,
                         rap_scales scales, bool *is_refined)
{
    side s;
    const rap_vec x = rap_new_vec(scratch, solver.shape);
    RAP_TRY(rap_agree(op->ctx, start_columns(scratch, op, &op->matrix, false, &s)));
    solver.solve(solver.self, rap_vec_at(s.sums, s.job.sizes), x);
    *is_refined = take_solution(op, &s, x);
    const rap_vec both = rap_vec_at(s.sums, (void *)scales.rows);
    if (*is_refined)
        rap_apply_scales(op, s.scales.values, both, both);
    return s.ctx->ranks.failure;
}

rap_status rap_refine_scales(const rap_operator *op, rap_rough_solver solver, rap_scales scales,
                             bool *is_refined)
{
    rap_arena scratch = {.ctx = op->ctx};
    const rap_status status = refine(&scratch, op, solver, scales, is_refined);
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

#include "amg/cycle.h"

#include "amg/scale/scaling.h"

/* A W-cycle's work is superlinear where levels shrink by less than half. So all visits to a level
 * may cost at most this many times one to the finest, less by the second factor on each further
 * level. That adds up to 20 times at most, and leaves the W-cycle of 2D and 3D Poisson whole. */
static const double FIRST_WORK_BOUND = 4;
static const double WORK_BOUND_DECAY = 0.8;

static double work_of(const rap_level *level)
{
    return (double)(level->nnz + level->op.rows.total);
}

void rap_plan_visits(rap_hierarchy *h)
{
    const rap_cycle shape = h->options.cycle;
    double bound = FIRST_WORK_BOUND * work_of(h->levels);
    h->levels[0].visits = 1;
    for (rap_level *level = h->levels; level + 1 < h->levels + h->count; level++) {
        rap_level *coarser = level + 1;
        const bool is_asked = shape != RAP_CYCLE_V && coarser->number + 1 < h->count;
        const double more_visits = level->visits + (shape == RAP_CYCLE_W ? level->visits : 1);
        level->revisits_coarser = is_asked && more_visits * work_of(coarser) <= bound;
        coarser->visits = level->revisits_coarser ? more_visits : level->visits;
        rap_set_note(level, RAP_NOTE_FEWER_VISITS, is_asked && !level->revisits_coarser);
        bound *= WORK_BOUND_DECAY;
    }
}

static void cycle(const rap_hierarchy *h, int number, rap_cycle shape, rap_vec b, bool from_zero,
                  rap_vec x, rap_scalars *dot);

/* An F-cycle's second visit is a V-cycle, and its transpose has that first. */
static void solve_coarser(const rap_hierarchy *h, const rap_level *level, rap_cycle shape)
{
    const rap_level *coarser = level + 1;
    const bool visits_twice = shape != RAP_CYCLE_V && level->revisits_coarser;
    const rap_cycle shapes[] = {shape, shape == RAP_CYCLE_W ? RAP_CYCLE_W : RAP_CYCLE_V};
    const bool is_reversed = visits_twice && level->is_transposed;
    cycle(h, coarser->number, shapes[is_reversed], coarser->b, true, coarser->x, NULL);
    if (visits_twice)
        cycle(h, coarser->number, shapes[!is_reversed], coarser->b, false, coarser->x, NULL);
}

/* An aggressive level's P is rough, which makes R A P too stiff and the correction too short, as
 * does the next level's. A thin P does so less, but for all levels below it. Lengthening the
 * correction keeps the cycle symmetric and definite, and on diffusion problems saves about one
 * iteration in eleven. The levels' weights multiply, and a cycle on its own converges only while
 * their product is below 2. */
static double correction_weight(const rap_level *level)
{
    const double when_aggressive = 1.125;
    const double when_thin = 1.05;
    const int most_lengthened_levels = 4;
    if (level->number >= most_lengthened_levels)
        return 1;
    if (level->transfer.is_aggressive || (level->number > 0 && level[-1].transfer.is_aggressive))
        return when_aggressive;
    return rap_finest_of(level)->transfer.is_thin ? when_thin : 1;
}

static rap_vec residual_of(const rap_level *level, rap_vec b, const rap_iterate *iterate)
{
    if (iterate->is_zero)
        return rap_with_room(level->arena.ctx, b, iterate->spare);
    rap_queue_spmv(iterate->pipeline, &level->op, iterate->x,
                   rap_residual_spmv(b, iterate->spare, level->is_mixed));
    rap_flush_pipeline(iterate->pipeline);
    return iterate->spare;
}

static void correct_from_coarser(const rap_hierarchy *h, const rap_level *level, rap_cycle shape,
                                 rap_vec b, rap_iterate *iterate)
{
    rap_context *ctx = h->ctx;
    const rap_level *coarser = level + 1;
    const bool rounds_p = level->is_mixed && rap_has_sell(&level->r.result.sell);
    rap_fused_spmv restriction = rap_product_spmv(coarser->b, rounds_p);
    restriction.alpha *= correction_weight(level);
    rap_run_spmv(ctx, &level->r.result, residual_of(level, b, iterate), restriction);
    if (level->number > 0 || !h->recording || !ctx->runtime->replay(&ctx->queue, h->recording))
        solve_coarser(h, level, shape);
    rap_queue_spmv(iterate->pipeline, &level->transfer.p, coarser->x,
                   (iterate->is_zero ? rap_product_spmv : rap_adding_spmv)(iterate->x, rounds_p));
    iterate->is_zero = false;
}

static void cycle(const rap_hierarchy *h, int number, rap_cycle shape, rap_vec b, bool from_zero,
                  rap_vec x, rap_scalars *dot)
{
    const rap_level *level = &h->levels[number];
    const int levels_below = h->count - 1 - number;
    rap_pipeline pipeline = {.ctx = h->ctx, .square = &level->op};
    rap_iterate iterate = {.x = x, .spare = level->spare, .pipeline = &pipeline, .wanted_dot = dot};
    if (levels_below == 0 && rap_is_inverted(&h->coarsest)) {
        rap_coarsest_solve(h->ctx, &h->coarsest, b, x);
    } else {
        h->smoother->before(level, b, from_zero, &iterate);
        if (levels_below > 0)
            correct_from_coarser(h, level, shape, b, &iterate);
        h->smoother->after(level, b, &iterate);
        rap_flush_pipeline(&pipeline);
    }
    if (iterate.wanted_dot)
        *iterate.wanted_dot = rap_dot_each(h->ctx, b, x);
}

void rap_apply_levels(const rap_hierarchy *h, rap_vec r, rap_vec z)
{
    cycle(h, 0, h->options.cycle, r, true, z, NULL);
}

/* z = C cycle(W r); the transpose has the two the other way round. */
static void apply_scaled_cycle(const rap_hierarchy *h, rap_vec r, rap_vec z, rap_scalars *dot)
{
    const rap_level *level = h->levels;
    const void *first = level->is_transposed ? level->scales.columns : level->scales.rows;
    const void *last = level->is_transposed ? level->scales.rows : level->scales.columns;
    if (first)
        rap_apply_scales(level, first, r, level->b);
    rap_apply_levels(h, first ? level->b : r, z);
    if (last)
        rap_apply_scales(level, last, z, z);
    if (dot)
        *dot = rap_dot_each(h->ctx, r, z);
}

void rap_apply_cycle(const rap_hierarchy *h, rap_vec r, rap_vec z, rap_scalars *dot)
{
    if (rap_is_scaled(h->levels))
        apply_scaled_cycle(h, r, z, dot);
    else
        cycle(h, 0, h->options.cycle, r, true, z, dot);
}

static void tune_smoothers(rap_hierarchy *h, rap_vec scratch)
{
    if (h->is_tuned || !h->smoother->tune || h->options.sweeps == 1)
        return;
    const bool is_hermitian = rap_is_hermitian(h, scratch);
    const int smoothed_levels = h->count - rap_is_inverted(&h->coarsest);
    for (rap_level *level = h->levels; level < h->levels + smoothed_levels; level++)
        h->smoother->tune(level, is_hermitian);
    h->is_tuned = true;
}

static void solve_below_finest(const void *hierarchy)
{
    const rap_hierarchy *h = hierarchy;
    solve_coarser(h, h->levels, h->options.cycle);
}

/* All that an update can change in the launches. Tuning follows the symmetry, and leaves a note. */
static uint64_t choices_of(const rap_hierarchy *h)
{
    uint64_t hash = rap_fold(0, h->is_tuned ? h->hermiticity : RAP_HERMITICITY_UNKNOWN);
    for (const rap_level *level = h->levels + 1; level < h->levels + h->count; level++)
        hash =
            rap_fold(rap_fold(rap_fold(hash, level->is_mixed), level->notes), level->node_radius);
    return hash | 1;
}

/* The small levels' kernels take less time than their launches. Those of the finest level are left
 * out, since they have the caller's vectors. */
void rap_record_coarse_levels(rap_hierarchy *h)
{
    rap_context *ctx = h->ctx;
    if (!ctx->runtime->record || !rap_is_alone(ctx) || !h->smoother->uses_pipeline ||
        h->count < 3 || choices_of(h) == h->recorded_choices)
        return;
    rap_forget_recording(h);
    h->recording = ctx->runtime->record(&ctx->queue, solve_below_finest, h);
    h->recorded_choices = choices_of(h);
}

void rap_prepare_cycle(rap_hierarchy *h, rap_vec scratch)
{
    tune_smoothers(h, scratch);
    rap_record_coarse_levels(h);
}

bool rap_cycle_is_hermitian(rap_hierarchy *h, rap_vec scratch)
{
    return !rap_has_any_own_r(h) && h->options.cycle != RAP_CYCLE_F && h->smoother->is_symmetric &&
           rap_is_hermitian(h, scratch);
}

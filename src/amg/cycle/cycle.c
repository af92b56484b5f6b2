#include "amg/cycle/cycle.h"

#include "amg/scale/scaling.h"

static void visit(const rap_amg_cycle *cycle, int number, rap_cycle shape, rap_vec b,
                  bool from_zero, rap_vec x, rap_scalars *dot);

static bool is_reordered(const rap_amg_cycle *cycle, int number)
{
    const rap_hierarchy *h = cycle->h;
    return number == 0 && cycle->reordered.a &&
           rap_reordering_serves(&h->reordering, h->levels->a.is_mixed);
}

static const rap_cycle_level *level_at(const rap_amg_cycle *cycle, int number)
{
    return is_reordered(cycle, number) ? &cycle->reordered : &cycle->levels[number];
}

/* An F-cycle's second visit is a V-cycle, and its transpose has that first. */
static void solve_coarser(const rap_amg_cycle *cycle, int number, rap_cycle shape)
{
    const rap_cycle_level *coarser = &cycle->levels[number + 1];
    const bool visits_twice =
        shape != RAP_CYCLE_V && cycle->h->levels[number].choices.revisits_coarser;
    const rap_cycle shapes[] = {shape, shape == RAP_CYCLE_W ? RAP_CYCLE_W : RAP_CYCLE_V};
    const bool is_reversed = visits_twice && cycle->is_transposed;
    visit(cycle, number + 1, shapes[is_reversed], coarser->b, true, coarser->x, NULL);
    if (visits_twice)
        visit(cycle, number + 1, shapes[!is_reversed], coarser->b, false, coarser->x, NULL);
}

static rap_vec residual_of(rap_context *ctx, rap_vec b, const rap_iterate *iterate)
{
    if (iterate->is_zero)
        return rap_with_room(ctx, b, iterate->spare);
    rap_queue_spmv(iterate->pipeline, iterate->a, iterate->x, rap_sweep_spmv(iterate, b));
    rap_flush_pipeline(iterate->pipeline);
    return iterate->spare;
}

/* x += weight * P * inverse(R A P) * R (b - A x) */
static void correct(const rap_amg_cycle *cycle, int number, rap_cycle shape, rap_vec b,
                    rap_iterate *iterate)
{
    rap_context *ctx = cycle->h->ctx;
    const rap_cycle_level *level = level_at(cycle, number);
    const rap_cycle_level *coarser = &cycle->levels[number + 1];
    const bool rounds_p = iterate->is_rounded && rap_has_sell(&level->r->sell);
    rap_fused_spmv restriction = rap_product_spmv(coarser->b, rounds_p);
    restriction.alpha *= cycle->h->levels[number].choices.correction_weight;
    rap_run_spmv(ctx, level->r, residual_of(ctx, b, iterate), restriction);
    if (number > 0 || !cycle->graph || !ctx->runtime->replay(&ctx->queue, cycle->graph))
        solve_coarser(cycle, number, shape);
    rap_queue_spmv(iterate->pipeline, level->p, coarser->x,
                   (iterate->is_zero ? rap_product_spmv : rap_adding_spmv)(iterate->x, rounds_p));
    iterate->is_zero = false;
}

/* Smooth, correct from the next level, and smooth again. */
static void visit(const rap_amg_cycle *cycle, int number, rap_cycle shape, rap_vec b,
                  bool from_zero, rap_vec x, rap_scalars *dot)
{
    const rap_hierarchy *h = cycle->h;
    const rap_cycle_level *level = level_at(cycle, number);
    const rap_smoother_instance *smoother = &h->levels[number].smoother;
    const bool is_coarsest = number + 1 == h->count;
    const bool is_rounded = smoother->a->is_mixed && rap_has_sell(&level->a->sell);
    const uint32_t *lumps = is_reordered(cycle, number) ? h->reordering.lumps : smoother->a->lumps;
    rap_pipeline pipeline = {.ctx = h->ctx, .square = level->a};
    rap_iterate iterate = {.a = level->a,
                           .is_transposed = cycle->is_transposed,
                           .is_rounded = is_rounded,
                           .lumps = is_rounded ? lumps : NULL,
                           .l1_inverse = is_reordered(cycle, number) ? h->reordering.l1_inverse
                                                                     : rap_l1_inverse(smoother->a),
                           .x = x,
                           .spare = level->spare,
                           .is_zero = from_zero,
                           .pipeline = &pipeline,
                           .wanted_dot = dot};
    if (is_coarsest && cycle->inverse) {
        rap_apply_matrix(h->ctx, cycle->inverse, rap_with_room(h->ctx, b, cycle->whole), x);
    } else if (is_coarsest && h->factors.can_solve) {
        rap_solve_by_factors(&h->factors, cycle->transposes_factors, b, x);
    } else {
        smoother->method->before(smoother, b, &iterate);
        if (!is_coarsest)
            correct(cycle, number, shape, b, &iterate);
        smoother->method->after(smoother, b, &iterate);
        rap_flush_pipeline(&pipeline);
    }
    if (iterate.wanted_dot)
        *iterate.wanted_dot = rap_dot_each(h->ctx, b, x);
}

static void apply_levels(const rap_amg_cycle *cycle, rap_vec r, rap_vec z, rap_scalars *dot)
{
    const rap_hierarchy *h = cycle->h;
    if (!is_reordered(cycle, 0)) {
        visit(cycle, 0, h->options.cycle, r, true, z, dot);
        return;
    }
    const rap_cycle_level *level = &cycle->reordered;
    rap_apply_matrix(h->ctx, &h->reordering.into, r, level->b);
    visit(cycle, 0, h->options.cycle, level->b, true, level->x, NULL);
    if (dot)
        *dot = rap_run_spmv_with_dot(h->ctx, &h->reordering.out_of, level->x,
                                     rap_product_spmv(z, false), r);
    else
        rap_apply_matrix(h->ctx, &h->reordering.out_of, level->x, z);
}

void rap_apply_levels(const rap_amg_cycle *cycle, rap_vec r, rap_vec z)
{
    apply_levels(cycle, r, z, NULL);
}

/* z = C cycle(W r); the transpose has the two the other way round. */
static void apply_scaled(const rap_amg_cycle *cycle, rap_vec r, rap_vec z, rap_scalars *dot)
{
    const rap_operator *a = &cycle->h->levels->a;
    const rap_scales scales = cycle->h->import.scales;
    const void *first = cycle->is_transposed ? scales.columns : scales.rows;
    const void *last = cycle->is_transposed ? scales.rows : scales.columns;
    if (first)
        rap_apply_scales(a, first, r, cycle->levels->b);
    rap_apply_levels(cycle, first ? cycle->levels->b : r, z);
    if (last)
        rap_apply_scales(a, last, z, z);
    if (dot)
        *dot = rap_dot_each(a->ctx, r, z);
}

void rap_apply_cycle(const rap_amg_cycle *cycle, rap_vec r, rap_vec z, rap_scalars *dot)
{
    const bool has_room = rap_has_room(z, cycle->levels->spare);
    const rap_vec x = has_room ? z : cycle->levels->x;
    if (rap_is_scaled(&cycle->h->import))
        apply_scaled(cycle, r, x, dot);
    else
        apply_levels(cycle, r, x, dot);
    if (!has_room)
        rap_assign(cycle->h->ctx, x, z);
}

static void solve_below_finest(const void *self)
{
    const rap_amg_cycle *cycle = self;
    solve_coarser(cycle, 0, cycle->h->options.cycle);
}

/* All that an update can change in those launches. It is never 0. */
static uint64_t choices_below_finest(const rap_hierarchy *h)
{
    uint64_t hash = 0;
    for (const rap_level *level = h->levels + 1; level < h->levels + h->count; level++)
        hash = rap_fold(hash ^ level->smoother.tuning, level->a.is_mixed);
    return hash | 1;
}

/* The small levels' kernels take less time than their launches. Those of the finest level are left
 * out, since they have the caller's vectors. A solve on the host cannot be recorded. */
void rap_record_graph(rap_amg_cycle *cycle)
{
    const rap_hierarchy *h = cycle->h;
    rap_context *ctx = h->ctx;
    if (!ctx->runtime->record || !rap_is_alone(ctx) || !h->levels->smoother.method->uses_pipeline ||
        h->count < 3 || rap_has_factors(&h->factors) ||
        choices_below_finest(h) == cycle->graph_choices)
        return;
    rap_forget_graph(cycle);
    cycle->graph = ctx->runtime->record(&ctx->queue, solve_below_finest, cycle);
    cycle->graph_choices = choices_below_finest(h);
}

void rap_forget_graph(rap_amg_cycle *cycle)
{
    if (cycle->graph)
        cycle->h->ctx->runtime->forget(cycle->graph);
    cycle->graph = NULL;
    cycle->graph_choices = 0;
}

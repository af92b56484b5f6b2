#include "amg/cycle/cycles.h"

#include "amg/update.h"

/* On a GPU, an SpMV on multivectors gives a row no more than one group of lanes. */
enum { LONGEST_MULTIVECTOR_GPU_ROW = 4096 };

/* A matrix that a cycle reads, and the arena that lives as long. */
typedef struct source {
    rap_dist_matrix *matrix;
    rap_arena *arena;
} source;

typedef struct level_sources {
    source a, p, r, inverse;
} level_sources;

static source transposed_or(rap_transposes *t, rap_transposition *plan, source plain)
{
    return rap_is_planned(plan) ? (source){&plan->result, &t->arena} : plain;
}

/* `t` is NULL for the plain cycle. */
static level_sources sources_of(rap_hierarchy *h, rap_transposes *t, int number)
{
    rap_level *level = &h->levels[number];
    const level_sources plain = {.a = {&level->a.matrix, &level->arena},
                                 .p = {&level->p, &level->arena},
                                 .r = {&level->r, &level->arena},
                                 .inverse = {&h->coarsest.inverse, &level->arena}};
    if (!t || t->op == RAP_OP_CONJUGATE_TRANSPOSE)
        return plain;
    rap_transposed_level *transposed = &t->levels[number];
    return (level_sources){.a = transposed_or(t, &transposed->a, plain.a),
                           .p = transposed_or(t, &transposed->of_r, plain.p),
                           .r = transposed_or(t, &transposed->of_p, plain.r),
                           .inverse = transposed_or(t, &t->inverse, plain.inverse)};
}

static bool suits_multivectors(rap_hierarchy *h, rap_transposes *t)
{
    const int64_t longest = LONGEST_MULTIVECTOR_GPU_ROW;
    for (int number = 0; h->ctx->on_gpu && number < h->count; number++) {
        const level_sources from = sources_of(h, t, number);
        if (rap_has_longer_rows(h->ctx, from.a.matrix->csr, longest) ||
            (number + 1 < h->count && rap_has_longer_rows(h->ctx, from.r.matrix->csr, longest)))
            return false;
    }
    return true;
}

static rap_status use(source from, int width, const rap_dist_matrix **matrix)
{
    *matrix = from.matrix;
    return rap_fit_to_multivectors(from.arena, width, from.matrix);
}

static rap_status add_vectors(rap_amg_cycle *cycle, int number, int width)
{
    rap_arena *arena = &cycle->arena;
    rap_cycle_level *level = &cycle->levels[number];
    rap_vec shape = rap_widened(rap_column_shape(level->a), rap_column_shape(level->r));
    if (number > 0)
        shape = rap_widened(shape, rap_column_shape(level[-1].p));
    shape.width = width;
    const rap_vec bare = rap_vec_at(shape, NULL);
    const bool adds_room = !cycle->is_transposed && width == 0 && !rap_has_room(bare, shape);
    level->spare = rap_new_vec(arena, shape);
    level->b = number > 0 || rap_is_scaled(&cycle->h->import) ? rap_new_vec(arena, bare) : bare;
    level->x = number > 0 || adds_room ? rap_new_vec(arena, shape) : bare;
    return arena->status;
}

static rap_status add_reordered_level(rap_hierarchy *h, int width, rap_amg_cycle *cycle)
{
    rap_reordering *matrices = &h->reordering;
    rap_cycle_level *level = &cycle->reordered;
    RAP_TRY(use((source){&matrices->a, &h->levels->arena}, width, &level->a));
    RAP_TRY(use((source){&matrices->p, &h->levels->arena}, width, &level->p));
    RAP_TRY(use((source){&matrices->r, &h->levels->arena}, width, &level->r));
    RAP_TRY(rap_fit_to_multivectors(&h->levels->arena, width, &matrices->out_of));
    level->spare = cycle->levels->spare;
    level->b = rap_new_vec(&cycle->arena, rap_vec_at(level->spare, NULL));
    level->x = rap_new_vec(&cycle->arena, level->spare);
    return cycle->arena.status;
}

static rap_status add_coarsest_solve(rap_amg_cycle *cycle, source inverse, int width)
{
    RAP_TRY(use(inverse, width, &cycle->inverse));
    cycle->whole = rap_column_shape(cycle->inverse);
    cycle->whole.width = width;
    if (rap_ghost_count(&cycle->inverse->columns) > 0)
        cycle->whole = rap_new_vec(&cycle->arena, cycle->whole);
    return cycle->arena.status;
}

/* Every cycle comes from here. */
static rap_status make_cycle(rap_hierarchy *h, rap_transposes *t, int width, rap_amg_cycle *cycle)
{
    *cycle = (rap_amg_cycle){.arena.ctx = h->ctx,
                             .h = h,
                             .is_transposed = t != NULL,
                             .transposes_factors = t && t->op == RAP_OP_TRANSPOSE};
    cycle->levels = rap_allocate_host(&cycle->arena, h->count, sizeof *cycle->levels);
    RAP_TRY(cycle->arena.status);
    for (int number = 0; number < h->count; number++) {
        const level_sources from = sources_of(h, t, number);
        rap_cycle_level *level = &cycle->levels[number];
        RAP_TRY(use(from.a, width, &level->a));
        RAP_TRY(use(from.p, width, &level->p));
        RAP_TRY(use(from.r, width, &level->r));
        RAP_TRY(add_vectors(cycle, number, width));
    }
    if (rap_is_reordered(&h->reordering) && cycle->levels->a == &h->levels->a.matrix)
        RAP_TRY(add_reordered_level(h, width, cycle));
    if (!rap_is_inverted(&h->coarsest))
        return RAP_SUCCESS;
    return add_coarsest_solve(cycle, sources_of(h, t, h->count - 1).inverse, width);
}

static void release_cycle(rap_amg_cycle *cycle)
{
    rap_forget_graph(cycle);
    rap_release_all(&cycle->arena);
    *cycle = (rap_amg_cycle){0};
}

static void release_transposed(rap_cycles *cycles)
{
    release_cycle(&cycles->made[true][false]);
    release_cycle(&cycles->made[true][true]);
    rap_release_transposes(&cycles->transposes);
}

rap_status rap_get_cycle(rap_hierarchy *h, rap_cycles *cycles, bool is_transposed, int width,
                         const rap_amg_cycle **cycle)
{
    rap_transposes *t = is_transposed ? &cycles->transposes : NULL;
    rap_amg_cycle *kept = &cycles->made[is_transposed][width > 0];
    *cycle = NULL;
    rap_tune_smoothers(h);
    rap_reorder_diagonal(&h->levels->a, h->version, &h->reordering);
    if (is_transposed && t->op != rap_transposing_op(h))
        release_transposed(cycles);
    if (is_transposed)
        RAP_TRY(rap_transpose_levels(h, t));
    if (!kept->levels && width > 0 && !suits_multivectors(h, t))
        return RAP_SUCCESS;
    if (!kept->levels || kept->levels->spare.width != width) {
        release_cycle(kept);
        const rap_status status = rap_agree(h->ctx, make_cycle(h, t, width, kept));
        if (status != RAP_SUCCESS) {
            release_cycle(kept);
            return status;
        }
    }
    rap_record_graph(kept);
    *cycle = kept;
    return RAP_SUCCESS;
}

int64_t rap_cycles_bytes(const rap_cycles *cycles)
{
    int64_t bytes = cycles->transposes.arena.bytes;
    for (int k = 0; k < 2; k++)
        bytes += cycles->made[k][false].arena.bytes + cycles->made[k][true].arena.bytes;
    return bytes;
}

void rap_release_cycles(rap_cycles *cycles)
{
    release_transposed(cycles);
    release_cycle(&cycles->made[false][false]);
    release_cycle(&cycles->made[false][true]);
}

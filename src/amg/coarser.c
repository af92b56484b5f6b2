/* On a mesh the levels shrink. On a graph with hubs or far links, R * A * P fills in, and they grow
 * without limit. So a level is planned within an allowance, and where it does not fit, the method
 * is asked for a leaner P. If even its leanest does not fit, coarsening ends. */
#include "amg/coarser.h"

#include "amg/sieve.h"

#include <math.h>

/* The allowance, in entries for each entry of A. 3D Poisson and upwind convection take 12. */
static const double ALLOWANCE_PER_ENTRY = 25;

/* So that a small matrix, whose cost does not matter, keeps its best hierarchy. */
static const double LEAST_ALLOWANCE = 5e3;

/* A level must leave this much of the allowance for each of its entries, which pays for the leanest
 * levels below it. Else it could end the coarsening of a mesh that has a tangled part. */
static const double RESERVE_PER_ENTRY = 8;

/* A coarse row's vectors and offsets are worth this many entries. */
static const double ENTRIES_PER_ROW = 5;

/* One try at a coarser level. It owns its memory until it is taken. */
typedef struct attempt {
    rap_arena kept, coarser, scratch; /* for this level, for the next, and for neither */
    rap_allowance allowance;
    rap_transfer transfer;
    rap_transposition r;
    rap_dist_matrix a;
} attempt;

rap_allowance rap_allowance_for(const rap_hierarchy *h)
{
    const double size = (double)h->levels->nnz + (double)h->levels->op.rows.total / 3;
    const int64_t modes = h->given_modes.values ? h->given_modes.count : h->options.block_size;
    const double asked = h->method->relative_cost(&h->options, modes);
    return (rap_allowance){h->options.plan_budget,
                           asked * ALLOWANCE_PER_ENTRY * size + LEAST_ALLOWANCE, false};
}

static rap_status take_given_p(const rap_hierarchy *h, const rap_level *level, rap_dist_matrix *p)
{
    *p = h->given_p[level->number];
    if (p->rows.total == level->op.rows.total)
        return rap_check_conform(h->ctx, "rows of a prolongator", p->rows, "rows of its level",
                                 level->op.rows);
    return RAP_FAIL(h->ctx, RAP_ERROR_SHAPE_MISMATCH,
                    "prolongator %d has %" PRId64 " rows, but its level has %" PRId64,
                    level->number, p->rows.total, level->op.rows.total);
}

static rap_status build_p(rap_hierarchy *h, const rap_level *level, int leanness, attempt *made)
{
    const bool is_finest = level->number == 0;
    const rap_transfer_job job = {.kept = &made->kept,
                                  .scratch = &made->scratch,
                                  .level = level,
                                  .options = &h->options,
                                  .leanness = leanness,
                                  .is_hermitian = h->hermiticity == RAP_HERMITIAN,
                                  .handover = is_finest ? NULL : level[-1].transfer.handover,
                                  .block_size = is_finest ? h->options.block_size : 1,
                                  .kinds = is_finest ? h->given_kinds : NULL,
                                  .modes = is_finest ? h->given_modes : (rap_modes){0},
                                  .allowance = &made->allowance,
                                  .watch = &h->watch};
    RAP_TRY(h->method->build(&job, &made->transfer));
    rap_release_all(&made->scratch);
    rap_end_phase(&h->watch, RAP_PHASE_INTERPOLATION);
    return RAP_SUCCESS;
}

static rap_status make_r(rap_context *ctx, attempt *made)
{
    const rap_dist_matrix *p = &made->transfer.p;
    if (rap_has_own_r(&made->transfer)) {
        made->r.result = made->transfer.r;
        return RAP_SUCCESS;
    }
    RAP_TRY(rap_plan_transposition(&made->kept, p, 0, &made->r));
    rap_adjoint_values(ctx, &made->r, p->csr);
    if (!made->transfer.renewal)
        rap_fix_transposition(&made->kept, &made->r);
    return RAP_SUCCESS;
}

static rap_status plan_product(rap_hierarchy *h, rap_level *level, attempt *made)
{
    const rap_dist_matrix *p = &made->transfer.p;
    RAP_TRY(rap_spend(h->ctx, &made->allowance, p->csr.nnz, 2));
    RAP_TRY(rap_spend(h->ctx, &made->allowance, p->columns.own.count, ENTRIES_PER_ROW));
    RAP_TRY(make_r(h->ctx, made));
    RAP_TRY(rap_plan_galerkin(&level->galerkin, &made->r.result, &level->op, p, &made->allowance,
                              &made->coarser, &made->a));
    rap_end_phase(&h->watch, RAP_PHASE_SYMBOLIC);
    return RAP_SUCCESS;
}

static rap_status thin_out(rap_level *level, rap_arena *arena, rap_dist_matrix *a)
{
    const rap_dist_matrix full = *a;
    const rap_sieve_rule rule = {.size = level->transfer.dropped_share, .lumps = true};
    RAP_TRY(rap_plan_sieve(arena, &full, rule, &level->sieve, a));
    return rap_finalize(arena, a, a->rows, a);
}

static rap_status take(rap_hierarchy *h, rap_level *level, attempt *made)
{
    rap_level *coarser = rap_add_level(h);
    rap_move_all(&made->kept, &level->arena);
    rap_move_all(&made->coarser, &coarser->arena);
    level->transfer = made->transfer;
    level->r = made->r;
    level->products = rap_count_of_ranks(h->ctx, rap_galerkin_sizes(&level->galerkin).products);
    if (made->transfer.note)
        rap_set_note(level, made->transfer.note, true);
    rap_galerkin_take_p(&level->galerkin, level->transfer.p.csr);
    rap_compute_coarser(level, made->a.csr);
    const size_t scratch_bytes = rap_galerkin_release_scratch(&level->galerkin);
    if (scratch_bytes > h->scratch_bytes)
        h->scratch_bytes = scratch_bytes;
    rap_end_phase(&h->watch, RAP_PHASE_NUMERIC);
    if (level->transfer.dropped_share > 0)
        RAP_TRY(thin_out(level, &coarser->arena, &made->a));
    return rap_set_operator(coarser, &made->a);
}

static bool has_given_p(const rap_hierarchy *h, const rap_level *level)
{
    return level->number < h->options.prolongator_count;
}

/* The reserve is not spent, unless that is to show that the level does not fit. */
static rap_status check_reserve(rap_context *ctx, attempt *made)
{
    const rap_allowance before = made->allowance;
    RAP_TRY(rap_spend(ctx, &made->allowance, made->a.csr.nnz, RESERVE_PER_ENTRY));
    made->allowance = before;
    return RAP_SUCCESS;
}

static rap_status run_attempt(rap_hierarchy *h, rap_level *level, int leanness, attempt *made)
{
    RAP_TRY(has_given_p(h, level) ? take_given_p(h, level, &made->transfer.p)
                                  : build_p(h, level, leanness, made));
    if (made->transfer.p.columns.own.total == 0)
        return RAP_SUCCESS;
    RAP_TRY(plan_product(h, level, made));
    if (leanness < h->method->leanest)
        RAP_TRY(check_reserve(h->ctx, made));
    return take(h, level, made);
}

static rap_status try_level(rap_hierarchy *h, rap_level *level, int leanness,
                            rap_allowance *allowance, bool *fits)
{
    const bool is_free = has_given_p(h, level); /* the caller's own P is taken whatever it costs */
    attempt made = {.allowance = *allowance};
    made.kept.ctx = made.coarser.ctx = made.scratch.ctx = h->ctx;
    if (is_free)
        made.allowance.entries = (double)INFINITY;
    const rap_status status = run_attempt(h, level, leanness, &made);
    rap_release_all(&made.kept);
    rap_release_all(&made.coarser);
    rap_release_all(&made.scratch);
    *fits = !made.allowance.is_exceeded;
    if (!*fits) {
        rap_reset_galerkin(h->ctx, &level->galerkin);
        return RAP_SUCCESS;
    }
    if (is_free)
        made.allowance.entries = allowance->entries;
    *allowance = made.allowance;
    return status;
}

rap_status rap_add_coarser_level(rap_hierarchy *h, rap_allowance *allowance)
{
    rap_level *level = &h->levels[h->count - 1];
    if (h->count == h->options.max_levels ||
        (!has_given_p(h, level) && level->op.rows.total <= h->options.coarse_rows))
        return RAP_SUCCESS;
    bool fits = false;
    RAP_TRY(rap_learn_hermiticity(h));
    for (int leanness = 0; !fits && leanness <= h->method->leanest; leanness++)
        RAP_TRY(try_level(h, level, leanness, allowance, &fits));
    return RAP_SUCCESS;
}

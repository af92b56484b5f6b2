#include "amg/transposed.h"

#include "amg/copies.h"

static bool has_own_a(const rap_transposed *t, int number)
{
    return !t->is_hermitian || number == 0;
}

/* R is P's conjugate transpose unless it is the transfer's own. */
static bool has_own_transfers(const rap_transposed *t, const rap_level *model)
{
    return model->transfer.p.columns.own.total > 0 && !t->is_hermitian &&
           (rap_has_own_r(&model->transfer) || rap_is_complex(model->a.value_type));
}

static void transpose_values(const rap_transposed *t, const rap_transposition *plan,
                             const rap_dist_matrix *a)
{
    rap_transpose_values_by(t->cycle.h.ctx, plan, a->csr, rap_op_of(t));
}

static rap_status transpose(rap_arena *arena, const rap_transposed *t, const rap_dist_matrix *a,
                            rap_transposition *plan)
{
    RAP_TRY(rap_plan_transposition(arena, a, 0, plan));
    plan->result.csr.nodes = (rap_node_shape){0};
    transpose_values(t, plan, a);
    return RAP_SUCCESS;
}

static rap_status make_level(const rap_level *model, rap_transposed *t)
{
    const rap_hierarchy *h = &t->cycle.h;
    rap_level *level = &h->levels[model->number];
    rap_transposed_level *own = &t->levels[model->number];
    *own = (rap_transposed_level){0};
    level->is_transposed = true;
    if (has_own_a(t, model->number)) {
        RAP_TRY(transpose(&level->arena, t, &model->op, &own->a));
        level->op = own->a.result;
        RAP_TRY(rap_add_copy_of_a(h, level));
        own->a.result = level->op;
        rap_fill_sell(h->ctx, &level->op.sell, level->op.csr, (rap_row_totals){0});
    }
    if (t->is_hermitian)
        level->op = model->op;
    if (!has_own_transfers(t, model))
        return RAP_SUCCESS;
    RAP_TRY(transpose(&level->arena, t, &model->r.result, &own->of_r));
    RAP_TRY(transpose(&level->arena, t, &model->transfer.p, &own->of_p));
    level->transfer.p = own->of_r.result;
    level->r.result = own->of_p.result;
    return rap_add_copies_of_p(h, level);
}

static bool has_own_inverse(const rap_hierarchy *h, const rap_transposed *t)
{
    return !t->is_hermitian && rap_is_inverted(&h->coarsest);
}

static rap_status make(const rap_hierarchy *h, rap_transposed *t)
{
    rap_arena *arena = &t->cycle.arena;
    RAP_TRY(rap_borrow_levels(h, &t->cycle));
    t->levels = rap_allocate_host(arena, h->count, sizeof *t->levels);
    RAP_TRY(arena->status);
    for (const rap_level *model = h->levels; model < h->levels + h->count; model++)
        RAP_TRY(make_level(model, t));
    if (has_own_inverse(h, t)) {
        RAP_TRY(transpose(arena, t, &h->coarsest.inverse, &t->inverse));
        t->cycle.h.coarsest.inverse = t->inverse.result;
    }
    return rap_add_borrowed_vectors(&t->cycle, 0);
}

static void take_values(const rap_hierarchy *h, const rap_transposed *t)
{
    for (const rap_level *model = h->levels; model < h->levels + h->count; model++) {
        const rap_transposed_level *own = &t->levels[model->number];
        if (has_own_a(t, model->number)) {
            transpose_values(t, &own->a, &model->op);
            rap_fill_sell(h->ctx, &own->a.result.sell, own->a.result.csr, (rap_row_totals){0});
        }
        if (has_own_transfers(t, model)) {
            transpose_values(t, &own->of_r, &model->r.result);
            transpose_values(t, &own->of_p, &model->transfer.p);
            rap_refill_copies_of_p(&t->cycle.h.levels[model->number]);
        }
    }
    if (has_own_inverse(h, t))
        transpose_values(t, &t->inverse, &h->coarsest.inverse);
}

rap_status rap_transpose_levels(const rap_hierarchy *h, rap_transposed *t)
{
    const bool is_hermitian = h->hermiticity == RAP_HERMITIAN && !rap_has_any_own_r(h);
    if (t->cycle.h.count == 0 || t->is_hermitian != is_hermitian) {
        rap_release_transposed(t);
        t->is_hermitian = is_hermitian;
        rap_distrust(h->ctx);
        const rap_status status = rap_trust(h->ctx, make(h, t));
        if (status != RAP_SUCCESS) {
            rap_release_transposed(t);
            return status;
        }
    } else if (!t->is_current) {
        take_values(h, t);
    }
    t->is_current = true;
    rap_follow_lender(h, is_hermitian, &t->cycle);
    return RAP_SUCCESS;
}

void rap_release_transposed(rap_transposed *t)
{
    rap_release_borrowed(&t->multi);
    rap_release_borrowed(&t->cycle);
    *t = (rap_transposed){0};
}

#include "amg/cycle/transposes.h"

rap_op rap_transposing_op(rap_hierarchy *h)
{
    return rap_is_hermitian(h) && !rap_has_any_own_r(h) ? RAP_OP_CONJUGATE_TRANSPOSE
                                                        : RAP_OP_TRANSPOSE;
}

static rap_status plan(rap_transposes *t, const rap_dist_matrix *a, rap_transposition *made)
{
    RAP_TRY(rap_plan_transposition(&t->arena, a, 0, made));
    made->result.csr.nodes = (rap_node_shape){0};
    return RAP_SUCCESS;
}

/* Where R is the plain transpose of P, each already is what the other becomes. */
static rap_status plan_level(rap_transposes *t, const rap_level *level, rap_transposed_level *made)
{
    const bool is_hermitian = t->op == RAP_OP_CONJUGATE_TRANSPOSE;
    const rap_storage storage = level->choices.storage;
    *made = (rap_transposed_level){0};
    if (!is_hermitian || level->number == 0) {
        RAP_TRY(plan(t, &level->a.matrix, &made->a));
        if (level->a.diagonal.node_inverses) /* the smoother may scale by those */
            made->a.result.csr.nodes = level->a.square.nodes;
        RAP_TRY(rap_store_a(&t->arena, storage, &made->a.result));
    }
    if (is_hermitian || !rap_has_p(level) ||
        !(level->transfer.has_own_r || rap_is_complex(level->a.square.value_type)))
        return RAP_SUCCESS;
    RAP_TRY(plan(t, &level->r, &made->of_r));
    RAP_TRY(plan(t, &level->p, &made->of_p));
    return rap_store_transfers(&t->arena, storage, &made->a.result, &made->of_r.result,
                               &made->of_p.result);
}

static rap_status plan_levels(rap_hierarchy *h, rap_transposes *t)
{
    t->levels = rap_allocate_host(&t->arena, h->count, sizeof *t->levels);
    RAP_TRY(t->arena.status);
    for (int number = 0; number < h->count; number++)
        RAP_TRY(plan_level(t, &h->levels[number], &t->levels[number]));
    if (t->op == RAP_OP_TRANSPOSE && rap_is_inverted(&h->coarsest))
        RAP_TRY(plan(t, &h->coarsest.inverse, &t->inverse));
    return RAP_SUCCESS;
}

static void take_values(const rap_transposes *t, const rap_transposition *made,
                        const rap_dist_matrix *a)
{
    if (!rap_is_planned(made))
        return;
    rap_transpose_values_by(t->arena.ctx, made, a->csr, t->op);
    rap_refill(t->arena.ctx, &made->result);
}

rap_status rap_transpose_levels(rap_hierarchy *h, rap_transposes *t)
{
    if (t->op == RAP_OP_NONE) {
        *t = (rap_transposes){.arena.ctx = h->ctx, .op = rap_transposing_op(h)};
        rap_distrust(h->ctx);
        const rap_status status = rap_trust(h->ctx, plan_levels(h, t));
        if (status != RAP_SUCCESS) {
            rap_release_transposes(t);
            return status;
        }
    }
    if (t->version == h->version)
        return RAP_SUCCESS;
    for (const rap_level *level = h->levels; level < h->levels + h->count; level++) {
        const rap_transposed_level *made = &t->levels[level->number];
        take_values(t, &made->a, &level->a.matrix);
        take_values(t, &made->of_r, &level->r);
        take_values(t, &made->of_p, &level->p);
    }
    take_values(t, &t->inverse, &h->coarsest.inverse);
    t->version = h->version;
    return RAP_SUCCESS;
}

void rap_release_transposes(rap_transposes *t)
{
    rap_release_all(&t->arena);
    *t = (rap_transposes){0};
}

#include "coupled/factor.h"

/* Rounded entries would spoil the null spaces that the methods rely on: the gradients under a curl,
 * and the constant pressure. */
rap_status rap_store_factor(rap_arena *arena, bool saves_memory, rap_dist_matrix *a)
{
    const rap_storage how = {
        .wants_sell = true, .needs_exact_a = true, .saves_memory_on_a = saves_memory};
    a->csr.nodes = (rap_node_shape){0};
    return rap_store_a(arena, how, a);
}

static rap_status plan_transpose(rap_arena *arena, bool saves_memory, rap_factor *factor)
{
    RAP_TRY(rap_plan_transposition(arena, factor->matrix, 0, &factor->transposition));
    return rap_store_factor(arena, saves_memory, &factor->transposition.result);
}

rap_status rap_transpose_factor(rap_arena *arena, bool saves_memory, uint64_t version,
                                rap_factor *factor)
{
    rap_context *ctx = arena->ctx;
    if (factor->transposed_version == 0) {
        rap_arena made = {.ctx = ctx};
        rap_distrust(ctx);
        const rap_status status = rap_trust(ctx, plan_transpose(&made, saves_memory, factor));
        if (status == RAP_SUCCESS)
            rap_move_all(&made, arena);
        rap_release_all(&made);
        RAP_TRY(status);
    }
    if (factor->transposed_version != version) {
        rap_transpose_values_by(ctx, &factor->transposition, factor->matrix->csr, RAP_OP_TRANSPOSE);
        rap_refill(ctx, &factor->transposition.result);
    }
    factor->transposed_version = version;
    return RAP_SUCCESS;
}

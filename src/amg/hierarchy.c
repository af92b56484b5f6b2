#include "amg/hierarchy.h"

#include "amg/symmetry.h"

void rap_forget_values(rap_hierarchy *h)
{
    h->hermiticity = RAP_HERMITICITY_UNKNOWN;
    h->is_tuned = false;
}

uint64_t rap_hash_of_finest(const rap_hierarchy *h)
{
    const rap_local_csr a = h->levels->a;
    return rap_core_values(h->ctx, a)->hash_values(&h->ctx->queue, a.nnz, a.values);
}

bool rap_fetch_finest(rap_hierarchy *h)
{
    rap_take_values(h->levels, &h->intake, rap_fetch_dist(h->a).csr);
    const uint64_t hash = rap_hash_of_finest(h);
    if (!rap_on_any_rank(h->ctx, hash != h->values_hash))
        return false;
    h->values_hash = hash;
    rap_forget_values(h);
    return true;
}

/* A lone level that is inverted keeps no old values to test. */
void rap_leave_coarse_levels_behind(rap_hierarchy *h, rap_hermiticity of_their_values)
{
    if (h->count == 1)
        h->has_skew_coarse_levels =
            rap_is_inverted(&h->coarsest) && of_their_values != RAP_HERMITIAN;
    else if (of_their_values == RAP_HERMITICITY_UNKNOWN)
        h->has_skew_coarse_levels = !rap_level_is_hermitian(h->levels + 1, h->levels[1].x);
    else
        h->has_skew_coarse_levels = of_their_values == RAP_NOT_HERMITIAN;
}

bool rap_is_hermitian(rap_hierarchy *h, rap_vec scratch)
{
    if (h->hermiticity == RAP_HERMITICITY_UNKNOWN)
        h->hermiticity = rap_may_be_hermitian(h) && rap_level_is_hermitian(h->levels, scratch)
                             ? RAP_HERMITIAN
                             : RAP_NOT_HERMITIAN;
    return h->hermiticity == RAP_HERMITIAN;
}

rap_status rap_learn_hermiticity(rap_hierarchy *h)
{
    if (h->hermiticity != RAP_HERMITICITY_UNKNOWN)
        return RAP_SUCCESS;
    rap_arena arena = {.ctx = h->ctx};
    const rap_vec scratch = rap_new_vec(&arena, rap_column_shape(&h->levels->op));
    RAP_TRY(arena.status);
    (void)rap_is_hermitian(h, scratch);
    rap_release_all(&arena);
    return RAP_SUCCESS;
}

bool rap_has_any_own_r(const rap_hierarchy *h)
{
    for (const rap_level *level = h->levels; level < h->levels + h->count; level++)
        if (rap_has_own_r(&level->transfer))
            return true;
    return false;
}

void rap_switch_method(rap_hierarchy *h)
{
    const rap_amg_options other = h->other_options;
    h->other_options = h->options;
    h->options = other;
    h->method = rap_transfer_method_of(other.method);
    h->smoother = rap_smoother_method_of(other.smoother);
}

bool rap_holds_arrays_of(const rap_hierarchy *h, rap_local_csr a)
{
    for (const rap_level *level = h->levels; level < h->levels + h->count; level++)
        if (rap_arena_holds(&level->arena, a.offsets) ||
            rap_arena_holds(&level->arena, a.columns) || rap_arena_holds(&level->arena, a.values))
            return true;
    return false;
}

void rap_lend_scratch(rap_hierarchy *h, void *scratch)
{
    h->scratch = scratch;
    for (int number = 0; number + 1 < h->count; number++)
        rap_galerkin_use_scratch(&h->levels[number].galerkin, scratch);
}

void rap_forget_recording(rap_hierarchy *h)
{
    if (h->recording)
        h->ctx->runtime->forget(h->recording);
    h->recording = NULL;
    h->recorded_choices = 0;
}

rap_level *rap_add_level(rap_hierarchy *h)
{
    rap_level *level = &h->levels[h->count];
    *level = (rap_level){.arena = {.ctx = h->ctx}, .number = h->count++};
    return level;
}

void rap_discard_levels(rap_hierarchy *h)
{
    for (; h->count > 0; h->count--) {
        rap_level *level = &h->levels[h->count - 1];
        rap_reset_galerkin(h->ctx, &level->galerkin);
        rap_release_all(&level->arena);
    }
    rap_reset_spgemm(h->ctx, &h->intake.merge);
    h->coarsest = (rap_coarsest){0};
    h->cancellation = (rap_cancellation){0};
    h->scratch_bytes = 0;
    rap_forget_recording(h);
    rap_forget_values(h);
}

void rap_release_levels(rap_hierarchy *h)
{
    rap_discard_levels(h);
    rap_release_all(&h->scale_arena);
    h->scales = (rap_scales){0};
}

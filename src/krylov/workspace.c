#include "krylov/workspace.h"

#include "core/ranks.h"
#include "core/scratch.h"

void rap_workspace_reset(rap_context *ctx, rap_workspace *workspace)
{
    rap_release_all(&workspace->arena);
    *workspace = (rap_workspace){.arena = {.ctx = ctx}, .loan = workspace->loan};
}

void rap_workspace_borrow(rap_workspace *workspace, rap_loan loan)
{
    if (loan.bytes < workspace->taken_bytes)
        rap_workspace_reset(workspace->arena.ctx, workspace);
    const rap_vec_list lists[] = {workspace->shared, workspace->method, workspace->null_space,
                                  workspace->parked, workspace->rhs,    workspace->measured};
    for (const rap_vec_list *list = lists; list < lists + RAP_COUNT(lists); list++) {
        for (int64_t k = 0; k < list->count; k++) {
            const size_t place =
                (uintptr_t)list->items[k].values - (uintptr_t)workspace->loan.buffer;
            if (place < workspace->taken_bytes)
                list->items[k].values = loan.buffer + place;
        }
    }
    workspace->loan = loan;
}

static rap_vec new_vector(rap_workspace *workspace, rap_arena *arena, size_t *taken_bytes)
{
    rap_vec vector = workspace->shape;
    const size_t size = rap_row_bytes(vector);
    const size_t bytes = rap_pitch_of(vector);
    if (bytes > workspace->loan.bytes - *taken_bytes)
        return rap_new_vec(arena, vector);
    vector.values = workspace->loan.buffer + *taken_bytes + (size_t)vector.room_before * size;
    *taken_bytes += bytes;
    return vector;
}

void rap_workspace_fit(rap_workspace *workspace, rap_vec shape)
{
    const rap_vec old = workspace->shape;
    const bool is_alike = old.length == shape.length && old.first == shape.first &&
                          old.type == shape.type && old.width == shape.width;
    if (is_alike && rap_has_room(old, shape))
        return;
    rap_workspace_reset(workspace->arena.ctx, workspace);
    workspace->shape = is_alike ? rap_widened(shape, old) : shape;
}

static rap_status grow_list(rap_workspace *workspace, int64_t count, rap_vec_list *list)
{
    if (count <= list->count)
        return RAP_SUCCESS;
    rap_arena added = {.ctx = workspace->arena.ctx};
    size_t taken_bytes = workspace->taken_bytes;
    rap_vec *items = rap_allocate_host(&added, count, sizeof *items);
    for (int64_t k = 0; items && k < count; k++)
        items[k] = k < list->count ? list->items[k] : new_vector(workspace, &added, &taken_bytes);
    const rap_status status = added.status;
    if (status == RAP_SUCCESS) {
        rap_release(&workspace->arena, list->items);
        rap_move_all(&added, &workspace->arena);
        *list = (rap_vec_list){items, count};
        workspace->taken_bytes = taken_bytes;
    }
    rap_release_all(&added);
    return status;
}

static rap_status grow_scalars(rap_workspace *workspace, size_t bytes)
{
    if (bytes <= workspace->scalar_bytes)
        return RAP_SUCCESS;
    rap_arena added = {.ctx = workspace->arena.ctx};
    void *scalars = rap_allocate_host(&added, (int64_t)bytes, 1);
    RAP_TRY(added.status);
    rap_release(&workspace->arena, workspace->scalars);
    rap_move_all(&added, &workspace->arena);
    workspace->scalars = scalars;
    workspace->scalar_bytes = bytes;
    return RAP_SUCCESS;
}

rap_status rap_reserve_vectors(rap_workspace *workspace, int64_t count, rap_vec_list *list)
{
    return rap_agree(workspace->arena.ctx, grow_list(workspace, count, list));
}

rap_status rap_reserve_scales(rap_workspace *workspace)
{
    rap_arena added = {.ctx = workspace->arena.ctx};
    if (!workspace->scales.values)
        workspace->scales = rap_new_vec(&added, rap_vec_at(workspace->shape, NULL));
    const rap_status status = added.status;
    rap_move_all(&added, &workspace->arena);
    return rap_agree(workspace->arena.ctx, status);
}

rap_status rap_reserve_scalars(rap_workspace *workspace, size_t bytes)
{
    return rap_agree(workspace->arena.ctx, grow_scalars(workspace, bytes));
}

rap_status rap_reserve_sums(rap_workspace *workspace, size_t bytes)
{
    rap_arena added = {.ctx = workspace->arena.ctx};
    if (!workspace->sums)
        workspace->sums = rap_allocate(&added, (int64_t)bytes, 1);
    const rap_status status = added.status;
    rap_move_all(&added, &workspace->arena);
    return rap_agree(workspace->arena.ctx, status);
}

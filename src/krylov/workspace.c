#include "krylov/workspace.h"

#include "core/ranks.h"

void rap_workspace_reset(rap_context *ctx, rap_workspace *workspace)
{
    rap_release_all(&workspace->arena);
    *workspace = (rap_workspace){.arena = {.ctx = ctx}};
}

void rap_workspace_fit(rap_workspace *workspace, rap_vec shape)
{
    const rap_vec old = workspace->shape;
    if (old.length == shape.length && old.first == shape.first && old.type == shape.type &&
        rap_has_room(old, shape))
        return;
    rap_workspace_reset(workspace->arena.ctx, workspace);
    workspace->shape = shape;
}

static rap_status grow_list(rap_workspace *workspace, int64_t count, rap_vec_list *list)
{
    if (count <= list->count)
        return RAP_SUCCESS;
    rap_arena added = {.ctx = workspace->arena.ctx};
    rap_vec *items = rap_allocate_host(&added, count, sizeof *items);
    for (int64_t k = 0; items && k < count; k++)
        items[k] = k < list->count ? list->items[k] : rap_new_vec(&added, workspace->shape);
    const rap_status status = added.status;
    if (status == RAP_SUCCESS) {
        rap_release(&workspace->arena, list->items);
        rap_move_all(&added, &workspace->arena);
        *list = (rap_vec_list){items, count};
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

rap_status rap_reserve_scalars(rap_workspace *workspace, size_t bytes)
{
    return rap_agree(workspace->arena.ctx, grow_scalars(workspace, bytes));
}

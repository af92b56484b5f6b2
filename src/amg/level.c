#include "amg/level.h"

rap_status rap_set_operator(rap_level *level, const rap_operator *a)
{
    level->op = *a;
    level->nnz = rap_count_of_ranks(level->arena.ctx, a->view.nnz);
    RAP_TRY(rap_square_view(&level->arena, a, &level->a));
    return rap_plan_mirror(&level->arena, a, &level->mirror);
}

void rap_point_level_at(rap_level *level, rap_view a)
{
    if (level->a.offsets == level->op.view.offsets)
        level->a.offsets = a.offsets;
    level->a.columns = a.columns;
    level->a.values = a.values;
    level->op.view = a;
}

/* The level plans a space of its own, since an update may bring another handle. */
rap_status rap_take_given_operator(rap_level *level, const rap_operator *given, rap_product *merge)
{
    rap_operator a = *given;
    if (given->view.may_repeat)
        RAP_TRY(rap_plan_merge(merge, given->view, &level->arena, &a.view));
    RAP_TRY(rap_settle(&level->arena, &a, a.rows, &a));
    return rap_set_operator(level, &a);
}

void rap_compute_coarser(const rap_level *level, rap_view coarser)
{
    rap_triple_compute(&level->galerkin, level->r.result.view, level->op.view,
                       level->transfer.p.view, coarser);
}

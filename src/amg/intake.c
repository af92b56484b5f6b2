#include "amg/intake.h"

#include "parallel/nodes.h"

/* The level plans a space of its own, since an update may bring another handle. */
rap_status rap_take_pattern(rap_level *level, const rap_operator *given, int32_t node_rows,
                            rap_intake *intake)
{
    rap_operator a = *given;
    a.view.nodes = (rap_node_shape){0};
    intake->places = NULL;
    if (node_rows > 1 && node_rows <= RAP_MOST_NODE_ROWS)
        RAP_TRY(rap_form_nodes(&level->arena, given, node_rows, &a, &intake->places));
    intake->is_merged = a.view.may_repeat;
    if (intake->is_merged)
        RAP_TRY(rap_plan_merge(&intake->merge, given->view, &level->arena, &a.view));
    if (!intake->places)
        RAP_TRY(rap_settle(&level->arena, &a, a.rows, &a));
    return rap_set_operator(level, &a);
}

static void point_level_at(rap_level *level, rap_view given)
{
    rap_view *own = &level->op.view;
    if (level->a.offsets == own->offsets)
        level->a.offsets = given.offsets;
    own->offsets = given.offsets;
    level->a.columns = own->columns = given.columns;
    level->a.values = own->values = given.values;
}

void rap_take_values(rap_level *level, const rap_intake *intake, rap_view given)
{
    if (intake->places)
        rap_fill_nodes(level->arena.ctx, given, intake->places, level->op.view);
    else if (intake->is_merged)
        rap_merge_values(&intake->merge, given, level->op.view);
    else
        point_level_at(level, given);
}

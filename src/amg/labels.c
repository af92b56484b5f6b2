#include "amg/labels.h"

rap_status rap_label_matrix(rap_arena *arena, rap_view a, const void *labels, int64_t classes,
                            rap_view *result)
{
    rap_context *ctx = arena->ctx;
    const rap_amg_value_kernels *kernels = rap_amg_values(ctx, a);
    *result = rap_view_like(a, a.rows, classes);
    result->sorted = true;
    RAP_TRY(rap_allocate_offsets(arena, result));
    kernels->count_labels(&ctx->queue, labels, *result);
    RAP_TRY(rap_complete_offsets(arena, "a labelling", result));
    kernels->fill_labels(&ctx->queue, labels, *result);
    return RAP_SUCCESS;
}

rap_status rap_class_members(rap_arena *arena, rap_view a, const void *labels, int64_t classes,
                             rap_view *members)
{
    rap_view matrix;
    rap_transpose transpose;
    RAP_TRY(rap_label_matrix(arena, a, labels, classes, &matrix));
    RAP_TRY(rap_transpose_pattern(arena, matrix, &transpose));
    rap_release_view(arena, &matrix);
    *members = transpose.view;
    return RAP_SUCCESS;
}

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

rap_status rap_class_members(rap_arena *arena, const rap_operator *a, const void *labels,
                             const rap_space *classes, size_t halo_bytes, rap_operator *matrix,
                             rap_transposition *members)
{
    *matrix = (rap_operator){.rows = a->rows, .columns = *classes};
    RAP_TRY(rap_label_matrix(arena, a->view, labels, rap_local_size(classes), &matrix->view));
    RAP_TRY(rap_connect(arena, 0, &matrix->columns));
    return rap_plan_transposition(arena, matrix, halo_bytes, members);
}

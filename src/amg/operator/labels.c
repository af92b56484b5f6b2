#include "amg/operator/labels.h"

rap_status rap_label_matrix(rap_arena *arena, rap_local_csr a, const void *labels, int64_t classes,
                            rap_local_csr *result)
{
    rap_context *ctx = arena->ctx;
    const rap_operator_value_kernels *kernels = rap_operator_values(ctx, a);
    *result = rap_csr_like(a, a.rows, classes);
    result->sorted = true;
    RAP_TRY(rap_allocate_offsets(arena, result));
    kernels->count_labels(&ctx->queue, labels, *result);
    RAP_TRY(rap_complete_offsets(arena, "a labelling", result));
    kernels->fill_labels(&ctx->queue, labels, *result);
    return RAP_SUCCESS;
}

rap_status rap_class_members(rap_arena *arena, const rap_dist_matrix *a, const void *labels,
                             const rap_index_map *classes, size_t halo_bytes,
                             rap_dist_matrix *matrix, rap_transposition *members)
{
    *matrix = (rap_dist_matrix){.rows = a->rows, .columns = *classes};
    RAP_TRY(rap_label_matrix(arena, a->csr, labels, rap_local_size(classes), &matrix->csr));
    RAP_TRY(rap_connect(arena, 0, &matrix->columns));
    return rap_plan_transposition(arena, matrix, halo_bytes, members);
}

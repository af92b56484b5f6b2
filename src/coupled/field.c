#include "coupled/field.h"

#include "coupled/whole.h"

static rap_status make_field(rap_arena *arena, rap_arena *scratch, const rap_dist_matrix *a,
                             const uint8_t *marks, uint8_t wanted, rap_field *field)
{
    rap_context *ctx = arena->ctx;
    const int64_t columns = rap_local_size(&a->columns);
    const size_t width = rap_offset_size(a->csr.index_type);
    void *counts = rap_allocate_counts(scratch, a->csr, columns);
    uint8_t *uploaded = rap_allocate(scratch, a->rows.count, 1);
    RAP_TRY(scratch->status);
    rap_upload(ctx, uploaded, marks, (size_t)a->rows.count);
    rap_coupled_values(ctx, a->csr)
        ->count_marks(&ctx->queue, a->rows.count, uploaded, wanted,
                      rap_own_items(&a->columns, width, counts));
    RAP_TRY(rap_derive_map(arena, &a->columns, a->csr, counts, &field->map));

    field->of_columns = rap_allocate_labels(arena, a->csr, columns);
    field->of_rows = a->columns.lower == 0 ? field->of_columns
                                           : rap_allocate_labels(arena, a->csr, a->rows.count);
    field->rows = rap_allocate_labels(arena, a->csr, field->map.own.count);
    RAP_TRY(arena->status);
    const rap_field_numbering job = {counts,        columns,           a->columns.lower,
                                     a->rows.count, field->of_columns, field->of_rows,
                                     field->rows};
    rap_coupled_values(ctx, a->csr)->number_field(&ctx->queue, job);
    return RAP_SUCCESS;
}

rap_status rap_make_field(rap_arena *arena, const rap_dist_matrix *a, const uint8_t *marks,
                          uint8_t wanted, rap_field *field)
{
    rap_arena scratch = {.ctx = arena->ctx};
    *field = (rap_field){.like = rap_csr_like(a->csr, 0, 0)};
    const rap_status status = make_field(arena, &scratch, a, marks, wanted, field);
    rap_release_all(&scratch);
    return status;
}

rap_vec rap_field_shape(const rap_field *field)
{
    const rap_partition own = field->map.own;
    return (rap_vec){.length = own.count, .first = own.first, .type = field->like.value_type};
}

void rap_gather_field(rap_context *ctx, const rap_field *field, rap_vec whole, rap_vec part)
{
    const rap_row_copy job = {field->map.own.count, rap_column_count(part), field->rows,
                              whole.values, part.values};
    rap_coupled_values(ctx, field->like)->copy_rows(&ctx->queue, job);
}

void rap_scatter_field(rap_context *ctx, const rap_field *field, rap_vec part, rap_vec whole)
{
    const rap_row_copy job = {whole.length, rap_column_count(part), field->of_rows, part.values,
                              whole.values};
    rap_coupled_values(ctx, field->like)->copy_rows(&ctx->queue, job);
}

rap_status rap_plan_block(rap_arena *arena, const rap_dist_matrix *a, const rap_field *rows,
                          const rap_field *columns, rap_submatrix *block)
{
    const rap_submatrix_job job = {.from = a->csr,
                                   .new_rows = rows ? rows->of_rows : NULL,
                                   .new_columns = columns->of_columns};
    return rap_plan_submatrix(arena, job, rows ? rows->map.own : a->rows, &columns->map,
                              columns->map.own, block);
}

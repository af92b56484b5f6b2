/* The matrix handle: its life, its values and the way back to the caller's arrays. */
#include "core/matrix.h"

#include "core/ranks.h"

#include <string.h>

rap_status rap_read_csr(rap_context *ctx, const rap_csr *given, rap_csr *csr)
{
    RAP_TRY(rap_read_struct(ctx, "csr", given, csr, sizeof *csr));
    RAP_TRY(rap_check_size(ctx, "rows", csr->rows));
    RAP_TRY(rap_check_size(ctx, "cols", csr->cols));
    RAP_TRY(rap_check_enum(ctx, "value_type", (int)csr->value_type, RAP_VALUE_COMPLEX_FLOAT));
    RAP_TRY(rap_check_enum(ctx, "index_type", (int)csr->index_type, RAP_INDEX_64));
    RAP_TRY(rap_check_enum(ctx, "memory", (int)csr->memory, RAP_MEMORY_DEVICE));
    RAP_TRY(rap_check_range(ctx, "base", csr->base, 0, 1));
    if (!rap_core_values(ctx, rap_as_local_csr(csr)))
        return RAP_FAIL(ctx, RAP_ERROR_UNSUPPORTED, "this build leaves out %s values with %s",
                        rap_value_name(csr->value_type), rap_index_name(csr->index_type));
    return RAP_SUCCESS;
}

rap_local_csr rap_as_local_csr(const rap_csr *csr)
{
    return (rap_local_csr){.rows = csr->rows,
                           .cols = csr->cols,
                           .nnz = csr->nnz,
                           .value_type = csr->value_type,
                           .index_type = csr->index_type};
}

static rap_pattern_id hash_pattern(rap_context *ctx, rap_local_csr a, int base, uint64_t *cells)
{
    const uint64_t hash = rap_core_pattern(ctx, a)->inspect_rows(&ctx->queue, a, base, cells);
    ctx->symbolic_passes++;
    return (rap_pattern_id){a.rows, a.cols, a.nnz, hash, a.value_type, a.index_type};
}

int64_t rap_inspect_pattern(rap_context *ctx, rap_local_csr *a, int base, rap_pattern_id *id)
{
    uint64_t cells[RAP_INSPECTION_CELLS];
    *id = hash_pattern(ctx, *a, base, rap_clear_cells(ctx));
    rap_read_cells(ctx, cells, RAP_INSPECTION_CELLS);
    a->sorted = !cells[RAP_CELL_UNSORTED];
    a->may_repeat = cells[RAP_CELL_MAY_REPEAT];
    return a->rows - (int64_t)cells[RAP_CELL_BAD_ROW];
}

rap_pattern_id rap_identify(rap_context *ctx, rap_local_csr *a)
{
    /* A sorted pattern leaves nothing in the cells that is worth a wait. */
    if (a->sorted && !a->may_repeat)
        return hash_pattern(ctx, *a, 0, ctx->cells);
    rap_pattern_id id;
    (void)rap_inspect_pattern(ctx, a, 0, &id);
    return id;
}

rap_status rap_check_whole(rap_context *ctx, const char *name, const rap_matrix *matrix)
{
    RAP_TRY(rap_check_handle(ctx, name, matrix));
    if (!matrix->distributed)
        return RAP_SUCCESS;
    return RAP_FAIL(ctx, RAP_ERROR_UNSUPPORTED,
                    "%s is distributed over ranks, but this call needs a matrix that is all on one",
                    name);
}

rap_status rap_hand_over_matrix(rap_context *ctx, rap_status status, rap_matrix *matrix,
                                rap_matrix **result)
{
    status = rap_conclude(ctx, status);
    if (status == RAP_SUCCESS)
        *result = matrix;
    else
        rap_matrix_destroy(matrix);
    return status;
}

rap_status rap_check_types(rap_context *ctx, const char *name, rap_local_csr a,
                           rap_local_csr expected)
{
    RAP_TRY(rap_check_value_type(ctx, name, a.value_type, expected.value_type));
    if (a.index_type == expected.index_type)
        return RAP_SUCCESS;
    return RAP_FAIL(ctx, RAP_ERROR_TYPE_MISMATCH, "%s has index type %s where %s is needed", name,
                    rap_index_name(a.index_type), rap_index_name(expected.index_type));
}

rap_status rap_check_pattern(const char *name, const rap_matrix *matrix, rap_pattern_id planned)
{
    const rap_pattern_id id = matrix->id;
    const rap_local_csr types = {.value_type = planned.value_type,
                                 .index_type = planned.index_type};
    RAP_TRY(rap_check_types(matrix->ctx, name, matrix->csr, types));
    if (matrix->distributed && !rap_same_pattern(id, planned))
        return RAP_FAIL(matrix->ctx, RAP_ERROR_PATTERN_MISMATCH,
                        "%s has another pattern or partition: rank %d has %" PRId64
                        " rows with %" PRId64 " entries, where %" PRId64 " with %" PRId64
                        " were planned%s",
                        name, (int)matrix->ctx->ranks.transport.rank, id.rows, id.nnz, planned.rows,
                        planned.nnz,
                        id.rows == planned.rows && id.nnz == planned.nnz ? " in other places" : "");
    if (id.rows != planned.rows || id.cols != planned.cols || id.nnz != planned.nnz)
        return RAP_FAIL(matrix->ctx, RAP_ERROR_PATTERN_MISMATCH,
                        "%s has another pattern: %" PRId64 " x %" PRId64 " with %" PRId64
                        " entries, where %" PRId64 " x %" PRId64 " with %" PRId64 " was planned",
                        name, id.rows, id.cols, id.nnz, planned.rows, planned.cols, planned.nnz);
    if (id.hash != planned.hash)
        return RAP_FAIL(matrix->ctx, RAP_ERROR_PATTERN_MISMATCH,
                        "%s has another pattern: as many entries as were planned, but in other "
                        "places or another order",
                        name);
    return RAP_SUCCESS;
}

rap_status rap_matrix_adopt(rap_arena *arena, rap_local_csr local, rap_matrix **matrix)
{
    rap_context *ctx = arena->ctx;
    const rap_pattern_id id = rap_identify(ctx, &local);
    RAP_TRY(rap_finish(ctx, RAP_SUCCESS));
    *matrix = rap_new(ctx, sizeof **matrix);
    if (!*matrix)
        return RAP_ERROR_OUT_OF_MEMORY;
    **matrix = (rap_matrix){.ctx = ctx, .arena = {.ctx = ctx}, .csr = local, .id = id};
    rap_move_all(arena, &(*matrix)->arena);
    return RAP_SUCCESS;
}

void rap_matrix_set_borrowed(rap_matrix *matrix, const rap_csr *csr)
{
    matrix->borrowed = *csr;
    matrix->mirrored = csr->memory != matrix->ctx->memory;
}

static void unpack_blocks(rap_context *ctx, const void *from, rap_packed_blocks blocks,
                          rap_local_csr a)
{
    if (from != blocks.values)
        rap_upload(ctx, blocks.values, from, rap_values_bytes(a));
    rap_core_values(ctx, a)->exchange_blocks(&ctx->queue, blocks, false, a);
}

void rap_pack_blocks(rap_context *ctx, rap_local_csr a, rap_packed_blocks blocks, void *to)
{
    rap_core_values(ctx, a)->exchange_blocks(&ctx->queue, blocks, true, a);
    if (to != blocks.values)
        rap_download(ctx, to, blocks.values, rap_values_bytes(a));
}

rap_local_csr rap_matrix_fetch(const rap_matrix *matrix)
{
    if (matrix->borrowed_blocks)
        unpack_blocks(matrix->ctx, matrix->borrowed_blocks, matrix->blocks, matrix->csr);
    if (matrix->mirrored)
        rap_upload(matrix->ctx, matrix->csr.values, matrix->borrowed.values,
                   rap_values_bytes(matrix->csr));
    return matrix->csr;
}

static bool is_mirror_current(const rap_matrix *matrix)
{
    rap_context *ctx = matrix->ctx;
    const rap_local_csr a = matrix->csr;
    const rap_core_value_kernels *on_host = rap_core_value_tables[0][a.value_type][a.index_type];
    return on_host->hash_values(&ctx->queue, a.nnz, matrix->borrowed.values) ==
           rap_core_values(ctx, a)->hash_values(&ctx->queue, a.nnz, a.values);
}

void rap_matrix_fetch_again(const rap_matrix *matrix)
{
    if (!matrix->mirrored || !is_mirror_current(matrix))
        (void)rap_matrix_fetch(matrix);
}

void rap_matrix_publish(rap_matrix *matrix)
{
    if (matrix->borrowed_blocks)
        rap_pack_blocks(matrix->ctx, matrix->csr, matrix->blocks, matrix->borrowed_blocks);
    if (matrix->mirrored)
        rap_download(matrix->ctx, matrix->borrowed.values, matrix->csr.values,
                     rap_values_bytes(matrix->csr));
}

void rap_matrix_destroy(rap_matrix *matrix)
{
    if (!matrix)
        return;
    rap_release_all(&matrix->arena);
    rap_delete(matrix->ctx, matrix, sizeof *matrix);
}

static rap_csr describe(const rap_matrix *matrix)
{
    const rap_local_csr a = matrix->csr;
    if (matrix->borrowed.struct_size)
        return matrix->borrowed;
    return (rap_csr){.rows = a.rows,
                     .cols = a.cols,
                     .nnz = a.nnz,
                     .row_offsets = a.offsets,
                     .columns = a.columns,
                     .values = a.values,
                     .value_type = a.value_type,
                     .index_type = a.index_type,
                     .memory = matrix->ctx->memory};
}

static rap_csr describe_current(const rap_matrix *matrix)
{
    if (matrix->borrowed_blocks)
        (void)rap_matrix_fetch(matrix);
    return describe(matrix);
}

rap_status rap_matrix_get_csr(const rap_matrix *matrix, rap_csr *csr)
{
    if (!matrix)
        return RAP_ERROR_NULL_HANDLE;
    const rap_csr described = describe_current(matrix);
    return rap_write_struct(matrix->ctx, "csr", &described, sizeof described, csr);
}

typedef void shift_kernel(rap_queue *queue, void *indices, int64_t n, int64_t shift);

static rap_status export_indices(rap_context *ctx, const void *from, int64_t n, size_t width,
                                 shift_kernel *shift, const rap_csr *csr, void *to)
{
    if (!to)
        return RAP_SUCCESS;
    RAP_TRY(rap_check_array(ctx, "an array of csr", to, n, csr->memory));
    rap_copy(ctx, to, csr->memory, from, ctx->memory, (size_t)n * width);
    if (csr->base)
        shift(&ctx->queue, to, n, csr->base);
    return RAP_SUCCESS;
}

rap_status rap_export_pattern(rap_context *ctx, rap_local_csr a, const rap_csr *csr)
{
    /* The base is added where the arrays land, by the back end that can reach them. */
    const rap_core_pattern_kernels *kernels =
        rap_core_pattern_tables[csr->memory == RAP_MEMORY_DEVICE && ctx->on_gpu][a.index_type];
    RAP_TRY(rap_check_fits(ctx, "the matrix", a, csr->base));
    RAP_TRY(export_indices(ctx, a.offsets, a.rows + 1, rap_offset_size(a.index_type),
                           kernels->shift_offsets, csr, csr->row_offsets));
    return export_indices(ctx, a.columns, a.nnz, rap_column_size(a.index_type),
                          kernels->shift_columns, csr, csr->columns);
}

rap_footprint rap_csr_footprint(const char *name, const rap_csr *csr)
{
    const rap_local_csr a = rap_as_local_csr(csr);
    rap_footprint footprint = {{rap_region_at(name, csr->row_offsets, rap_offsets_bytes(a)),
                                rap_region_at(name, csr->columns, rap_columns_bytes(a)),
                                rap_region_at(name, csr->values, rap_values_bytes(a))},
                               csr->memory};
    footprint.arrays[RAP_OFFSETS].suffix = ".row_offsets";
    footprint.arrays[RAP_COLUMNS].suffix = ".columns";
    footprint.arrays[RAP_VALUES].suffix = ".values";
    return footprint;
}

rap_footprint rap_matrix_footprint(const char *name, const rap_matrix *matrix)
{
    rap_csr csr = matrix ? describe(matrix) : (rap_csr){0};
    if (matrix && matrix->borrowed_blocks)
        csr.values = matrix->borrowed_blocks;
    return rap_csr_footprint(name, &csr);
}

rap_status rap_check_outside(rap_context *ctx, rap_region output, const rap_footprint *inputs,
                             int count)
{
    for (int i = 0; i < count; i++)
        for (int array = 0; array < RAP_CSR_ARRAYS; array++)
            RAP_TRY(rap_check_apart(ctx, output, inputs[i].arrays[array]));
    return RAP_SUCCESS;
}

rap_status rap_check_values_outside(rap_context *ctx, const rap_footprint *output,
                                    const rap_footprint *inputs, int count)
{
    const rap_region values = output->arrays[RAP_VALUES];
    RAP_TRY(rap_check_outside(ctx, values, inputs, count));
    RAP_TRY(rap_check_apart(ctx, values, output->arrays[RAP_OFFSETS]));
    return rap_check_apart(ctx, values, output->arrays[RAP_COLUMNS]);
}

bool rap_shares_indices(const rap_footprint *output, const rap_footprint *inputs, int count)
{
    const rap_region offsets = output->arrays[RAP_OFFSETS];
    const rap_region columns = output->arrays[RAP_COLUMNS];
    for (int i = 0; i < count; i++)
        for (int array = 0; array < RAP_CSR_ARRAYS; array++)
            if (rap_overlap(offsets, inputs[i].arrays[array]) ||
                rap_overlap(columns, inputs[i].arrays[array]))
                return true;
    return rap_overlap(offsets, columns);
}

/* An index array, and a host copy of what it holds or is about to hold; NULL if it is skipped. */
typedef struct indices {
    rap_region where;
    const char *contents;
} indices;

static rap_status check_agreement(rap_context *ctx, indices output, indices input)
{
    if (!output.contents || !input.contents || !rap_overlap(output.where, input.where))
        return RAP_SUCCESS;
    const uintptr_t output_start = (uintptr_t)output.where.start;
    const uintptr_t input_start = (uintptr_t)input.where.start;
    const size_t in_output = input_start > output_start ? input_start - output_start : 0;
    const size_t in_input = output_start > input_start ? output_start - input_start : 0;
    const size_t output_rest = output.where.bytes - in_output;
    const size_t input_rest = input.where.bytes - in_input;
    if (memcmp(output.contents + in_output, input.contents + in_input,
               output_rest < input_rest ? output_rest : input_rest) == 0)
        return RAP_SUCCESS;
    return rap_refuse_overlap(ctx, output.where, input.where,
                              ", and would change the indices there");
}

static rap_status check_unchanged(rap_arena *scratch, indices offsets, indices columns,
                                  rap_region input, rap_memory memory)
{
    rap_context *ctx = scratch->ctx;
    if (!rap_overlap(offsets.where, input) && !rap_overlap(columns.where, input))
        return RAP_SUCCESS;
    char *contents = rap_allocate_host(scratch, (int64_t)input.bytes, 1);
    RAP_TRY(scratch->status);
    rap_copy(ctx, contents, RAP_MEMORY_HOST, input.start, memory, input.bytes);
    RAP_TRY(rap_finish(ctx, RAP_SUCCESS));
    RAP_TRY(check_agreement(ctx, offsets, (indices){input, contents}));
    return check_agreement(ctx, columns, (indices){input, contents});
}

/* Exports to scratch arrays, and compares those with what the real ones would overwrite. */
static rap_status rehearse_export(rap_arena *scratch, rap_local_csr a, rap_csr csr,
                                  const rap_footprint *output, const rap_footprint *inputs,
                                  int count)
{
    csr.memory = RAP_MEMORY_HOST;
    if (csr.row_offsets)
        csr.row_offsets = rap_allocate_host(scratch, (int64_t)rap_offsets_bytes(a), 1);
    if (csr.columns)
        csr.columns = rap_allocate_host(scratch, (int64_t)rap_columns_bytes(a), 1);
    RAP_TRY(scratch->status);
    RAP_TRY(rap_export_pattern(scratch->ctx, a, &csr));
    const indices offsets = {output->arrays[RAP_OFFSETS], csr.row_offsets};
    const indices columns = {output->arrays[RAP_COLUMNS], csr.columns};
    for (int i = 0; i < count; i++)
        for (int array = RAP_OFFSETS; array <= RAP_COLUMNS; array++)
            RAP_TRY(check_unchanged(scratch, offsets, columns, inputs[i].arrays[array],
                                    inputs[i].memory));
    return check_agreement(scratch->ctx, columns, offsets);
}

rap_status rap_export_pattern_beside(rap_context *ctx, rap_local_csr a, const char *name,
                                     const rap_csr *csr, const rap_footprint *inputs, int count)
{
    const rap_footprint output = rap_csr_footprint(name, csr);
    for (int i = 0; i < count; i++)
        for (int array = RAP_OFFSETS; array <= RAP_COLUMNS; array++)
            RAP_TRY(rap_check_apart(ctx, output.arrays[array], inputs[i].arrays[RAP_VALUES]));
    if (rap_shares_indices(&output, inputs, count)) {
        rap_arena scratch = {.ctx = ctx};
        const rap_status status = rehearse_export(&scratch, a, *csr, &output, inputs, count);
        rap_release_all(&scratch);
        RAP_TRY(status);
    }
    return rap_export_pattern(ctx, a, csr);
}

rap_status rap_export_arrays(const rap_matrix *matrix, rap_csr to)
{
    rap_context *ctx = matrix->ctx;
    const rap_csr from = describe_current(matrix);
    RAP_TRY(rap_check_types(ctx, "csr", rap_as_local_csr(&to), matrix->csr));
    if (to.rows != from.rows || to.cols != from.cols || to.nnz != from.nnz)
        return RAP_FAIL(ctx, RAP_ERROR_SHAPE_MISMATCH,
                        "csr must be %" PRId64 " x %" PRId64 " with %" PRId64 " entries", from.rows,
                        from.cols, from.nnz);
    RAP_TRY(rap_check_array(ctx, "values", to.values, to.values ? to.nnz : 0, to.memory));
    const rap_footprint source = rap_matrix_footprint("matrix", matrix);
    const rap_footprint target = rap_csr_footprint("csr", &to);
    if (to.values != from.values)
        RAP_TRY(rap_check_values_outside(ctx, &target, &source, 1));
    RAP_TRY(rap_export_pattern_beside(ctx, matrix->csr, "csr", &to, &source, 1));
    if (to.values)
        rap_copy(ctx, to.values, to.memory, from.values, from.memory,
                 rap_values_bytes(matrix->csr));
    return rap_finish(ctx, RAP_SUCCESS);
}

rap_status rap_matrix_export(const rap_matrix *matrix, const rap_csr *csr)
{
    if (!matrix)
        return RAP_ERROR_NULL_HANDLE;
    rap_csr to;
    RAP_TRY(rap_check_whole(matrix->ctx, "the matrix", matrix));
    RAP_TRY(rap_read_csr(matrix->ctx, csr, &to));
    return rap_export_arrays(matrix, to);
}

rap_status rap_matrix_set_values(rap_matrix *matrix, const void *values, rap_memory memory)
{
    if (!matrix)
        return RAP_ERROR_NULL_HANDLE;
    if (matrix->borrowed_blocks)
        return RAP_FAIL(
            matrix->ctx, RAP_ERROR_UNSUPPORTED,
            "the matrix was made from block CSR; write into the values that it borrows");
    const rap_csr to = describe(matrix);
    RAP_TRY(rap_check_array(matrix->ctx, "values", values, to.nnz, memory));
    if (values != to.values)
        RAP_TRY(rap_check_apart(matrix->ctx, rap_csr_footprint("matrix", &to).arrays[RAP_VALUES],
                                rap_region_at("values", values, rap_values_bytes(matrix->csr))));
    rap_copy(matrix->ctx, to.values, to.memory, values, memory, rap_values_bytes(matrix->csr));
    return rap_finish(matrix->ctx, RAP_SUCCESS);
}

static rap_status transpose(rap_arena *arena, rap_local_csr a, rap_op op, rap_matrix **result)
{
    rap_transpose t;
    RAP_TRY(rap_transpose_pattern(arena, a, &t));
    rap_transpose_values(arena->ctx, &t, a.values, op == RAP_OP_CONJUGATE_TRANSPOSE);
    rap_release(arena, t.sources);
    return rap_matrix_adopt(arena, t.csr, result);
}

rap_status rap_matrix_transpose(const rap_matrix *matrix, rap_op op, rap_matrix **result)
{
    if (result)
        *result = NULL;
    if (!matrix)
        return RAP_ERROR_NULL_HANDLE;
    rap_context *ctx = matrix->ctx;
    RAP_TRY(rap_check_whole(ctx, "the matrix", matrix));
    RAP_TRY(rap_check_pointer(ctx, "result", result));
    RAP_TRY(rap_check_enum(ctx, "op", (int)op, RAP_OP_CONJUGATE_TRANSPOSE));
    if (op == RAP_OP_NONE)
        return RAP_FAIL(ctx, RAP_ERROR_INVALID_ARGUMENT, "op is RAP_OP_NONE, not a transpose");
    rap_log(ctx, RAP_LOG_TRACE, "rap_matrix_transpose(matrix=%" PRId64 "x%" PRId64 ", op=%s)",
            matrix->csr.rows, matrix->csr.cols, rap_op_name(op));
    rap_arena arena = {.ctx = ctx};
    const rap_status status = transpose(&arena, rap_matrix_fetch(matrix), op, result);
    rap_release_all(&arena);
    return status;
}

/* The public assembly from triplets. */
#include "core/matrix.h"
#include "parallel/assembly_plan.h"

struct rap_assembly {
    rap_context *ctx;
    rap_arena arena;
    rap_assembly_plan plan;
    rap_matrix *matrix;
    int64_t count;
    rap_memory value_memory;
    void *uploaded; /* GPU: room for values that come from the host */
    void *received;
};

static rap_status read_triplets(rap_context *ctx, const rap_triplets *given, rap_triplets *t)
{
    RAP_TRY(rap_read_struct(ctx, "triplets", given, t, sizeof *t));
    t->cols = t->cols == RAP_NONE ? 0 : t->cols ? t->cols : t->rows;
    rap_csr checked;
    const rap_csr like = {.struct_size = sizeof like,
                          .rows = t->rows,
                          .cols = t->cols,
                          .value_type = t->value_type,
                          .index_type = t->index_type,
                          .base = t->base};
    RAP_TRY(rap_read_csr(ctx, &like, &checked));
    RAP_TRY(rap_check_size(ctx, "count", t->count));
    RAP_TRY(rap_check_array(ctx, "row_indices", t->row_indices, t->count, t->index_memory));
    RAP_TRY(rap_check_array(ctx, "column_indices", t->column_indices, t->count, t->index_memory));
    RAP_TRY(rap_check_enum(ctx, "value_memory", (int)t->value_memory, RAP_MEMORY_DEVICE));
    if (t->value_memory == RAP_MEMORY_DEVICE && !ctx->on_gpu)
        return RAP_FAIL(ctx, RAP_ERROR_MEMORY_MISMATCH,
                        "value_memory is the device's, but the context has the CPU back end");
    return rap_check_same(ctx, "their triplets' types", rap_fold(t->value_type, t->index_type));
}

static rap_status plan(rap_assembly *assembly, rap_arena *scratch, const rap_triplets *t,
                       rap_rows *rows)
{
    rap_arena *arena = &assembly->arena;
    const size_t size = rap_value_size(t->value_type);
    assembly->count = t->count;
    assembly->value_memory = t->value_memory;
    RAP_TRY(rap_plan_assembly(arena, scratch, t, &assembly->plan, rows));
    assembly->received = rap_allocate(arena, assembly->plan.comm.in.items, size);
    if (t->value_memory != assembly->ctx->memory)
        assembly->uploaded = rap_allocate(arena, t->count, size);
    return arena->status;
}

/* The caller destroys *assembly also after a failure. */
static rap_status create(rap_arena *scratch, const rap_triplets *given, rap_assembly **assembly,
                         rap_rows *rows)
{
    rap_context *ctx = scratch->ctx;
    rap_triplets t;
    RAP_TRY(read_triplets(ctx, given, &t));
    rap_log(ctx, RAP_LOG_TRACE, "rap_assembly_create(rows=%" PRId64 ", count=%" PRId64 ")", t.rows,
            t.count);
    rap_assembly *made = *assembly = rap_new(ctx, sizeof *made);
    if (!made)
        return RAP_ERROR_OUT_OF_MEMORY;
    made->ctx = made->arena.ctx = ctx;
    return plan(made, scratch, &t, rows);
}

rap_status rap_assembly_create(rap_context *ctx, const rap_triplets *triplets,
                               rap_assembly **assembly)
{
    if (assembly)
        *assembly = NULL;
    if (!ctx)
        return RAP_ERROR_NULL_HANDLE;
    if (!assembly)
        return rap_conclude(ctx, rap_check_pointer(ctx, "assembly", assembly));
    rap_arena scratch = {.ctx = ctx};
    rap_assembly *made = NULL;
    rap_rows rows;
    rap_status status = rap_conclude(ctx, create(&scratch, triplets, &made, &rows));
    if (status == RAP_SUCCESS && made)
        status = rap_matrix_copy_rows(ctx, &rows, &made->matrix);
    rap_release_all(&scratch);
    if (status == RAP_SUCCESS)
        *assembly = made;
    else
        rap_assembly_destroy(made);
    return status;
}

void rap_assembly_destroy(rap_assembly *assembly)
{
    if (!assembly)
        return;
    rap_matrix_destroy(assembly->matrix);
    rap_release_all(&assembly->arena);
    rap_delete(assembly->ctx, assembly, sizeof *assembly);
}

static rap_status compute(const rap_assembly *assembly, const void *values)
{
    rap_context *ctx = assembly->ctx;
    const rap_local_csr a = assembly->matrix->csr;
    const size_t size = rap_value_size(a.value_type);
    const size_t bytes = (size_t)assembly->count * size;
    const rap_footprint matrix = rap_matrix_footprint("the matrix", assembly->matrix);
    RAP_TRY(rap_check_array(ctx, "values", values, assembly->count, assembly->value_memory));
    RAP_TRY(rap_check_outside(ctx, rap_region_at("values", values, bytes), &matrix, 1));
    rap_log(ctx, RAP_LOG_TRACE, "rap_assembly_compute(count=%" PRId64 ")", assembly->count);
    rap_summation sums = assembly->plan.sums;
    sums.own = assembly->uploaded ? assembly->uploaded : values;
    sums.received = assembly->received;
    if (assembly->uploaded)
        rap_upload(ctx, assembly->uploaded, values, bytes);
    RAP_TRY(rap_send(ctx, &assembly->plan.comm, size, sums.own, assembly->received));
    rap_core_values(ctx, a)->sum_triplets(&ctx->queue, sums, a.values);
    return RAP_SUCCESS;
}

rap_status rap_assembly_compute(rap_assembly *assembly, const void *values)
{
    return assembly ? rap_conclude(assembly->ctx, compute(assembly, values))
                    : RAP_ERROR_NULL_HANDLE;
}

rap_status rap_assembly_get_matrix(const rap_assembly *assembly, const rap_matrix **matrix)
{
    if (!assembly)
        return RAP_ERROR_NULL_HANDLE;
    RAP_TRY(rap_check_pointer(assembly->ctx, "matrix", matrix));
    *matrix = assembly->matrix;
    return RAP_SUCCESS;
}

/* The public matrix across ranks: from a rank's rows with global columns, and back. */
#include "core/matrix_import.h"
#include "parallel/dist_matrix.h"

#include <rapamg/ranks.h>

static rap_status read_rows(rap_context *ctx, const rap_rows *given, rap_rows *rows, rap_csr *csr)
{
    RAP_TRY(rap_read_struct(ctx, "rows", given, rows, sizeof *rows));
    RAP_TRY(rap_check_reserved(ctx, rows->reserved));
    rows->cols = rows->cols == RAP_NONE ? 0 : rows->cols ? rows->cols : rows->rows;
    const rap_csr same = {sizeof same,       rows->rows,    rows->cols,   rows->nnz,
                          rows->row_offsets, rows->columns, rows->values, rows->value_type,
                          rows->index_type,  rows->memory,  rows->base};
    RAP_TRY(rap_read_csr(ctx, &same, csr));
    return rap_check_size(ctx, "nnz", rows->nnz);
}

static size_t global_width(const rap_rows *rows)
{
    return rows->wide_columns ? sizeof(int64_t) : rap_column_size(rows->index_type);
}

/* An array of the caller's, in whichever memory. */
static rap_host_array on_host(rap_arena *scratch, void *array, int64_t count, size_t width,
                              rap_memory memory)
{
    return memory == RAP_MEMORY_HOST ? (rap_host_array){array, count, width, array}
                                     : rap_read_on_host(scratch, array, count, width);
}

typedef struct import_job {
    rap_arena kept, scratch;
    rap_arena layout; /* the partitions and the ghosts */
    rap_rows given;
    rap_csr csr; /* with local columns */
    rap_dist_matrix a;
} import_job;

/* A column that is out of range stays so, for the validation to find. */
static rap_status localise_columns(import_job *job)
{
    rap_context *ctx = job->kept.ctx;
    const rap_rows *given = &job->given;
    const size_t width = rap_column_size(given->index_type);
    rap_index_map *map = &job->a.columns;
    const rap_host_array from =
        on_host(&job->scratch, given->columns, given->nnz, global_width(given), given->memory);
    int64_t *global = rap_allocate_host(&job->scratch, given->nnz, sizeof *global);
    RAP_TRY(job->scratch.status);
    for (int64_t k = 0; k < given->nnz; k++) {
        const int64_t column = rap_at(from, k);
        const bool is_bad = column < given->base || column - given->base >= map->own.total;
        global[k] = is_bad ? -1 : column - given->base;
    }
    RAP_TRY(rap_make_map(&job->layout, map->own, rap_host_numbers(global, given->nnz), map));
    job->csr.cols = rap_local_size(map);
    void *local = rap_allocate_host(&job->kept, given->nnz, width);
    RAP_TRY(job->kept.status);
    RAP_TRY(rap_local_indices(ctx, map, rap_host_numbers(global, given->nnz), given->base,
                              (rap_host_array){local, given->nnz, width, local}, 0));
    rap_release(&job->scratch, global);
    job->csr.columns = local;
    if (given->memory == RAP_MEMORY_HOST)
        return RAP_SUCCESS;
    job->csr.columns = rap_allocate(&job->kept, given->nnz, width);
    RAP_TRY(job->kept.status);
    rap_upload(ctx, job->csr.columns, local, (size_t)given->nnz * width);
    rap_release(&job->kept, local);
    return RAP_SUCCESS;
}

/* If any rank has unsorted rows or duplicates, all ranks treat their rows so, as those of a whole
 * matrix would be. */
static rap_status distribute(import_job *job, rap_matrix *matrix)
{
    job->a.csr = matrix->csr = rap_with_common_order(matrix->ctx, matrix->csr);
    if (rap_is_alone(matrix->ctx))
        return RAP_SUCCESS;
    rap_dist_matrix *finalized = rap_allocate_host(&matrix->arena, 1, sizeof *finalized);
    RAP_TRY(matrix->arena.status);
    *finalized = job->a;
    rap_move_all(&job->layout, &matrix->arena);
    RAP_TRY(rap_find_inner_rows(&job->scratch, finalized));
    RAP_TRY(rap_connect(&matrix->arena, 0, &finalized->columns));
    rap_mark_distributed(finalized, matrix);
    return RAP_SUCCESS;
}

static rap_status run_import(import_job *job, const rap_rows *given, bool borrow,
                             rap_matrix **matrix)
{
    rap_context *ctx = job->kept.ctx;
    const rap_rows *rows = &job->given;
    RAP_TRY(read_rows(ctx, given, &job->given, &job->csr));
    RAP_TRY(rap_check_array(ctx, "columns", rows->columns, rows->nnz, rows->memory));
    RAP_TRY(
        rap_check_same(ctx, "their matrices' types", rap_fold(rows->value_type, rows->index_type)));
    RAP_TRY(rap_make_partition(&job->layout, rows->rows, &job->a.rows));
    RAP_TRY(rap_make_partition(&job->layout, rows->cols, &job->a.columns.own));
    RAP_TRY(localise_columns(job));
    const rap_placement whole = {job->a.rows.first, job->a.columns.own.total};
    RAP_TRY(rap_import_matrix(ctx, &job->csr, borrow, whole, matrix));
    if (borrow)
        rap_move_all(&job->kept, &(*matrix)->arena);
    return distribute(job, *matrix);
}

static rap_status import_rows(rap_context *ctx, const rap_rows *rows, bool borrow,
                              rap_matrix **result)
{
    if (result)
        *result = NULL;
    if (!ctx)
        return RAP_ERROR_NULL_HANDLE;
    import_job job = {.kept.ctx = ctx, .scratch.ctx = ctx, .layout.ctx = ctx};
    rap_matrix *matrix = NULL;
    rap_status status = rap_check_pointer(ctx, "matrix", result);
    if (status == RAP_SUCCESS)
        status = run_import(&job, rows, borrow, &matrix);
    rap_release_all(&job.kept);
    rap_release_all(&job.layout);
    rap_release_all(&job.scratch);
    return rap_hand_over_matrix(ctx, status, matrix, result);
}

rap_status rap_matrix_wrap_rows(rap_context *ctx, const rap_rows *rows, rap_matrix **matrix)
{
    return import_rows(ctx, rows, true, matrix);
}

rap_status rap_matrix_copy_rows(rap_context *ctx, const rap_rows *rows, rap_matrix **matrix)
{
    return import_rows(ctx, rows, false, matrix);
}

rap_status rap_matrix_get_rows_report(const rap_matrix *matrix, rap_rows_report *report)
{
    if (!matrix)
        return RAP_ERROR_NULL_HANDLE;
    const rap_dist_matrix a = rap_dist_of(matrix);
    const rap_rows_report filled = {.rows = a.rows.count,
                                    .cols = a.columns.own.count,
                                    .nnz = a.csr.nnz,
                                    .first_row = a.rows.first,
                                    .first_col = a.columns.own.first,
                                    .global_rows = a.rows.total,
                                    .global_cols = a.columns.own.total};
    return rap_write_struct(matrix->ctx, "report", &filled, sizeof filled, report);
}

static rap_status export_columns(rap_arena *scratch, const rap_matrix *matrix, const rap_rows *to)
{
    rap_context *ctx = scratch->ctx;
    const rap_dist_matrix a = rap_dist_of(matrix);
    const size_t bytes = (size_t)to->nnz * global_width(to);
    const rap_footprint own = rap_matrix_footprint("the matrix", matrix);
    RAP_TRY(rap_check_array(ctx, "columns", to->columns, to->nnz, to->memory));
    RAP_TRY(rap_check_outside(ctx, rap_region_at("columns", to->columns, bytes), &own, 1));
    if (global_width(to) < sizeof(int64_t) && a.columns.own.total - 1 + to->base > INT32_MAX)
        return RAP_FAIL(ctx, RAP_ERROR_OVERFLOW,
                        "the matrix has %" PRId64
                        " columns, too many for 32 bits; set wide_columns",
                        a.columns.own.total);
    const rap_host_array local = rap_host_columns(scratch, a.csr);
    void *global = rap_allocate_host(scratch, to->nnz, global_width(to));
    RAP_TRY(scratch->status);
    for (int64_t k = 0; k < to->nnz; k++)
        rap_set_integer(global, k, global_width(to),
                        rap_global_index(&a.columns, rap_at(local, k)) + to->base);
    rap_copy(ctx, to->columns, to->memory, global, RAP_MEMORY_HOST, bytes);
    return rap_finish(ctx, RAP_SUCCESS);
}

rap_status rap_matrix_export_rows(const rap_matrix *matrix, const rap_rows *rows)
{
    if (!matrix)
        return RAP_ERROR_NULL_HANDLE;
    rap_rows to;
    rap_csr others;
    RAP_TRY(read_rows(matrix->ctx, rows, &to, &others));
    others.cols = matrix->csr.cols;
    others.columns = NULL;
    RAP_TRY(rap_export_arrays(matrix, others));
    if (!to.columns)
        return RAP_SUCCESS;
    rap_arena scratch = {.ctx = matrix->ctx};
    const rap_status status = export_columns(&scratch, matrix, &to);
    rap_release_all(&scratch);
    return status;
}

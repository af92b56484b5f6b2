#include "copied_rows.h"

typedef struct submatrix {
    const PetscInt *offsets, *columns;
    const PetscScalar *values;
    const PetscInt *global_columns; /* of each column; NULL if they go on from first_column */
    PetscInt first_column;
} submatrix;

typedef struct merge {
    copied_rows *to;
    PetscInt next;
    PetscBool is_comparing; /* true while the pattern so far is the one that was there */
} merge;

static submatrix submatrix_of(const rap_csr *csr, const PetscInt *global_columns,
                              PetscInt first_column)
{
    return (submatrix){csr->row_offsets, csr->columns, csr->values, global_columns, first_column};
}

static PetscInt global_column(const submatrix *from, PetscInt entry)
{
    const PetscInt column = from->columns[entry];
    return from->global_columns ? from->global_columns[column] : from->first_column + column;
}

static void put_index(merge *job, PetscInt *place, PetscInt index)
{
    job->is_comparing = job->is_comparing && *place == index;
    if (!job->is_comparing)
        *place = index;
}

static void append(merge *job, const submatrix *from, PetscInt start, PetscInt end)
{
    for (PetscInt entry = start; entry < end; entry++, job->next++) {
        put_index(job, &job->to->columns[job->next], global_column(from, entry));
        job->to->values[job->next] = from->values[entry];
    }
}

/* In the order of the global columns, which spares rapamg a sorted copy. */
static void merge_submatrices(merge *job, const submatrix *own, const submatrix *others)
{
    for (PetscInt row = 0; row < job->to->rows; row++) {
        const PetscInt start = others->offsets[row], end = others->offsets[row + 1];
        PetscInt split = start;
        while (split < end && global_column(others, split) < own->first_column)
            split++;
        append(job, others, start, split);
        append(job, own, own->offsets[row], own->offsets[row + 1]);
        append(job, others, split, end);
        put_index(job, &job->to->offsets[row + 1], job->next);
    }
}

PetscErrorCode plugin_free_rows(copied_rows *merged)
{
    PetscFunctionBegin;
    PetscCall(PetscFree(merged->offsets));
    PetscCall(PetscFree(merged->columns));
    PetscCall(PetscFree(merged->values));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode start_merge(merge *job, PetscInt rows, int64_t entries)
{
    copied_rows *merged = job->to;
    PetscInt nnz = 0;
    PetscFunctionBegin;
    PetscCall(PetscIntCast(entries, &nnz));
    job->is_comparing = merged->offsets && merged->rows == rows && merged->nnz == nnz;
    if (job->is_comparing)
        PetscFunctionReturn(PETSC_SUCCESS);
    PetscCall(plugin_free_rows(merged));
    PetscCall(PetscMalloc1((size_t)nnz, &merged->values));
    PetscCall(PetscMalloc1((size_t)nnz, &merged->columns));
    PetscCall(PetscCalloc1((size_t)rows + 1, &merged->offsets));
    merged->rows = rows;
    merged->nnz = nnz;
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode copy_parallel_aij(Mat matrix, merge *job)
{
    Mat own = NULL, others = NULL;
    const PetscInt *global_columns = NULL;
    PetscInt first_column = 0;
    rap_csr own_csr, others_csr;
    PetscFunctionBegin;
    PetscCall(MatMPIAIJGetSeqAIJ(matrix, &own, &others, &global_columns));
    PetscCall(MatGetOwnershipRangeColumn(matrix, &first_column, NULL));
    PetscCall(plugin_describe_matrix(own, &own_csr));
    PetscCall(plugin_describe_matrix(others, &others_csr));
    PetscCall(start_merge(job, (PetscInt)own_csr.rows, own_csr.nnz + others_csr.nnz));
    const submatrix parts[] = {submatrix_of(&own_csr, NULL, first_column),
                               submatrix_of(&others_csr, global_columns, 0)};
    merge_submatrices(job, &parts[0], &parts[1]);
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode copy_row_by_row(Mat matrix, merge *job)
{
    PetscInt first = 0, end = 0, length = 0;
    MatInfo info;
    PetscFunctionBegin;
    PetscCall(MatGetOwnershipRange(matrix, &first, &end));
    PetscCall(MatGetInfo(matrix, MAT_LOCAL, &info));
    PetscCall(start_merge(job, end - first, (int64_t)info.nz_used));
    for (PetscInt row = first; row < end; row++) {
        submatrix one = {0};
        PetscCall(MatGetRow(matrix, row, &length, &one.columns, &one.values));
        PetscCheck(length <= job->to->nnz - job->next, PETSC_COMM_SELF, PETSC_ERR_PLIB,
                   "rapamg: the matrix has more entries than MatGetInfo says");
        append(job, &one, 0, length);
        PetscCall(MatRestoreRow(matrix, row, &length, &one.columns, &one.values));
        put_index(job, &job->to->offsets[row - first + 1], job->next);
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* Anew each time, since solves failed on an SBAIJ conversion that PETSc 3.18 had reused. */
static PetscErrorCode copy_converted(Mat matrix, merge *job)
{
    Mat aij = NULL;
    PetscFunctionBegin;
    PetscCall(MatConvert(matrix, MATAIJ, MAT_INITIAL_MATRIX, &aij));
    PetscCall(copy_row_by_row(aij, job));
    PetscCall(MatDestroy(&aij));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode plugin_copy_rows(Mat matrix, matrix_format format, copied_rows *merged, rap_csr *csr,
                                PetscBool *has_same_pattern)
{
    static PetscErrorCode (*const copy[])(Mat, merge *) = {[IS_AIJ] = copy_parallel_aij,
                                                           [GIVES_ROWS] = copy_row_by_row,
                                                           [NEEDS_CONVERSION] = copy_converted};
    merge job = {.to = merged};
    PetscInt cols = 0;
    PetscFunctionBegin;
    PetscCall(MatGetLocalSize(matrix, NULL, &cols));
    PetscCall(copy[format](matrix, &job));
    *has_same_pattern = job.is_comparing;
    *csr = (rap_csr){.struct_size = sizeof *csr,
                     .rows = merged->rows,
                     .cols = cols,
                     .nnz = job.next,
                     .row_offsets = merged->offsets,
                     .columns = merged->columns,
                     .values = merged->values,
                     .value_type = SCALAR_TYPE,
                     .index_type = INDEX_TYPE};
    PetscFunctionReturn(PETSC_SUCCESS);
}

rap_rows plugin_as_rows(const rap_csr *csr)
{
    return (rap_rows){.struct_size = sizeof(rap_rows),
                      .rows = csr->rows,
                      .cols = csr->cols > 0 ? csr->cols : RAP_NONE,
                      .nnz = csr->nnz,
                      .row_offsets = csr->row_offsets,
                      .columns = csr->columns,
                      .values = csr->values,
                      .value_type = csr->value_type,
                      .index_type = csr->index_type};
}

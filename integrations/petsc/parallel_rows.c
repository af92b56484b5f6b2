/* Merges the two blocks in which PETSc keeps a rank's rows: its own columns, and all the others. */
#include "plugin.h"

typedef struct block {
    const PetscInt *offsets, *columns;
    const PetscScalar *values;
    const PetscInt *global_columns; /* of each column; NULL if they go on from first_column */
    PetscInt first_column;
} block;

typedef struct merge {
    parallel_rows *to;
    PetscInt next;
    PetscBool is_comparing; /* true while the pattern so far is the one that was there */
} merge;

static block block_of(const rap_csr *csr, const PetscInt *global_columns, PetscInt first_column)
{
    return (block){csr->row_offsets, csr->columns, csr->values, global_columns, first_column};
}

static PetscInt global_column(const block *from, PetscInt entry)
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

static void append(merge *job, const block *from, PetscInt start, PetscInt end)
{
    for (PetscInt entry = start; entry < end; entry++, job->next++) {
        put_index(job, &job->to->columns[job->next], global_column(from, entry));
        job->to->values[job->next] = from->values[entry];
    }
}

/* In the order of the global columns, which spares rapamg a sorted copy. */
static void merge_blocks(merge *job, const block *own, const block *others)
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

PetscErrorCode plugin_free_rows(parallel_rows *merged)
{
    PetscFunctionBegin;
    PetscCall(PetscFree(merged->offsets));
    PetscCall(PetscFree(merged->columns));
    PetscCall(PetscFree(merged->values));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode resize(parallel_rows *merged, PetscInt rows, PetscInt nnz)
{
    PetscFunctionBegin;
    PetscCall(plugin_free_rows(merged));
    PetscCall(PetscMalloc1((size_t)nnz, &merged->values));
    PetscCall(PetscMalloc1((size_t)nnz, &merged->columns));
    PetscCall(PetscCalloc1((size_t)rows + 1, &merged->offsets));
    merged->rows = rows;
    merged->nnz = nnz;
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode plugin_merge_rows(Mat matrix, parallel_rows *merged, rap_csr *csr,
                                 PetscBool *has_same_pattern)
{
    Mat own = NULL, others = NULL;
    const PetscInt *global_columns = NULL;
    PetscInt first_column = 0, nnz = 0;
    rap_csr others_csr;
    PetscFunctionBegin;
    PetscCall(MatMPIAIJGetSeqAIJ(matrix, &own, &others, &global_columns));
    PetscCall(MatGetOwnershipRangeColumn(matrix, &first_column, NULL));
    PetscCall(plugin_describe_matrix(own, csr));
    PetscCall(plugin_describe_matrix(others, &others_csr));
    PetscCall(PetscIntCast(csr->nnz + others_csr.nnz, &nnz));
    const PetscBool fits = merged->offsets && merged->rows == csr->rows && merged->nnz == nnz;
    if (!fits)
        PetscCall(resize(merged, (PetscInt)csr->rows, nnz));
    const block blocks[] = {block_of(csr, NULL, first_column),
                            block_of(&others_csr, global_columns, 0)};
    merge job = {.to = merged, .is_comparing = fits};
    merge_blocks(&job, &blocks[0], &blocks[1]);
    *has_same_pattern = *has_same_pattern && job.is_comparing;
    csr->nnz = nnz;
    csr->row_offsets = merged->offsets;
    csr->columns = merged->columns;
    csr->values = merged->values;
    PetscFunctionReturn(PETSC_SUCCESS);
}

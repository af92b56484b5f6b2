/* Reads a PETSc matrix in rapamg's terms. */
#include "plugin.h"

PetscErrorCode plugin_require_aij(Mat matrix)
{
    PetscBool is_aij = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(
        PetscObjectBaseTypeCompareAny((PetscObject)matrix, &is_aij, MATSEQAIJ, MATMPIAIJ, ""));
    PetscCheck(is_aij, PetscObjectComm((PetscObject)matrix), PETSC_ERR_SUP,
               "rapamg needs an AIJ matrix, and this one is %s", ((PetscObject)matrix)->type_name);
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* Unshifted, unsymmetrised and uncompressed, what MatGetRowIJ returns is the matrix's own storage.
 * It stays in place until the nonzero state changes. */
PetscErrorCode plugin_describe_matrix(Mat matrix, rap_csr *csr)
{
    Mat aij = NULL;
    PetscInt rows = 0, cols = 0;
    const PetscInt *offsets = NULL, *columns = NULL;
    const PetscScalar *values = NULL;
    PetscBool is_done = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(MatGetDiagonalBlock(matrix, &aij));
    PetscCall(MatGetSize(aij, NULL, &cols));
    PetscCall(MatGetRowIJ(aij, 0, PETSC_FALSE, PETSC_FALSE, &rows, &offsets, &columns, &is_done));
    PetscCheck(is_done, PETSC_COMM_SELF, PETSC_ERR_SUP, "rapamg cannot get the matrix's rows");
    PetscCall(MatSeqAIJGetArrayRead(aij, &values));
    *csr = (rap_csr){.struct_size = sizeof *csr,
                     .rows = rows,
                     .cols = cols,
                     .nnz = offsets[rows],
                     .row_offsets = (void *)offsets,
                     .columns = (void *)columns,
                     .values = (void *)values,
                     .value_type = SCALAR_TYPE,
                     .index_type = INDEX_TYPE};
    PetscCall(MatSeqAIJRestoreArrayRead(aij, &values));
    PetscCall(
        MatRestoreRowIJ(aij, 0, PETSC_FALSE, PETSC_FALSE, &rows, &offsets, &columns, &is_done));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode plugin_stamp_matrix(Mat matrix, matrix_stamp *stamp)
{
    MatNullSpace space = NULL;
    PetscFunctionBegin;
    *stamp = (matrix_stamp){0};
    PetscCall(PetscObjectGetId((PetscObject)matrix, &stamp->id));
    PetscCall(PetscObjectStateGet((PetscObject)matrix, &stamp->values));
    PetscCall(MatGetNonzeroState(matrix, &stamp->pattern));
    PetscCall(MatGetBlockSize(matrix, &stamp->block_size));
    PetscCall(MatGetNearNullSpace(matrix, &space));
    if (space)
        PetscCall(PetscObjectGetId((PetscObject)space, &stamp->near_nullspace));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode check_mode(Mat matrix, Vec mode)
{
    const MPI_Comm comm = PetscObjectComm((PetscObject)matrix);
    PetscInt rows = 0, length = 0;
    PetscFunctionBegin;
    PetscCall(MatGetSize(matrix, &rows, NULL));
    PetscCall(VecGetSize(mode, &length));
    PetscCheck(length == rows, comm, PETSC_ERR_ARG_SIZ,
               "rapamg: a near-nullspace vector has length %" PetscInt_FMT
               ", but the matrix has %" PetscInt_FMT " rows",
               length, rows);
    PetscCall(MatGetLocalSize(matrix, &rows, NULL));
    PetscCall(VecGetLocalSize(mode, &length));
    PetscBool conforms = length == rows;
    PetscCall(plugin_agree(matrix, &conforms));
    PetscCheck(conforms, comm, PETSC_ERR_ARG_SIZ,
               "rapamg: a near-nullspace vector is not spread over the ranks as the matrix is");
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode copy_mode(Vec mode, PetscInt rows, PetscScalar *to)
{
    const PetscScalar *from = NULL;
    PetscFunctionBegin;
    PetscCall(VecGetArrayRead(mode, &from));
    PetscCall(PetscArraycpy(to, from, (size_t)rows));
    PetscCall(VecRestoreArrayRead(mode, &from));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode plugin_gather_near_nullspace(Mat matrix, rap_array *modes)
{
    MatNullSpace space = NULL;
    PetscBool has_constant = PETSC_FALSE;
    PetscInt rows = 0, count = 0;
    const Vec *vectors = NULL;
    PetscScalar *values = NULL;
    PetscFunctionBegin;
    PetscCall(MatGetLocalSize(matrix, &rows, NULL));
    PetscCall(MatGetNearNullSpace(matrix, &space));
    if (space)
        PetscCall(MatNullSpaceGetVecs(space, &has_constant, &count, &vectors));
    for (PetscInt mode = 0; mode < count; mode++)
        PetscCall(check_mode(matrix, vectors[mode]));
    *modes = (rap_array){.struct_size = sizeof *modes,
                         .rows = rows,
                         .cols = count + (has_constant ? 1 : 0),
                         .value_type = SCALAR_TYPE};
    PetscCall(PetscMalloc1((size_t)(modes->rows * modes->cols), &values));
    modes->values = values;
    for (PetscInt mode = 0; rows > 0 && mode < count; mode++)
        PetscCall(copy_mode(vectors[mode], rows, values + mode * modes->rows));
    for (PetscInt row = 0; has_constant && row < rows; row++)
        values[count * modes->rows + row] = 1;
    PetscFunctionReturn(PETSC_SUCCESS);
}

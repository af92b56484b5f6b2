#include "matrix.h"

static PetscErrorCode is_either(Mat matrix, MatType alone, MatType parallel, PetscBool *is)
{
    return PetscObjectBaseTypeCompareAny((PetscObject)matrix, is, alone, parallel, "");
}

PetscErrorCode plugin_find_format(Mat matrix, matrix_format *format)
{
    PetscBool is_aij = PETSC_FALSE, is_baij = PETSC_FALSE;
    PetscBool is_sbaij = PETSC_FALSE, is_sell = PETSC_FALSE, is_other = PETSC_FALSE;
    MatType type = NULL;
    PetscFunctionBegin;
    PetscCall(MatGetType(matrix, &type));
    PetscCall(is_either(matrix, MATSEQAIJ, MATMPIAIJ, &is_aij));
    PetscCall(is_either(matrix, MATSEQBAIJ, MATMPIBAIJ, &is_baij));
    PetscCall(is_either(matrix, MATSEQSBAIJ, MATMPISBAIJ, &is_sbaij));
    PetscCall(is_either(matrix, MATSEQSELL, MATMPISELL, &is_sell));
    PetscCall(
        PetscObjectTypeCompareAny((PetscObject)matrix, &is_other, MATNEST, MATIS, MATHYPRE, ""));
    PetscCheck(
        is_aij || is_baij || is_sbaij || is_sell || is_other, PetscObjectComm((PetscObject)matrix),
        PETSC_ERR_SUP,
        "rapamg needs an AIJ, BAIJ, SBAIJ, NEST, IS, HYPRE or SELL matrix, and this one is %s",
        type);
    *format = is_aij ? IS_AIJ : is_baij ? GIVES_ROWS : NEEDS_CONVERSION;
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* Unshifted, unsymmetrised and uncompressed, what MatGetRowIJ returns is the matrix's own storage.
 * It stays in place until the nonzero state changes. */
PetscErrorCode plugin_describe_pattern(Mat matrix, rap_csr *csr)
{
    Mat aij = NULL;
    PetscInt rows = 0, cols = 0;
    const PetscInt *offsets = NULL, *columns = NULL;
    PetscBool is_done = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(MatGetDiagonalBlock(matrix, &aij));
    PetscCall(MatGetSize(aij, NULL, &cols));
    PetscCall(MatGetRowIJ(aij, 0, PETSC_FALSE, PETSC_FALSE, &rows, &offsets, &columns, &is_done));
    PetscCheck(is_done, PETSC_COMM_SELF, PETSC_ERR_SUP, "rapamg cannot get the matrix's rows");
    *csr = (rap_csr){.struct_size = sizeof *csr,
                     .rows = rows,
                     .cols = cols,
                     .nnz = offsets[rows],
                     .row_offsets = (void *)offsets,
                     .columns = (void *)columns,
                     .value_type = SCALAR_TYPE,
                     .index_type = INDEX_TYPE};
    PetscCall(
        MatRestoreRowIJ(aij, 0, PETSC_FALSE, PETSC_FALSE, &rows, &offsets, &columns, &is_done));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode plugin_describe_matrix(Mat matrix, rap_csr *csr)
{
    Mat aij = NULL;
    const PetscScalar *values = NULL;
    PetscFunctionBegin;
    PetscCall(plugin_describe_pattern(matrix, csr));
    PetscCall(MatGetDiagonalBlock(matrix, &aij));
    PetscCall(MatSeqAIJGetArrayRead(aij, &values));
    csr->values = (void *)values;
    PetscCall(MatSeqAIJRestoreArrayRead(aij, &values));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode sum_states_of_blocks(Mat matrix, PetscObjectState *sum)
{
    PetscBool is_nest = PETSC_FALSE;
    PetscInt rows = 0, cols = 0;
    Mat **blocks = NULL;
    PetscFunctionBegin;
    *sum = 0;
    PetscCall(PetscObjectTypeCompare((PetscObject)matrix, MATNEST, &is_nest));
    if (is_nest)
        PetscCall(MatNestGetSubMats(matrix, &rows, &cols, &blocks));
    for (PetscInt k = 0; k < rows * cols; k++) {
        Mat block = blocks[k / cols][k % cols];
        PetscObjectState state = 0;
        if (block)
            PetscCall(PetscObjectStateGet((PetscObject)block, &state));
        *sum += state;
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode plugin_stamp_matrix(Mat matrix, matrix_stamp *stamp)
{
    PetscFunctionBegin;
    PetscCall(PetscObjectGetId((PetscObject)matrix, &stamp->id));
    PetscCall(PetscObjectStateGet((PetscObject)matrix, &stamp->values));
    PetscCall(MatGetNonzeroState(matrix, &stamp->pattern));
    PetscCall(sum_states_of_blocks(matrix, &stamp->blocks));
    PetscFunctionReturn(PETSC_SUCCESS);
}

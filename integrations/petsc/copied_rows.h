/* Copies a rank's rows into one CSR. A parallel AIJ matrix has them in two submatrices: its own
 * columns, and all the others. */
#ifndef RAPAMG_PETSC_COPIED_ROWS_H
#define RAPAMG_PETSC_COPIED_ROWS_H

#include "matrix.h"

/* A rank's rows with global columns, where PETSc does not keep them as one CSR. */
typedef struct copied_rows {
    PetscInt rows, nnz;
    PetscInt *offsets, *columns;
    PetscScalar *values;
} copied_rows;

/* Brings `merged` up to date, and describes it. Allocates only for new sizes.
 * `has_same_pattern` is of this rank's rows. */
PetscErrorCode plugin_copy_rows(Mat matrix, matrix_format format, copied_rows *merged, rap_csr *csr,
                                PetscBool *has_same_pattern);
PetscErrorCode plugin_free_rows(copied_rows *merged);

/* That description, for a matrix across ranks. */
rap_rows plugin_as_rows(const rap_csr *csr);

#endif

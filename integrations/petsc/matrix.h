/* Reads a PETSc matrix in rapamg's terms. */
#ifndef RAPAMG_PETSC_MATRIX_H
#define RAPAMG_PETSC_MATRIX_H

#include "petsc_types.h"

/* What PETSc said of the matrix at the latest setup. */
typedef struct matrix_stamp {
    PetscObjectId id;
    PetscObjectState values;
    PetscObjectState pattern;
    PetscObjectState blocks; /* the sum of the states of a nest's, which its own does not follow */
} matrix_stamp;

/* How a matrix is read: BAIJ by MatGetRow, and the other types through a conversion. */
typedef enum matrix_format { IS_AIJ, GIVES_ROWS, NEEDS_CONVERSION } matrix_format;

PetscErrorCode plugin_find_format(Mat matrix, matrix_format *format);

/* The host arrays of an AIJ matrix, for the rank's own columns. The first leaves out the values,
 * which may have to come from a GPU. */
PetscErrorCode plugin_describe_pattern(Mat matrix, rap_csr *csr);
PetscErrorCode plugin_describe_matrix(Mat matrix, rap_csr *csr);

PetscErrorCode plugin_stamp_matrix(Mat matrix, matrix_stamp *stamp);

#endif

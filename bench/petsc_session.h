/* What PETSc as a peer and PETSc as an interface share. Each rank starts it for itself. */
#ifndef BENCH_PETSC_SESSION_H
#define BENCH_PETSC_SESSION_H

#include <petscmat.h>
#include <rapamg/matrix.h>

_Static_assert(sizeof(PetscInt) == sizeof(int32_t) && sizeof(PetscScalar) == sizeof(double) &&
                   sizeof(PetscReal) == sizeof(double),
               "PETSc must be built for double values and 32-bit indices");

/* Each does nothing if that is already so. */
PetscErrorCode bench_start_petsc(void);
void bench_close_petsc(void);

/* Borrows host arrays with base 0. */
PetscErrorCode bench_petsc_wrap(const rap_csr *csr, Mat *matrix);

/* A constant text, or NULL for success. */
const char *bench_petsc_failure(PetscErrorCode status);

#endif

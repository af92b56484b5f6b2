/* Matrices that PETSc keeps on a GPU, and its stream. The functions do nothing for others. */
#ifndef RAPAMG_PETSC_DEVICE_H
#define RAPAMG_PETSC_DEVICE_H

#include "copied_rows.h"

#include <petscdevice.h>
#include <petscsf.h>

/* A rank's own columns, and the others. */
enum { SUBMATRICES = 2 };

typedef struct device_link {
    PetscDeviceContext petsc; /* whose stream the context has, or NULL */
    PetscBool is_for_device;  /* the context was made for a matrix on a GPU */
    PetscBool is_shared;      /* it runs on that GPU, and so takes its arrays */
    /* The hierarchy's matrix is a copy, since PETSc's is not one CSR on the GPU. */
    PetscBool gathers;
    PetscSF gather[SUBMATRICES]; /* from the values of each into those of the copy */
} device_link;

PetscErrorCode plugin_find_if_on_device(Mat matrix, PetscBool *is_on_device);

/* Takes PETSc's current device context, and gives its stream. */
PetscErrorCode plugin_link_device(device_link *link, void **stream);
PetscErrorCode plugin_unlink_device(device_link *link);

/* These surround work on PETSc's arrays, in case the program has gone on to another stream. */
PetscErrorCode plugin_enter_stream(const device_link *link);
PetscErrorCode plugin_leave_stream(const device_link *link);

/* For a new pattern: sets `gathers`, and forgets the gather of the old one. */
PetscErrorCode plugin_plan_device_access(Mat matrix, device_link *link);

/* The arrays of a matrix that needs no gather. */
PetscErrorCode plugin_describe_device_matrix(Mat matrix, rap_csr *csr);

/* Writes the matrix's values into `copy`, which has the pattern of `merged`, without the host. */
PetscErrorCode plugin_gather_values(Mat matrix, const copied_rows *merged, device_link *link,
                                    rap_matrix *copy);

#endif

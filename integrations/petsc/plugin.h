/* rapamg as the PETSc preconditioner type "rapamg". docs/petsc.md is its manual. */
#ifndef RAPAMG_PETSC_PLUGIN_H
#define RAPAMG_PETSC_PLUGIN_H

#include <petsc/private/pcimpl.h>
#include <petscksp.h>
#include <rapamg/rapamg.h>

#if PETSC_VERSION_LT(3, 19, 0)
#define PETSC_SUCCESS 0
#endif

#if PETSC_VERSION_LT(3, 23, 0)
typedef PetscOptionItems *option_items;
#else
typedef PetscOptionItems option_items;
#endif

#if defined(PETSC_USE_REAL_DOUBLE) && defined(PETSC_USE_COMPLEX)
#define SCALAR_TYPE RAP_VALUE_COMPLEX_DOUBLE
#elif defined(PETSC_USE_REAL_DOUBLE)
#define SCALAR_TYPE RAP_VALUE_DOUBLE
#elif defined(PETSC_USE_REAL_SINGLE) && defined(PETSC_USE_COMPLEX)
#define SCALAR_TYPE RAP_VALUE_COMPLEX_FLOAT
#elif defined(PETSC_USE_REAL_SINGLE)
#define SCALAR_TYPE RAP_VALUE_FLOAT
#else
#error "rapamg needs a PETSc in single or double precision"
#endif

#define INDEX_TYPE (sizeof(PetscInt) == sizeof(int32_t) ? RAP_INDEX_32 : RAP_INDEX_64)

typedef struct plugin_options {
    rap_backend backend;
    int32_t threads;
    rap_reuse reuse;
    rap_amg_options amg;
} plugin_options;

/* What PETSc said of the matrix at the latest setup. */
typedef struct matrix_stamp {
    PetscObjectId id;
    PetscObjectState values;
    PetscObjectState pattern;
    PetscObjectId near_nullspace; /* 0 without one */
    PetscInt block_size;
} matrix_stamp;

/* A rank's rows of a parallel matrix, with global columns. PETSc keeps them as two matrices. */
typedef struct parallel_rows {
    PetscInt rows, nnz;
    PetscInt *offsets, *columns;
    PetscScalar *values;
} parallel_rows;

typedef struct plugin {
    plugin_options options;
    rap_context *ctx;
    rap_matrix *a;
    rap_amg *amg;
    matrix_stamp stamp;
    PetscMPIInt ranks;       /* of the matrix */
    parallel_rows merged;    /* which `a` borrows if there are several */
    PetscBool copies_matrix; /* because it is parallel, or changes without a new setup */
    PetscInt modes;          /* of the near-nullspace that was passed on */
    PetscInt setups;
    PetscInt updates;
    PetscInt applications; /* that the hierarchy has not been told of */
    PetscBool has_failed;  /* the latest setup */
    char message[512];     /* why there is no context */
} plugin;

/* The cause of rapamg's latest failure, or "". */
const char *plugin_message(const plugin *self);

/* Turns a failed status, which all ranks share, into a PETSc error with rapamg's message. */
PetscErrorCode plugin_check(PC pc, rap_status status);

PetscErrorCode plugin_set_up(PC pc);
PetscErrorCode plugin_reset(PC pc);

/* Sets up again if the matrix has changed since a setup that borrowed its arrays, or failed. */
PetscErrorCode plugin_keep_current(PC pc);

/* Counts the applications so far as one solve, for RAP_REUSE_AUTO. */
PetscErrorCode plugin_record_solve(PC pc);

PetscErrorCode plugin_set_from_options(PC pc, option_items PetscOptionsObject);
PetscErrorCode plugin_view(PC pc, PetscViewer viewer);

/* On the preconditioner's ranks. */
PetscErrorCode plugin_create_context(PC pc);

/* Collective: leaves `holds` true only if it is on all ranks of the matrix. */
PetscErrorCode plugin_agree(Mat matrix, PetscBool *holds);

PetscErrorCode plugin_require_aij(Mat matrix);

/* The own arrays of an AIJ matrix on one rank. */
PetscErrorCode plugin_describe_matrix(Mat matrix, rap_csr *csr);

/* Brings `merged` up to date, and describes it. Allocates only for new sizes, and clears
 * `has_same_pattern` if this rank's pattern has changed. */
PetscErrorCode plugin_merge_rows(Mat matrix, parallel_rows *merged, rap_csr *csr,
                                 PetscBool *has_same_pattern);
PetscErrorCode plugin_free_rows(parallel_rows *merged);

PetscErrorCode plugin_stamp_matrix(Mat matrix, matrix_stamp *stamp);

/* Column-major, and without columns if the matrix has none. Free its values with PetscFree. */
PetscErrorCode plugin_gather_near_nullspace(Mat matrix, rap_array *modes);

#endif

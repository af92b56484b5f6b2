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
} matrix_stamp;

/* How a matrix is read: BAIJ by MatGetRow, and SBAIJ and SELL through a conversion. */
typedef enum matrix_format { IS_AIJ, GIVES_ROWS, NEEDS_CONVERSION } matrix_format;

typedef enum mode_source {
    NO_MODES,
    FROM_NEAR_NULLSPACE,
    FROM_COORDINATES,
    FROM_NULL_SPACE
} mode_source;

/* What the chosen method can use of all that the program has said about its unknowns. The objects
 * are the program's, and are read only during a setup. */
typedef struct hints {
    PetscInt block_size;
    mode_source source;
    MatNullSpace space;
    IS kinds;
    PetscObjectId id; /* of either; 0 without one */
} hints;

/* A rank's rows with global columns, where PETSc does not keep them as one CSR. */
typedef struct copied_rows {
    PetscInt rows, nnz;
    PetscInt *offsets, *columns;
    PetscScalar *values;
} copied_rows;

/* Where the first residual norm of the current solve will be. */
typedef struct running_solve {
    KSP ksp;                   /* only ever compared; NULL between solves */
    PetscInt first_entry;      /* in its residual history */
    PetscBool has_own_history; /* the plug-in's, and not the program's */
} running_solve;

typedef struct lowered_tolerance {
    KSP ksp; /* only ever compared; NULL if none is lowered */
    PetscReal asked;
} lowered_tolerance;

typedef struct plugin {
    plugin_options options;
    rap_context *ctx;
    rap_matrix *a;
    rap_amg *amg;
    matrix_stamp stamp;
    hints hints;
    Vec coordinates; /* from PCSetCoordinates, or NULL */
    matrix_format format;
    PetscMPIInt ranks;       /* of the matrix */
    copied_rows merged;      /* which `a` borrows, unless it is AIJ on one rank */
    PetscBool copies_matrix; /* into `merged`, or because it changes without a new setup */
    PetscInt modes;          /* of the near-nullspace that was passed on */
    int64_t planned_entries; /* on this rank, at the latest setup */
    PetscInt setups;
    PetscInt updates;
    PetscInt rebuilds; /* among the updates */
    running_solve solve;
    lowered_tolerance lowered;
    PetscInt applications; /* that the hierarchy has not been told of */
    PetscBool has_failed;  /* the latest setup */
    char message[512];     /* why there is no context */
} plugin;

/* The cause of rapamg's latest failure, or "". */
const char *plugin_message(const plugin *self);

/* Turns a failed status, which all ranks share, into a PETSc error with rapamg's message. */
PetscErrorCode plugin_check(PC pc, rap_status status);

PetscErrorCode plugin_set_up(PC pc);

/* Makes PETSc's next PCSetUp reach plugin_set_up, even for a lagged or an unchanged matrix. */
void plugin_request_setup(PC pc);

/* Keeps the options and the coordinates. */
PetscErrorCode plugin_forget_matrix(PC pc);

PetscErrorCode plugin_apply(PC pc, Vec x, Vec y);
PetscErrorCode plugin_apply_transpose(PC pc, Vec x, Vec y);
PetscErrorCode plugin_apply_to_columns(PC pc, Mat x, Mat y);

/* Sets up again if the matrix has changed since a setup that borrowed its arrays, or failed. */
PetscErrorCode plugin_keep_current(PC pc);

/* Counts the applications so far as one solve, for RAP_REUSE_AUTO. */
PetscErrorCode plugin_record_applications(PC pc);

/* PETSc calls these around each KSPSolve. */
PetscErrorCode plugin_begin_solve(PC pc, KSP ksp, Vec b, Vec x);
PetscErrorCode plugin_end_solve(PC pc, KSP ksp, Vec b, Vec x);
PetscErrorCode plugin_lower_tolerance(PC pc, KSP ksp);
PetscErrorCode plugin_restore_tolerance(PC pc, KSP ksp);

PetscErrorCode plugin_set_from_options(PC pc, option_items PetscOptionsObject);
PetscErrorCode plugin_view(PC pc, PetscViewer viewer);

/* On the preconditioner's ranks. */
PetscErrorCode plugin_create_context(PC pc);

/* Collective: leaves `holds` true only if it is on all ranks of the matrix. */
PetscErrorCode plugin_agree(Mat matrix, PetscBool *holds);

PetscErrorCode plugin_find_format(Mat matrix, matrix_format *format);

/* The own arrays of an AIJ matrix on one rank. */
PetscErrorCode plugin_describe_matrix(Mat matrix, rap_csr *csr);

/* Brings `merged` up to date, and describes it. Allocates only for new sizes.
 * `has_same_pattern` is of this rank's rows. */
PetscErrorCode plugin_copy_rows(Mat matrix, matrix_format format, copied_rows *merged, rap_csr *csr,
                                PetscBool *has_same_pattern);
PetscErrorCode plugin_free_rows(copied_rows *merged);

PetscErrorCode plugin_stamp_matrix(Mat matrix, matrix_stamp *stamp);

PetscErrorCode plugin_set_coordinates(PC pc, PetscInt dimensions, PetscInt count, PetscReal *given);
PetscErrorCode plugin_find_hints(PC pc, hints *found);

/* Free the values of these two with PetscFree. The modes are column-major, and may be none. */
PetscErrorCode plugin_gather_modes(PC pc, rap_array *modes);
PetscErrorCode plugin_gather_kinds(Mat matrix, IS given, int32_t **kinds);

#endif

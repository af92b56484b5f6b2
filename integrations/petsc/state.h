/* The state of one preconditioner, which PETSc keeps in pc->data, and its errors. */
#ifndef RAPAMG_PETSC_STATE_H
#define RAPAMG_PETSC_STATE_H

#include "copied_rows.h"
#include "device.h"
#include "matrix.h"

/* A choice after those of rap_backend: the GPU if the matrix is there, and else the CPU. */
enum { BACKEND_OF_MATRIX = RAP_BACKEND_GPU + 1 };
enum { MOST_DIRECTIONS = 3 };

typedef struct plugin_options {
    int backend;
    int32_t threads;
    rap_reuse reuse;
    rap_amg_options amg;
} plugin_options;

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
    PetscObjectId id;       /* of either; 0 without one */
    PetscBool takes_fields; /* as kinds of rows, since nothing else describes the unknowns */
} hints;

typedef struct field_list {
    PetscInt count;
    IS *rows; /* it holds a reference to each */
} field_list;

/* The coupled methods' operands. The objects are the program's, or NULL. */
typedef struct composed_operands {
    Mat schur_matrix;
    Vec pressure_weights;
    Mat gradient, edge_interpolations[MOST_DIRECTIONS];
    Vec vertices;      /* the coordinates, if there is a gradient and no interpolation */
    PetscObjectId ids; /* the sum of theirs, which a newer object changes */
} composed_operands;

typedef struct copied_matrix {
    copied_rows rows;
    rap_matrix *handle; /* which borrows them */
} copied_matrix;

typedef struct copied_array {
    PetscScalar *values;
    PetscInt length;
    rap_dense *handle; /* which borrows them */
} copied_array;

/* They must outlive the hierarchy. */
typedef struct copied_operands {
    copied_matrix schur_matrix;
    copied_array pressure_weights;
    copied_matrix gradient, edge_interpolations[MOST_DIRECTIONS];
    const rap_matrix *interpolation_handles[MOST_DIRECTIONS];
    rap_dense *vertices;
} copied_operands;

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
    device_link device;
    rap_matrix *a;
    rap_amg *amg;
    matrix_stamp stamp;
    hints hints;
    composed_operands composed;
    copied_operands operands;
    Vec coordinates;         /* from PCSetCoordinates, or NULL */
    field_list given_fields; /* from PCFieldSplitSetIS */
    PetscInt fields;         /* that were passed on */
    matrix_format format;
    PetscMPIInt ranks;       /* of the matrix */
    copied_rows merged;      /* which `a` borrows or has copied, unless it borrows AIJ */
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

/* Makes PETSc's next PCSetUp reach plugin_set_up, even for a lagged or an unchanged matrix. */
void plugin_request_setup(PC pc);

#endif

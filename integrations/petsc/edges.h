/* The calls by which a program gives hypre's AMS its operands. Each composes its result with the
 * preconditioner, under the name that it would have on the matrix. */
#ifndef RAPAMG_PETSC_EDGES_H
#define RAPAMG_PETSC_EDGES_H

#include "state.h"

extern const char *const GRADIENT_NAME;
extern const char *const INTERPOLATION_NAMES[MOST_DIRECTIONS];

PetscErrorCode plugin_set_gradient(PC pc, Mat gradient);
PetscErrorCode plugin_set_edge_vectors(PC pc, Vec x, Vec y, Vec z);
PetscErrorCode plugin_set_interpolations(PC pc, PetscInt dimensions, Mat to_faces,
                                         Mat *to_faces_by_direction, Mat to_edges,
                                         Mat *by_direction);
PetscErrorCode plugin_forget_edges(PC pc);

#endif

/* What a program says about its unknowns: nodes, modes, coordinates and kinds of rows. */
#ifndef RAPAMG_PETSC_HINTS_H
#define RAPAMG_PETSC_HINTS_H

#include "state.h"

PetscErrorCode plugin_set_coordinates(PC pc, PetscInt dimensions, PetscInt count, PetscReal *given);
PetscErrorCode plugin_find_hints(PC pc, PetscBool has_edges, hints *found);

/* Free the values of these two with PetscFree. The modes are column-major, and may be none. */
PetscErrorCode plugin_gather_modes(PC pc, rap_array *modes);
PetscErrorCode plugin_gather_kinds(Mat matrix, IS given, int32_t **kinds);

#endif

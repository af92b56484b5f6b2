/* One cycle, on a vector or on the columns of a dense matrix. */
#ifndef RAPAMG_PETSC_APPLY_H
#define RAPAMG_PETSC_APPLY_H

#include "petsc_types.h"

PetscErrorCode plugin_apply(PC pc, Vec x, Vec y);
PetscErrorCode plugin_apply_transpose(PC pc, Vec x, Vec y);
PetscErrorCode plugin_apply_to_columns(PC pc, Mat x, Mat y);

#endif

/* What the coupled methods take beside the matrix. A program composes it with that matrix. */
#ifndef RAPAMG_PETSC_OPERANDS_H
#define RAPAMG_PETSC_OPERANDS_H

#include "state.h"

PetscErrorCode plugin_find_operands(PC pc, composed_operands *found);

/* A row for each block of `given`, in double precision. It does nothing if that is NULL. */
PetscErrorCode plugin_copy_points(rap_context *ctx, Vec given, rap_dense **vertices);

/* Copies them, and enters them in the options. */
PetscErrorCode plugin_take_operands(rap_context *ctx, composed_operands given,
                                    copied_operands *copies, rap_amg_options *options);

/* Gives those that an update reads the current values, unless a pattern has changed. */
PetscErrorCode plugin_refresh_operands(composed_operands given, copied_operands *copies,
                                       PetscBool *has_same_patterns);

PetscErrorCode plugin_free_operands(copied_operands *copies);

#endif

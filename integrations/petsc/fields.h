/* The fields that a program has defined for PETSc's own preconditioners, as kinds of rows. */
#ifndef RAPAMG_PETSC_FIELDS_H
#define RAPAMG_PETSC_FIELDS_H

#include "state.h"

/* PCFieldSplitSetIS. As in fieldsplit, those that come after a setup are ignored. */
PetscErrorCode plugin_add_field(PC pc, const char *name, IS rows);
PetscErrorCode plugin_free_fields(field_list *fields);

/* From the first there is of the given fields, a nest's blocks and the DM's fields. Each unknown of
 * a field's nodes is a kind, and rows in no field are the last. Without two fields, *count is 0 and
 * *kinds NULL. Free those with PetscFree. */
PetscErrorCode plugin_gather_fields(PC pc, PetscInt *count, int32_t **kinds);

#endif

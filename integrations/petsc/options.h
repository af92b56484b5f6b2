/* The -pc_rapamg_ options. */
#ifndef RAPAMG_PETSC_OPTIONS_H
#define RAPAMG_PETSC_OPTIONS_H

#include "petsc_types.h"

PetscErrorCode plugin_set_from_options(PC pc, option_items PetscOptionsObject);

#endif

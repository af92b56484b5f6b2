/* Whether the plug-in was built for the PETSc of the program that has loaded it. */
#ifndef RAPAMG_PETSC_MISFIT_H
#define RAPAMG_PETSC_MISFIT_H

#include "petsc_types.h"

/* NULL if it was, and else a constant message. The Python package calls this too. */
RAP_API const char *rap_petsc_misfit(void);

#endif

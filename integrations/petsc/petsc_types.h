/* PETSc's headers, the differences between its releases, and its types as rapamg names them. */
#ifndef RAPAMG_PETSC_PETSC_TYPES_H
#define RAPAMG_PETSC_PETSC_TYPES_H

#include <petsc/private/pcimpl.h>
#include <petscksp.h>
#include <rapamg/rapamg.h>

#if PETSC_VERSION_LT(3, 19, 0)
#define PETSC_SUCCESS 0
/* These are never reached there, since no array is taken on the device. */
#define MatDenseGetArrayReadAndMemType(...) PETSC_ERR_SUP
#define MatDenseGetArrayWriteAndMemType(...) PETSC_ERR_SUP
#define MatDenseRestoreArrayReadAndMemType(...) PETSC_ERR_SUP
#define MatDenseRestoreArrayWriteAndMemType(...) PETSC_ERR_SUP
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

static inline rap_memory plugin_memory_of(PetscMemType type)
{
    return PetscMemTypeDevice(type) ? RAP_MEMORY_DEVICE : RAP_MEMORY_HOST;
}

#endif

/* The PETSc that answers here may be another than the headers', or one that nobody has initialised.
 * So these calls use no object and no MPI, and have room for any type's result. */
#include "misfit.h"

#include <string.h>

#define SPELT(number) #number
#define SPELT_VERSION(major, minor) SPELT(major) "." SPELT(minor)
#define MESSAGE(what)                                                                              \
    "rapamg: this plug-in was built for PETSc " SPELT_VERSION(                                     \
        PETSC_VERSION_MAJOR,                                                                       \
        PETSC_VERSION_MINOR) " in " PETSC_DIR ", and the program " what                            \
                             ". Build it again, with PETSC_DIR set to the program's PETSc"

typedef union parsed {
    PetscInt integer;
    PetscScalar scalar;
    unsigned char bytes[4 * sizeof(long double)];
} parsed;

static parsed unwritten(void)
{
    parsed made;
    memset(made.bytes, UCHAR_MAX, sizeof made.bytes);
    return made;
}

static PetscBool has_our_integers(void)
{
    parsed one = unwritten();
    return !PetscOptionsStringToInt("1", &one.integer) && one.integer == 1 &&
           one.bytes[sizeof one.integer] == UCHAR_MAX;
}

static PetscBool has_our_scalars(void)
{
    parsed one = unwritten();
    return !PetscOptionsStringToScalar("1", &one.scalar) && one.scalar == 1 &&
           one.bytes[sizeof one.scalar] == UCHAR_MAX;
}

static PetscBool has_our_version(void)
{
    PetscInt major = 0, minor = 0;
    return !PetscGetVersionNumber(&major, &minor, NULL, NULL) && major == PETSC_VERSION_MAJOR &&
           minor == PETSC_VERSION_MINOR;
}

const char *rap_petsc_misfit(void)
{
    /* Under Python, the plug-in finds only the PETSc that it brings along itself. PetscInitialized
     * cannot tell, since -dll_append is read before that turns true. */
    if (PETSC_COMM_WORLD == MPI_COMM_NULL)
        return MESSAGE("uses another");
    if (!has_our_integers())
        return MESSAGE("uses one with integers of another width");
    if (!has_our_scalars())
        return MESSAGE("uses one with another type of scalars");
    return has_our_version() ? NULL : MESSAGE("uses another version");
}

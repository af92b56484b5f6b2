#include "petsc_session.h"
#include "calls.h"

/* If the benchmark has started MPI, then only on this rank, as the others are asleep. */
PetscErrorCode bench_start_petsc(void)
{
    if (PetscInitializeCalled)
        return 0;
    int has_mpi_started = 0;
    (void)MPI_Initialized(&has_mpi_started);
    if (has_mpi_started)
        PETSC_COMM_WORLD = MPI_COMM_SELF;
    BENCH_TRY(PetscInitializeNoArguments());
    return PetscPopSignalHandler();
}

void bench_close_petsc(void)
{
    if (PetscInitializeCalled)
        (void)PetscFinalize();
}

PetscErrorCode bench_petsc_wrap(const rap_csr *csr, Mat *matrix)
{
    return MatCreateSeqAIJWithArrays(PETSC_COMM_SELF, (PetscInt)csr->rows, (PetscInt)csr->cols,
                                     csr->row_offsets, csr->columns, csr->values, matrix);
}

const char *bench_petsc_failure(PetscErrorCode status)
{
    if (!status)
        return NULL;
    const char *text = NULL;
    (void)PetscErrorMessage(status, &text, NULL);
    return text ? text : "an error without a name";
}

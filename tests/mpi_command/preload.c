/* Preloaded into rapamg-mpi, makes the first call of the functions in RAP_TEST_FAULT fail. */
#include "mpi/faulty_mpi.h"

#include <stdlib.h>

__attribute__((constructor)) static void start_from_environment(void)
{
    start_fault((fault){getenv("RAP_TEST_FAULT"), 1, false});
}

/* A failure of MPI ends the run with a message, since the ranks may no longer reach each other. */
#ifndef RAP_TOOLS_MPI_CALLS_H
#define RAP_TOOLS_MPI_CALLS_H

#include <mpi.h>

#define CALL(function, ...) require_success(#function, function(__VA_ARGS__))

void require_success(const char *function, int code);

_Noreturn void abort_after_failure_of_mpi(const char *message);

#endif

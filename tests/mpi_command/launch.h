/* Runs rapamg-mpi under mpiexec, beside the `rapamg` of command/suite.h. */
#ifndef RAP_TEST_MPI_COMMAND_LAUNCH_H
#define RAP_TEST_MPI_COMMAND_LAUNCH_H

#include "command/suite.h"

/* Asserts that every rank exits with `status`. */
outcome run_on_ranks(int status, int ranks, const char *arguments);

/* The same on three ranks, of which the last first runs the shell commands `prelude`. */
outcome run_with_odd_rank(int status, const char *prelude, const char *arguments);

void add_result_tests(Suite *suite);
void add_failure_tests(Suite *suite);

#endif

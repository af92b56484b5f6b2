/* hypre on a sequence of matrices. Its lag is the number of steps that each hierarchy serves. */
#ifndef BENCH_HYPRE_SEQUENCE_H
#define BENCH_HYPRE_SEQUENCE_H

#include "hypre/jobs.h"

void job_sequence(MPI_Comm team, const job *order, job_data *data);

#endif

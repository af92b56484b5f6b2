/* hypre's setup and solve at each chosen setting, on one copy of the matrix. */
#ifndef BENCH_HYPRE_HIERARCHY_H
#define BENCH_HYPRE_HIERARCHY_H

#include "hypre/jobs.h"

void job_hierarchy(MPI_Comm team, const job *order, job_data *data);

#endif

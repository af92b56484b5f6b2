/* A float BoomerAMG as the preconditioner of a Krylov method in double. */
#ifndef BENCH_HYPRE_BRIDGE_FLOAT_H
#define BENCH_HYPRE_BRIDGE_FLOAT_H

#include "hypre/bridge.h"

#ifdef HYPRE_MIXED_PRECISION
/* Takes over `amg`, which was created in float. The setup converts A, and so does the first cycle
 * with another A, unless the old matrix is kept. */
bridge_preconditioner bridge_in_float(HYPRE_Solver amg, bool keeps_old_matrix);
#endif

#endif

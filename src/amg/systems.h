/* Gives the Krylov solver its operator and its preconditioner, as a solve's options ask. */
#ifndef RAP_AMG_SYSTEMS_H
#define RAP_AMG_SYSTEMS_H

#include "amg/uses.h"

/* What the handle's two systems refer to during one call. */
typedef struct rap_solver_parts {
    rap_arena arena;
    rap_cycles cycles;
    rap_transposition given; /* the options' matrix is its result, transposed or not */
    rap_dist_matrix for_multivectors;
    rap_callback callback;
} rap_solver_parts;

/* Collective, for a prepared cycle and a workspace that fits it: sets is_probed. */
rap_status rap_probe_cycle(rap_amg *amg);

/* Collective: sets amg->system, and amg->multi_solver if the cycles have a bundled one. */
rap_status rap_prepare_systems(rap_amg *amg, const rap_solve_options *options, int64_t columns,
                               rap_solver_parts *parts);

#endif

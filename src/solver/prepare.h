/* Gives the Krylov solver its operator and its preconditioner, as a solve's options ask. */
#ifndef RAP_SOLVER_PREPARE_H
#define RAP_SOLVER_PREPARE_H

#include "parallel/transpose.h"
#include "solver/columns.h"

/* What the handle's two solvers refer to during one call. */
typedef struct rap_solver_parts {
    rap_arena arena;
    rap_forms forms;
    rap_accuracy accuracy;
    rap_transposition given; /* its result is A, if the preconditioner's copy does not serve */
    rap_dist_matrix for_multivectors;
    rap_callback callback;
} rap_solver_parts;

/* Collective: sets amg->solver, and amg->multi_solver if there is a form for it. */
rap_status rap_prepare_solvers(rap_amg *amg, const rap_solve_options *options, int64_t columns,
                               rap_solver_parts *parts);

/* The history for this solve, or NULL if the options ask for none. */
rap_history *rap_prepare_history(rap_amg *amg, const rap_solve_options *options);

#endif

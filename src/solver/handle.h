/* The public handle: a Krylov solver and any preconditioner. */
#ifndef RAP_SOLVER_HANDLE_H
#define RAP_SOLVER_HANDLE_H

#include "core/scratch.h"
#include "krylov/history.h"

struct rap_amg {
    rap_context *ctx;
    const rap_matrix *a;    /* the caller's, from the latest update */
    rap_pattern_id pattern; /* of that, since it may be gone after a failure */
    bool is_current;        /* the latest update succeeded */
    rap_preconditioner m;
    rap_solver solver;
    rap_solver multi_solver;  /* on multivectors */
    rap_history histories[2]; /* of the solves with A, and with its transposes */
    bool has_used_history;    /* on all ranks or none */
    /* An update and a solve never run together, so the first works where the Krylov vectors lie. */
    rap_shared_buffer shared;
};

/* RAP_ERROR_STAGE_ORDER after a failed update. */
rap_status rap_check_current(const rap_amg *amg);

#endif

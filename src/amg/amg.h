/* The public handle's insides: a hierarchy, and what its updates and solves remember. */
#ifndef RAP_AMG_AMG_H
#define RAP_AMG_AMG_H

#include "amg/reuse/fit.h"
#include "amg/reuse/policy.h"
#include "amg/transposed.h"
#include "krylov/solver.h"

struct rap_amg {
    rap_context *ctx;
    rap_arena
        arena; /* the level array, the shared scratch, and copies of the caller's modes and P */
    rap_hierarchy h;
    rap_pattern_id pattern;

    bool is_current; /* the latest update succeeded */
    bool p_spoilt;   /* by a `weights` update that failed */
    rap_reuse last_depth;
    rap_reuse_policy policy;
    rap_build_record built_for;
    double new_contrast; /* that P does not fit, in the current values; else 1 */
    double blind_spot;   /* see blind_spot.h; 0 until a solve has needed it */
    bool is_probed;      /* for that, and for rounding, since the latest update */

    bool is_lagging;        /* the hierarchy's values are not those of the latest update */
    bool finest_is_current; /* its smoother is for those values */
    rap_solver solver;
    bool solver_is_current; /* it is for those values, and for A itself */

    /* These are made when a call first needs them. */
    rap_transposed transposed;
    rap_borrowed multi;
    rap_solver multi_solver;
};

/* RAP_ERROR_STAGE_ORDER after a failed update. */
rap_status rap_check_current(const rap_amg *amg);

#endif

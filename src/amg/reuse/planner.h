/* Chooses what an update does: its depth, and which levels take the new values. All calls but
 * rap_forget_values are collective. */
#ifndef RAP_AMG_REUSE_PLANNER_H
#define RAP_AMG_REUSE_PLANNER_H

#include "amg/reuse/drift.h"
#include "amg/reuse/fit.h"
#include "amg/reuse/lag.h"
#include "amg/reuse/policy.h"
#include "amg/update.h"

/* What earlier updates and solves have shown of a hierarchy. */
typedef struct rap_planner {
    rap_hierarchy *h;

    rap_reuse last_depth;
    bool has_failed;  /* the last update has */
    bool is_p_spoilt; /* by a `weights` update that failed */
    rap_reuse_policy policy;
    rap_build_record built_for;
    bool needs_rebuild;       /* for the values of the last update */
    uint64_t updated_version; /* that of those values; a solve may have found later ones */

    rap_lag_account lag;
    rap_arena drift_arena;
    rap_drift_record drift;
    bool knows_coarse_values; /* the record has them, and they allow the coarse levels to lag */

    double new_contrast; /* that P does not fit, in the current values; else 1 */
    double blind_spot;   /* see cycle/blind_spot.h; 0 until a solve has needed it */
} rap_planner;

typedef enum rap_levels_to_update {
    RAP_NO_LEVEL,
    RAP_FINEST_LEVEL,
    RAP_ALL_LEVELS
} rap_levels_to_update;

typedef struct rap_update_plan {
    rap_reuse depth;
    rap_levels_to_update levels;
    /* Unless it is a rebuild: */
    rap_finest_totals totals;
    uint64_t values; /* from rap_hash_of_all_values */
} rap_update_plan;

/* For levels that have the matrix's pattern. The finest takes its values on the way. */
rap_update_plan rap_plan_update(rap_planner *planner, rap_reuse asked);

/* Call the first before the coarse levels take new values. It keeps a record of them if the next
 * step might do without new ones. The second releases that. */
rap_status rap_remember_values(rap_planner *planner, rap_finest_totals totals);
void rap_forget_values(rap_planner *planner);

/* Of the finest level's values on all ranks. */
uint64_t rap_hash_of_all_values(const rap_hierarchy *h);

#endif

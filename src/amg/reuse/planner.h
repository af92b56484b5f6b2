/* Chooses what an update does: its depth, and which levels take the new values. Its owner tells it
 * what happens, and only reads its fields. */
#ifndef RAP_AMG_REUSE_PLANNER_H
#define RAP_AMG_REUSE_PLANNER_H

#include "amg/reuse/drift.h"
#include "amg/reuse/fit.h"
#include "amg/reuse/lag.h"
#include "amg/reuse/policy.h"
#include "amg/update.h"
#include "krylov/preconditioner.h"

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

    bool was_slow_when_built; /* the latest solve on the values of the last rebuild was */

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
    bool is_free; /* the caller has asked for AUTO */
    rap_finest_totals totals;
    uint64_t values; /* a hash of the finest level's, on all ranks */
} rap_update_plan;

static inline rap_planner rap_start_planner(rap_hierarchy *h, rap_context *ctx)
{
    return (rap_planner){.h = h, .drift_arena.ctx = ctx};
}

/* The calls of an update, in their order. All are collective.
 *
 * The first is for levels that have the matrix's pattern, and the finest takes its values on the
 * way. The second comes before the coarse levels take new values, and keeps a record of them if the
 * next step might do without new ones. The third follows a rebuild, and the last any success. */
rap_update_plan rap_plan_update(rap_planner *planner, rap_reuse asked);
rap_status rap_start_new_values(rap_planner *planner, rap_update_plan plan);
rap_status rap_note_build(rap_planner *planner);
void rap_note_update(rap_planner *planner, rap_update_plan plan);

static inline void rap_note_failed_update(rap_planner *planner)
{
    planner->has_failed = true;
}

/* Releases the record of the coarse levels' values. */
void rap_forget_values(rap_planner *planner);

/* Collective: a solve has found values that no update has brought. */
void rap_note_drift(rap_planner *planner);

static inline void rap_note_blind_spot(rap_planner *planner, double factor)
{
    planner->blind_spot = factor;
}

static inline void rap_note_cycles(rap_planner *planner, int count)
{
    planner->lag.cycles += count;
}

void rap_note_solve(rap_planner *planner, rap_solve_record solve);

#endif

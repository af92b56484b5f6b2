/* The hierarchy's insides. */
#ifndef RAP_AMG_HIERARCHY_H
#define RAP_AMG_HIERARCHY_H

#include "amg/coarsest.h"
#include "amg/level.h"
#include "amg/options.h"
#include "amg/reuse_policy.h"
#include "amg/smoother.h"
#include "krylov/system.h"

typedef enum rap_phase {
    RAP_PHASE_COARSENING,
    RAP_PHASE_INTERPOLATION,
    RAP_PHASE_SYMBOLIC,
    RAP_PHASE_NUMERIC,
    RAP_PHASE_SMOOTHER,
    RAP_PHASE_COARSEST,
    RAP_PHASES
} rap_phase;

typedef enum rap_symmetry { RAP_SYMMETRY_UNKNOWN, RAP_HERMITIAN, RAP_NOT_HERMITIAN } rap_symmetry;

struct rap_amg {
    rap_context *ctx;
    rap_amg_options options;
    /* What outlives a rebuild: the level array, and copies of the caller's modes and P. */
    rap_arena arena;
    rap_modes given_modes;
    int64_t given_mode_rows;
    rap_view given_p[RAP_MAX_LEVELS];

    const rap_matrix *a;
    rap_pattern_id pattern;
    rap_product merge; /* adds up the duplicates of an A that may have some */
    rap_level *levels;
    int level_count; /* 0 if there is no structure to reuse */
    rap_coarsest coarsest;
    bool current;
    bool p_spoilt; /* by a `weights` update that failed */
    rap_symmetry symmetry;
    bool real_spectrum;   /* as far as the smoother needs to know */
    uint64_t values_hash; /* of the values that the finest smoother is for */
    rap_system system;
    bool system_is_current; /* for those values */

    rap_reuse_policy policy;
    rap_reuse last_depth;
    double seconds[RAP_PHASES];
    double phase_start;
};

/* Waits for the queue, and books the time since the last call to `phase`. */
void rap_end_phase(rap_amg *amg, rap_phase phase);

/* Makes the levels for amg->a, from nothing; and releases them. */
rap_status rap_build_levels(rap_amg *amg);
void rap_release_levels(rap_amg *amg);

/* Points the finest level at amg->a's current values. */
void rap_fetch_finest(rap_amg *amg);

uint64_t rap_hash_finest(const rap_amg *amg);

/* Queues the smoother's update, with faults reported in the context's cell `number`. */
void rap_update_smoother(const rap_amg *amg, int number);

/* The `galerkin` or `weights` update. */
rap_status rap_update_levels(rap_amg *amg, rap_reuse depth);

/* `scratch` is a vector of the finest level, which these two may overwrite. */
bool rap_is_hermitian(rap_amg *amg, void *scratch);
void rap_prepare_cycle(rap_amg *amg, void *scratch);

/* z = one cycle on r, from zero, once the cycle is prepared. */
void rap_apply_cycle(const rap_amg *amg, const void *r, void *z);

rap_status rap_check_outside_matrix(const rap_amg *amg, const char *name, const rap_vector *output);

/* RAP_ERROR_STAGE_ORDER after a failed update. */
rap_status rap_check_current(const rap_amg *amg);

#endif

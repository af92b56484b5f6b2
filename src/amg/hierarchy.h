/* The levels of one matrix, and what they are made from. build.c makes them, update.c gives them
 * new values, and cycle.c applies them. */
#ifndef RAP_AMG_HIERARCHY_H
#define RAP_AMG_HIERARCHY_H

#include "amg/coarse/coarsest.h"
#include "amg/intake.h"
#include "amg/smooth/smoother.h"
#include "amg/transfer/transfer.h"

typedef enum rap_hermiticity {
    RAP_HERMITICITY_UNKNOWN,
    RAP_HERMITIAN,
    RAP_NOT_HERMITIAN
} rap_hermiticity;

typedef struct rap_hierarchy {
    /* These outlive a rebuild. */
    rap_context *ctx;
    rap_amg_options options;
    /* Where the method is still to be chosen from the values, or has been: the options that are not
     * in use. Else their method is AUTO. */
    rap_amg_options other_options;
    const rap_transfer_method *method;
    const rap_smoother_method *smoother;
    rap_modes given_modes;
    const int32_t *given_kinds;
    int64_t given_rows; /* of those two */
    rap_operator given_p[RAP_MAX_LEVELS];
    rap_level *levels; /* room for options.max_levels */

    const rap_matrix *a;
    rap_intake intake;
    int count; /* of levels; 0 if there is no structure to reuse */
    rap_coarsest coarsest;
    size_t scratch_bytes; /* that an update needs for A * P, on any one level */
    /* GPU: a cycle's launches below the finest level, and a hash of the choices behind them. */
    void *recording;
    uint64_t recorded_choices;
    rap_stopwatch watch;

    /* What is known of A's current values. */
    uint64_t values_hash;
    rap_hermiticity hermiticity;
    bool is_tuned; /* the smoothers are */
} rap_hierarchy;

void rap_forget_values(rap_hierarchy *h);

/* Points the finest level at A's current values, and forgets what was known of the old ones if they
 * differ. Returns whether they do, on any rank. */
bool rap_fetch_finest(rap_hierarchy *h);

/* Of this rank's values on the finest level. */
uint64_t rap_hash_of_finest(const rap_hierarchy *h);

/* `scratch` is a vector of the finest level, which this may overwrite. */
bool rap_is_hermitian(rap_hierarchy *h, rap_vec scratch);

/* The same, with a vector of its own. The answer is then in h->hermiticity. */
rap_status rap_learn_hermiticity(rap_hierarchy *h);

bool rap_has_any_own_r(const rap_hierarchy *h);

/* Exchanges the options for the other ones. */
void rap_switch_method(rap_hierarchy *h);

/* Whether any of the view's arrays is the levels' own, or a part of one. */
bool rap_holds_arrays_of(const rap_hierarchy *h, rap_view a);

/* Lends the levels their scratch_bytes, which hold nothing between updates. */
void rap_lend_scratch(rap_hierarchy *h, void *scratch);

void rap_forget_recording(rap_hierarchy *h);

/* The next level, empty. */
rap_level *rap_add_level(rap_hierarchy *h);

void rap_release_levels(rap_hierarchy *h);

#endif

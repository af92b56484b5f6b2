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
    rap_dist_matrix given_p[RAP_MAX_LEVELS];
    rap_level *levels; /* room for options.max_levels */

    const rap_matrix *a;
    rap_intake intake;
    rap_arena scale_arena;
    rap_scales scales; /* for the finest level, which is made anew once they are found */
    int count;         /* of levels; 0 if there is no structure to reuse */
    rap_coarsest coarsest;
    rap_cancellation cancellation;
    bool is_unresolved; /* a mode is not null, but too small for the cycle to know its size */
    /* What an update needs for A * P on any one level, and after that for a vector. */
    void *scratch;
    size_t scratch_bytes;
    /* GPU: a cycle's launches below the finest level, and a hash of the choices behind them. */
    void *recording;
    uint64_t recorded_choices;
    rap_stopwatch watch;

    /* What is known of A's current values. */
    uint64_t values_hash;
    rap_hermiticity hermiticity;
    bool has_skew_coarse_levels; /* they lag behind, and were not made from a Hermitian A */
    bool is_tuned;               /* the smoothers are */
} rap_hierarchy;

void rap_forget_values(rap_hierarchy *h);

/* Points the finest level at A's current values, and forgets what was known of the old ones if they
 * differ. Returns whether they do, on any rank. */
bool rap_fetch_finest(rap_hierarchy *h);

/* Of this rank's values on the finest level. */
uint64_t rap_hash_of_finest(const rap_hierarchy *h);

/* Call this when the finest level first has values that the coarse ones have not followed. */
void rap_leave_coarse_levels_behind(rap_hierarchy *h, rap_hermiticity of_their_values);

/* Where this is false, A and the cycle are not both Hermitian, whatever the finest level is. */
static inline bool rap_may_be_hermitian(const rap_hierarchy *h)
{
    return !h->has_skew_coarse_levels && h->scales.rows == h->scales.columns;
}

/* On all levels. `scratch` is a vector of the finest one, which this may overwrite. */
bool rap_is_hermitian(rap_hierarchy *h, rap_vec scratch);

/* The same, with a vector of its own. The answer is then in h->hermiticity. */
rap_status rap_learn_hermiticity(rap_hierarchy *h);

/* One unknown a node, and so one mode. */
static inline bool rap_is_scalar(const rap_hierarchy *h)
{
    return h->options.block_size == 1 && !h->given_kinds && h->given_modes.count <= 1;
}

/* About A's condition number, without its null modes. */
static inline double rap_condition(const rap_hierarchy *h)
{
    return h->coarsest.amplification > h->cancellation.most ? h->coarsest.amplification
                                                            : h->cancellation.most;
}

bool rap_has_any_own_r(const rap_hierarchy *h);

/* Exchanges the options for the other ones. */
void rap_switch_method(rap_hierarchy *h);

/* Whether any of the view's arrays is the levels' own, or a part of one. */
bool rap_holds_arrays_of(const rap_hierarchy *h, rap_local_csr a);

/* Lends the levels their scratch_bytes, which hold nothing between updates. */
void rap_lend_scratch(rap_hierarchy *h, void *scratch);

void rap_forget_recording(rap_hierarchy *h);

/* The next level, empty. */
rap_level *rap_add_level(rap_hierarchy *h);

/* The first keeps the scales. */
void rap_discard_levels(rap_hierarchy *h);
void rap_release_levels(rap_hierarchy *h);

#endif

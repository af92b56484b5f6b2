/* The levels of one matrix, and what they are made from. setup.c makes them, update.c gives them
 * new values, and cycle/ applies them. */
#ifndef RAP_AMG_HIERARCHY_H
#define RAP_AMG_HIERARCHY_H

#include "amg/coarse/coarsest.h"
#include "amg/coarse/factors.h"
#include "amg/level.h"
#include "amg/measure/facts.h"
#include "amg/operator/diagonal.h"
#include "amg/operator/import.h"
#include "amg/operator/symmetry.h"
#include "amg/reorder/reordering.h"
#include "core/stopwatch.h"

typedef struct rap_hierarchy {
    /* These outlive a rebuild. */
    rap_context *ctx;
    rap_arena arena;
    rap_amg_options options;
    /* Where the method is still to be chosen from the values, or has been: the options that are not
     * in use, of those for aggregation and for classical AMG. Else their method is AUTO. */
    rap_amg_options other_options;
    bool is_undecided; /* between the two, until it has seen values */
    rap_method rival;  /* that the first setup is still to try against its method; else AUTO */
    rap_method loser;  /* of that trial, or AUTO */
    bool stops_early;  /* that trial has shown small levels to be useless; see defaults.c */
    rap_given_unknowns given;
    int64_t given_rows; /* of its arrays */
    rap_dist_matrix given_p[RAP_MAX_LEVELS];
    rap_shared_buffer *shared; /* holds the values of A P during an update, or scratch vectors */

    const rap_matrix *a; /* the caller's */
    rap_pattern_id pattern;
    rap_import import; /* from that to the finest level's A */
    rap_arena scale_arena;
    rap_matrix_facts facts;
    rap_level *levels; /* room for options.max_levels */
    int count;         /* of levels; 0 if there is no structure to reuse */
    /* The last level has at most one of these two. */
    rap_coarsest coarsest;
    rap_factors factors;
    rap_reordering reordering; /* of the finest level */
    size_t scratch_pitch;
    size_t product_bytes; /* of the values of the largest A P */
    rap_stopwatch watch;

    /* The version rises whenever the finest level takes new values. All that is derived from values
     * records the version that it was made for, and is stale when the two differ. */
    uint64_t version;
    uint64_t values_hash; /* of this rank's */
    struct {
        uint64_t coarse_levels, finest_smoother, symmetry, tuning;
    } made_for;
    rap_symmetry symmetry;
    bool has_skew_coarse_levels; /* they lag behind, and were not made from a Hermitian A */
    rap_row_findings rows;
    bool is_unresolved; /* a mode is not null, but too small for the cycle to know its size */
} rap_hierarchy;

/* Starts a hierarchy without levels, and copies what the options point to. Release it also after a
 * failure. */
rap_status rap_start_hierarchy(rap_hierarchy *h, const rap_matrix *a,
                               const rap_amg_options *options, const rap_amg_options *other_options,
                               rap_shared_buffer *shared);
void rap_release_hierarchy(rap_hierarchy *h);

static inline const rap_amg_method *rap_method_of(const rap_hierarchy *h)
{
    return rap_amg_method_of(h->options.method);
}

/* Takes the options for this method, of the two sets. Classical and nodal AMG share one. */
void rap_switch_method(rap_hierarchy *h, rap_method method);

/* The next level, empty. */
rap_level *rap_append_level(rap_hierarchy *h);

/* The first keeps the arrays of the scales. */
void rap_discard_levels(rap_hierarchy *h);
void rap_release_levels(rap_hierarchy *h);

static inline rap_level *rap_coarsest_level(const rap_hierarchy *h)
{
    return &h->levels[h->count - 1];
}

/* For the current values. If not, the cycle only smooths it. */
static inline bool rap_solves_last_level(const rap_hierarchy *h)
{
    return rap_is_inverted(&h->coarsest) || h->factors.can_solve;
}

/* The largest factor by which that solve magnifies a scaled right side, or 0. */
static inline double rap_amplification(const rap_hierarchy *h)
{
    return h->factors.can_solve ? h->factors.amplification : h->coarsest.amplification;
}

/* Sets or clears one of the level's notes, and logs one that is set. */
void rap_set_note(rap_level *level, rap_note note, bool applies);

/* Of a vector of the level, with room for the ghosts of every matrix that multiplies it. */
rap_vec rap_vector_shape(const rap_hierarchy *h, int number);

/* Makes each scratch vector large enough for this shape, and the buffer for `bytes` in all. */
rap_status rap_reserve_scratch(rap_hierarchy *h, rap_vec shape, size_t bytes);

/* RAP_SCRATCH_VECTORS vectors of any level. */
static inline rap_scratch rap_scratch_of(const rap_hierarchy *h)
{
    return (rap_scratch){h->shared->start, h->scratch_pitch};
}

/* Queues what follows from new values of a level's A: its SELL copy, its diagonal, and its smoother
 * if it has one yet. It uses one scratch vector. See rap_update_diagonal. */
rap_status rap_refresh_level(rap_hierarchy *h, int number, bool keeps_tiny_rows,
                             rap_scratch scratch);

/* rap_check_diagonals on the levels from `first` to before `end`. */
rap_status rap_check_levels(rap_hierarchy *h, int first, int end);

/* Of this rank's values on the finest level. */
uint64_t rap_hash_of_finest(const rap_hierarchy *h);

/* Whether the finest level has values that the coarse ones have not followed. */
static inline bool rap_is_lagging(const rap_hierarchy *h)
{
    return h->made_for.coarse_levels != h->version;
}

/* Collective: that of the finest A. Unless it is nonsymmetric, the coarser ones are Hermitian. The
 * first call on new values uses the scratch. */
rap_symmetry rap_symmetry_of(rap_hierarchy *h);

static inline bool rap_is_hermitian(rap_hierarchy *h)
{
    return rap_symmetry_of(h) == RAP_HERMITIAN;
}

static inline rap_symmetry rap_symmetry_at(rap_hierarchy *h, const rap_level *level)
{
    const rap_symmetry finest = rap_symmetry_of(h);
    return level->number == 0 || finest == RAP_NONSYMMETRIC ? finest : RAP_HERMITIAN;
}

/* Collective: a setup asks for the symmetry before it has the coarser levels, and calls this after.
 */
void rap_confirm_symmetry(rap_hierarchy *h);

static inline bool rap_knows_symmetry(const rap_hierarchy *h)
{
    return h->made_for.symmetry == h->version;
}

/* One unknown a node, and so one mode. */
static inline bool rap_is_scalar(const rap_hierarchy *h)
{
    return h->options.block_size == 1 && !h->given.kinds && h->given.modes.count <= 1;
}

/* About A's condition number, without its null modes. */
double rap_condition(const rap_hierarchy *h);

bool rap_has_any_own_r(const rap_hierarchy *h);

/* Whether any of a's arrays is the levels' own, or a part of one. */
bool rap_holds_arrays_of(const rap_hierarchy *h, rap_local_csr a);

#endif

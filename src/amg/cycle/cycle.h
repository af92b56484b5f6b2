/* A cycle is what one application of a hierarchy reads and writes: for each level the matrices of
 * one op, and vectors of one width. It owns only the vectors. cycles.c makes them. */
#ifndef RAP_AMG_CYCLE_CYCLE_H
#define RAP_AMG_CYCLE_CYCLE_H

#include "amg/hierarchy.h"

typedef struct rap_cycle_level {
    const rap_dist_matrix *a, *p, *r;
    /* x and spare have room for the ghosts of every matrix that reads them. The finest level works
     * on the caller's vectors. It has a b only if it is scaled, and an x only in the plain cycle on
     * one vector, for a caller whose own lacks that room. */
    rap_vec b, x, spare;
} rap_cycle_level;

typedef struct rap_amg_cycle {
    rap_arena arena;
    const rap_hierarchy *h;
    bool is_transposed;
    rap_cycle_level *levels; /* NULL until it is made */
    /* The finest level in the hierarchy's reordering, with a b and an x; or all zeros. */
    rap_cycle_level reordered;
    const rap_dist_matrix *inverse; /* of the coarsest A; NULL if that is too large */
    rap_vec whole;                  /* what that multiplies, if it needs other ranks' values */
    bool transposes_factors;        /* of a coarsest A that has them */
    /* GPU: the launches below the finest level, and a hash of the choices behind them. */
    void *graph;
    uint64_t graph_choices;
} rap_amg_cycle;

/* Call this before applying it to new values, once the smoothers are tuned. */
void rap_record_graph(rap_amg_cycle *cycle);
void rap_forget_graph(rap_amg_cycle *cycle);

/* z = one V-, W- or F-cycle on r, from zero; see `apply` in rap_preconditioner_form. */
void rap_apply_cycle(const rap_amg_cycle *cycle, rap_vec r, rap_vec z, rap_scalars *dot);

/* The same without the finest level's scales, and so for that level's own A. z has the room of the
 * level's spare vector. */
void rap_apply_levels(const rap_amg_cycle *cycle, rap_vec r, rap_vec z);

#endif

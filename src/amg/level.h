/* One level of a hierarchy: A, P and R, and the plans that give the next level's A new values. */
#ifndef RAP_AMG_LEVEL_H
#define RAP_AMG_LEVEL_H

#include "amg/method.h"
#include "amg/operator/drop.h"
#include "amg/operator/storage.h"
#include "amg/smooth/smoother.h"
#include "galerkin/driver.h"
#include "parallel/transpose.h"

/* What defaults.c has chosen for a level. The smoother's sweeps are in its settings, and the
 * precision is in the operator. */
typedef struct rap_level_choices {
    rap_storage storage;
    rap_classical_choices classical;
    double correction_weight; /* multiplies the correction from the next level */
    double visits;            /* in one cycle */
    bool revisits_coarser;    /* in a W- or F-cycle */
} rap_level_choices;

typedef struct rap_level {
    int number; /* 0 for the finest */
    rap_operator a;
    rap_dist_matrix p, r; /* all zeros on the coarsest level */

    rap_galerkin_plan galerkin; /* for R A P */
    int64_t products;           /* its multiplications, on all ranks */
    rap_drop_plan drop;         /* from that to the next A, if it loses its small entries */
    rap_transposition p_to_r;   /* unless R is the method's own */
    rap_transfer transfer;

    rap_smoother_instance smoother; /* all cycles use this one */
    rap_level_choices choices;
    uint32_t notes;
    rap_matrix handles[3]; /* of A, P and R, made when the caller first asks for them */
    rap_arena arena;       /* owns all that the operator and the Galerkin plan do not */
} rap_level;

static inline bool rap_has_p(const rap_level *level)
{
    return level->p.columns.own.total > 0;
}

#endif

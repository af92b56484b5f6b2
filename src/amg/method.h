/* A method makes a level's P from its A, and R where that is not the transpose of P. It is a table
 * of three steps, which setup.c runs in order: strength, split, interpolate. */
#ifndef RAP_AMG_METHOD_H
#define RAP_AMG_METHOD_H

#include "amg/operator/symmetry.h"
#include "spgemm/spgemm.h"

#include <rapamg/amg.h>

#include <string.h>

/* What the caller has said of the finest level's unknowns. */
typedef struct rap_given_unknowns {
    int64_t block_size;
    const int32_t *kinds; /* of the own rows; may be NULL */
    rap_modes modes;      /* may have no values */
} rap_given_unknowns;

/* Recomputes the values of P, or of the method's own R, for a `weights` update. */
typedef struct rap_renewal {
    /* It follows the update of A's diagonal, and allocates nothing. NULL if the values are fixed.
     */
    void (*run)(const void *state, const rap_operator *a);
    const void *state;
    const rap_comm_plan *comms[2];    /* over which it fetches rows; may be NULL */
    int64_t products, schedule_bytes; /* of its SpGEMM, if it has one */
} rap_renewal;

/* What a method leaves with a level, beside P and R. Every pointer may be NULL. */
typedef struct rap_transfer {
    bool has_own_r; /* R is not the conjugate transpose of P */
    rap_renewal renewal;
    double drop_fraction; /* if not 0, R A P loses its small entries; see rap_drop_rule */
    const void *handover; /* for the method's own work on the next level */
    const rap_given_unknowns *coarse_unknowns; /* if the next level is like a finest one */
    const void *coarse_mode; /* what P maps to the constant, for the own columns; NULL for ones */
    const void *coarse_numbers; /* these two are for the smoother; see rap_smoother_settings */
    const int32_t *kinds;
} rap_transfer;

/* What defaults.c chooses for classical coarsening. Zeros for other methods. */
typedef struct rap_classical_choices {
    bool is_aggressive;
    bool is_low_order;             /* the coarse space is; see low_order/low_order.h */
    int32_t interpolation_entries; /* the most in a row of P; INT32_MAX keeps all */
    bool has_sparser_p;            /* that is one fewer than usual */
} rap_classical_choices;

/* What defaults.c chooses for aggregation. */
typedef struct rap_aggregation_choices {
    double threshold;
    double gap_fraction;     /* see rap_aggregate_rule */
    int32_t most_aggregates; /* that a node's rows of P reach; 0 for any number */
} rap_aggregation_choices;

/* As a method's default threshold, it leaves the choice to defaults.c. */
enum { RAP_THRESHOLD_BY_MATRIX = RAP_NONE - 1 };

/* One try at the P and R of a level. */
typedef struct rap_coarsening {
    const rap_operator *a;
    const rap_amg_options *options;
    rap_symmetry symmetry; /* of a, as far as the finest A tells */
    /* 0 asks for the best P. If that makes the hierarchy too large, each higher fallback level asks
     * for one with fewer entries. */
    int fallback;
    /* The finer level's handover and its R. Without a handover, `given` describes the unknowns. */
    const void *handover;
    const rap_dist_matrix *finer_r;
    rap_given_unknowns given;
    rap_aggregation_choices aggregation;

    rap_arena *kept, *scratch; /* for what the level keeps, and for the rest */
    rap_scratch vectors;
    rap_allowance *allowance; /* for the plans that the level keeps */
    void *work;               /* the method's work_bytes, which start as zeros */

    /* The results, in the order in which they are set. */
    rap_local_csr graph;           /* of the strong connections */
    rap_classical_choices choices; /* by the setup, from that */
    int64_t points, coarse_points; /* of all ranks: what was split, and what is left of it */
    rap_dist_matrix p, r;          /* finalized; the second only if it is the method's own */
    rap_transfer transfer;
    rap_note note; /* may be 0 */
} rap_coarsening;

typedef struct rap_amg_method {
    const char *name;
    bool takes_complex, takes_blocks, takes_modes, takes_kinds;
    bool forms_nodes; /* of the finest A, from its block size */
    bool takes_weights_update;
    bool has_renewals;          /* so that a `weights` update does more than a `galerkin` one */
    bool needs_current_weights; /* so that an automatic update is at least that deep */
    bool needs_balance;         /* in the diagonal of A; see rap_diagonal */
    bool minds_scales;          /* of rows and columns, so that A may need amg/scale/scaling.h */
    double default_threshold;
    rap_smoother default_smoother; /* AUTO for Chebyshev */
    int32_t default_levels;        /* 0 for the usual */
    /* The degree of Chebyshev smoothing that suits its small and its large levels. Smoothing pays
     * best on the small ones, where it is cheap: it keeps the iterations from growing with the
     * number of levels. */
    int small_degree, large_degree;

    int last_fallback;
    /* How many times the memory of a default scalar hierarchy these options and modes ask for. */
    double (*relative_cost)(const rap_amg_options *options, int64_t modes);

    /* All three are collective. If P gets no columns, the level is the coarsest. */
    size_t work_bytes;
    rap_status (*find_strength)(rap_coarsening *job);
    rap_status (*split)(rap_coarsening *job);
    rap_status (*interpolate)(rap_coarsening *job);
} rap_amg_method;

static inline rap_status rap_allocate_work(const rap_amg_method *method, rap_coarsening *job)
{
    job->work = rap_allocate_host(job->scratch, 1, method->work_bytes);
    RAP_TRY(job->scratch->status);
    memset(job->work, 0, method->work_bytes);
    return RAP_SUCCESS;
}

/* NULL for a value that is not a method. */
const rap_amg_method *rap_amg_method_of(rap_method method);

#endif

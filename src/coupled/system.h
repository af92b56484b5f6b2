/* What a coupled method is made of: A, the factors that an application multiplies by, and the parts
 * that it cycles on.
 *
 * Vectors lie in spaces. Space 0 has A's rows, and part k works in space k + 1. Factor 0 is A. The
 * method numbers the rest, and may leave any number unused. */
#ifndef RAP_COUPLED_SYSTEM_H
#define RAP_COUPLED_SYSTEM_H

#include "core/stopwatch.h"
#include "coupled/factor.h"
#include "coupled/part.h"
#include "coupled/whole.h"
#include "galerkin/driver.h"

enum { RAP_WHOLE_SPACE = 0, RAP_WHOLE_FACTOR = 0 };
enum {
    RAP_MOST_PARTS = 4,
    RAP_MOST_SPACES = 1 + RAP_MOST_PARTS,
    RAP_MOST_FACTORS = 1 + 2 * RAP_MOST_PARTS,
    RAP_MOST_SPACE_VECTORS = 3
};

typedef struct rap_space {
    rap_vec shape;
    int vectors; /* that an application needs */
} rap_space;

typedef struct rap_coupled_system {
    /* These outlive a rebuild. */
    rap_context *ctx;
    rap_arena operands;      /* copies of what the options point to */
    rap_amg_options options; /* checked; its row_kinds are such a copy */
    int64_t kind_count;
    rap_shared_buffer *shared;
    rap_stopwatch watch;
    uint64_t version; /* of A's values */
    bool is_outgrown; /* those need other plans */

    rap_arena arena;
    rap_whole a;
    /* Each part, and the method's own products together, may have this share of the budget. */
    int64_t plan_budget;
    rap_allowance allowance; /* what is left for those products */
    rap_space spaces[RAP_MOST_SPACES];
    rap_factor factors[RAP_MOST_FACTORS];
    rap_part_solver parts[RAP_MOST_PARTS];
    rap_galerkin_plan galerkin[RAP_MOST_PARTS]; /* of a part whose matrix is R A P */
    /* A method that keeps A's symmetry sets the first, and finds the second in each update. */
    bool is_symmetric, is_a_hermitian;
    bool suits_bicgstab;    /* see rap_preconditioner_form */
    double least_stiffness; /* likewise */
    double blind_spot;      /* the method's own, beside those of its parts; see rap_accuracy */
    /* For the report: */
    rap_schur_approximation schur_approximation;
    int32_t sweeps; /* of a smoother on A */
    bool is_mixed;  /* which reads it rounded */
} rap_coupled_system;

static inline const rap_dist_matrix *rap_matrix_of(const rap_coupled_system *system)
{
    return &system->a.op.matrix;
}

static inline bool rap_saves_memory(const rap_coupled_system *system)
{
    return system->options.plan_budget == RAP_NONE;
}

/* Collective: makes `a` a factor. It must stay where it is. */
rap_status rap_add_factor(rap_coupled_system *system, int number, rap_dist_matrix *a, int row_space,
                          int column_space);

/* The caller's options that go to every part: those for the cycle and the coarsening. */
rap_amg_options rap_part_options(const rap_coupled_system *system);

/* The same for a part beside a smoother on A, which takes the sweeps and does with a rough cycle.
 */
rap_amg_options rap_lean_part_options(const rap_coupled_system *system, const rap_dist_matrix *a);

/* Collective: rap_start_part for the part of a space, and rap_update_part, which books the time
 * before it as numeric work. */
rap_status rap_add_part(rap_coupled_system *system, int space, rap_part name,
                        const rap_dist_matrix *a, const rap_amg_options *options);
rap_status rap_follow_part(rap_coupled_system *system, int space, rap_reuse reuse);

/* Releases all that a rebuild makes again. */
void rap_release_plans(rap_coupled_system *system);

#endif

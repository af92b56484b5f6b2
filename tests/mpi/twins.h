/* One problem set up twice: across the team, and whole on a context without MPI. */
#ifndef RAP_TEST_MPI_TWINS_H
#define RAP_TEST_MPI_TWINS_H

#include "amg/matrices.h"
#include "mpi/distributed.h"

typedef struct twins {
    hierarchy whole;
    hierarchy distributed; /* its `a` has the rank's rows */
    range rows;
} twins;

/* Small enough for a test's levels to merge several times. */
enum { FEW_RANK_ROWS = 20 };

/* Makes the matrices. set_up_twins then makes and compares the hierarchies. */
twins start_twins(rap_context *ctx, host_matrix a, dist_form form, int block_size);
/* The two options differ at most in the objects that they point to. */
void set_up_twins(twins *t, rap_amg_options whole, rap_amg_options distributed);
/* Both of those. */
twins new_twins(rap_context *ctx, host_matrix a, dist_form form, rap_amg_options options);

/* Every level's A, P and R must have the same bits, and the reports the same global figures. */
void assert_same_levels(const twins *t);

/* Gives both the values of `a`, updates them and compares their levels. */
void update_twins(twins *t, host_matrix a, rap_reuse reuse);

/* One cycle must give the same, but for rounding. */
void assert_same_cycle(const twins *t);

/* The rank's rows of a whole vector. */
rap_vector *dist_vector(const twins *t, const number *whole);
number *random_vector(const twins *t);

/* Both must converge, within an iteration of each other, and the team's x must have a small
 * residual by the tests' own product. Returns that x, whole. */
const number *solve_twins(const twins *t, const number *b, rap_solve_options whole,
                          rap_solve_options distributed);
void assert_same_solve(const twins *t, rap_solve_options options);

#endif

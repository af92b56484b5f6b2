/* The best x in a span Q, for the solver's current A (Fischer, 1998). With W = A Q and x = Q y,
 *
 *     Q^H W y = Q^H b    gives the least error in the energy norm, if A is Hermitian and definite
 *     W^H W y = W^H b    gives the least residual
 *
 * All calls are collective. */
#ifndef RAP_KRYLOV_PROJECTION_H
#define RAP_KRYLOV_PROJECTION_H

#include "krylov/null_space.h"
#include "krylov/span.h"

/* The caller sets the first five. */
typedef struct rap_projection {
    rap_span q, images;
    rap_basis null_space; /* whose part of a residual does not count */
    void *gram_scratch;
    bool in_energy; /* it turns false if A proves not to be definite */
    rap_gram gram;
} rap_projection;

/* Computes W and the small matrix, which serve any number of right-hand sides. `a` is the solver's,
 * with room for wide multivectors. Overwrites the two vectors. */
void rap_start_projection(const rap_solver *solver, const rap_dist_matrix *a,
                          const rap_vec scratch[2], rap_projection *p);

typedef struct rap_projected {
    double norm;     /* not finite if there is no result */
    double distance; /* from the guess, in the energy norm; 0 by least squares */
} rap_projected;

/* Writes the best combination of Q's columns and of `guess`, which may be NULL, to `best`. */
rap_projected rap_project(const rap_solver *solver, rap_projection *p, rap_vec b,
                          const rap_vec *guess, rap_vec scratch, rap_vec best);

#endif

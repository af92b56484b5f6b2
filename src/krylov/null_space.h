/* An orthonormal basis V of vectors that A maps to zero.
 *
 * With Q = I - V V^H, the solver works on Q A x = Q b. For a Hermitian A that removes the part of b
 * which has no solution. For any other it removes the multiple of V that makes b consistent, and so
 * needs no left null space and leaves a consistent b alone. */
#ifndef RAP_KRYLOV_NULL_SPACE_H
#define RAP_KRYLOV_NULL_SPACE_H

#include "krylov/solver.h"

#include <rapamg/solve.h>

/* The first `count` vectors of the solver's workspace.null_space. */
typedef struct rap_basis {
    int64_t count;
} rap_basis;

/* The caller's null space, which may be empty. Refuses vectors that are not null vectors. */
rap_status rap_read_null_space(rap_solver *solver, const rap_solve_options *options,
                               rap_basis *basis);

/* A candidate is the vector after the basis. The first call gives it to the caller to fill. The
 * second adds it to the basis, unless it depends on the others. */
rap_status rap_reserve_candidate(rap_solver *solver, rap_basis basis, rap_vec *candidate);
void rap_add_candidate(const rap_solver *solver, rap_basis *basis);

/* Gives the solver of multivectors the same basis, with each vector repeated in all columns. */
rap_status rap_interleave_basis(const rap_solver *solver, rap_basis basis, rap_solver *multi);

/* x = Q x. Returns the norm of what that removed, from the first column if x is a multivector. */
double rap_project_out(const rap_solver *solver, rap_basis basis, rap_vec x);

#endif

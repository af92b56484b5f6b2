/* The orthonormal basis of GMRES, and sums of its vectors.
 *
 * Modified Gram-Schmidt takes w's part along each v_i in turn. With L the strictly lower triangle
 * of V^H V, which is only rounding error, it finds h = inverse(I + L) V^H w. So one pass over V
 * gives all of h, and the newest row of L. A second pass subtracts V
 * h. */
#ifndef RAP_KRYLOV_GRAM_SCHMIDT_H
#define RAP_KRYLOV_GRAM_SCHMIDT_H

#include "krylov/solver.h"

/* A list of vectors: `first`, and then those of `rest`, forward or backward as `step` says. */
typedef struct rap_vec_run {
    rap_vec first;
    const rap_vec *rest;
    int64_t step;
} rap_vec_run;

static inline rap_vec rap_vec_in_run(rap_vec_run run, int64_t k)
{
    return k == 0 ? run.first : run.rest[(k - 1) * run.step];
}

/* Of the workspace's `sums`, for vectors of its shape. */
size_t rap_gram_schmidt_bytes(const rap_solver *solver);

/* Collective: makes w orthogonal to v_0, ..., v_k, and returns its norm. `h` gets k + 1 numbers.
 * `lower` has L row by row, and gets its row k. */
double rap_orthogonalise(const rap_solver *solver, rap_vec_run v, int64_t k, rap_vec w,
                         double complex *lower, double complex *h);

/* x += the first `count` vectors, each times its factor. */
void rap_add_run(const rap_solver *solver, rap_vec_run v, int64_t count,
                 const double complex *factors, rap_vec x);

#endif

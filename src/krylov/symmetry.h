/* How far an operator is from Hermitian, from two products with hashed vectors. */
#ifndef RAP_KRYLOV_SYMMETRY_H
#define RAP_KRYLOV_SYMMETRY_H

#include "krylov/callback.h"
#include "parallel/dist_matrix.h"

typedef struct rap_symmetry_test {
    rap_context *ctx;
    const rap_dist_matrix *a;
    rap_callback *callback; /* if not NULL, this applies A */
    bool is_rounded;        /* as in rap_fused_spmv */
    const void *scales;     /* the inverse of a diagonal of A, so that every row counts alike */
    rap_vec x, y, image;    /* to be overwritten; the first two have room for A's ghosts */
} rap_symmetry_test;

/* Collective: |y^H A x - conj(x^H A y)| / sqrt(rows), for x and y of noise. It estimates
 * the fraction by which entries differ from their mirror images, since differences of random sign
 * add up as the root of their number. */
double rap_sample_asymmetry(const rap_symmetry_test *test);

/* Collective: whether that is no more than rounding error. */
bool rap_passes_as_hermitian(const rap_symmetry_test *test);

#endif

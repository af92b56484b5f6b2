/* Plain serial algebra that shares nothing with the library. */
#ifndef RAP_TEST_REFERENCE_H
#define RAP_TEST_REFERENCE_H

#include "support/host_matrix.h"

/* C = alpha * A * B + beta * D, with NULL for an absent term. */
typedef struct reference_terms {
    rap_value_type type; /* every operation rounds to this */
    const number *alpha;
    host_matrix a;
    host_matrix b;
    const number *beta;
    host_matrix d; /* gives C's shape, also when its term is absent */
} reference_terms;

/* Sums in the order that csrgemm.h promises. */
host_matrix reference_csrgemm(reference_terms terms);
host_matrix reference_product(rap_value_type type, host_matrix a, host_matrix b);
host_matrix reference_galerkin(rap_value_type type, host_matrix r, host_matrix a, host_matrix p);
int64_t count_products(host_matrix a, host_matrix b);

/* Duplicates stay apart and in order. */
host_matrix reference_op(host_matrix a, rap_op op);

number *reference_spmv(host_matrix a, const number *x);
number reference_dot(const number *x, const number *y, int64_t length);
/* |b - A x| / |b|, with its rows summed in extended precision. */
double reference_residual(host_matrix a, const number *x, const number *b);

/* For a dense Hermitian n x n matrix, which the elimination overwrites. */
bool is_positive_definite(number *m, int n);

#endif

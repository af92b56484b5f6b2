/* The LU factors of a sparse matrix on the host, by KLU. It calls no BLAS and starts no threads, so
 * its bits do not depend on their count. It takes its memory from malloc. */
#ifndef RAP_AMG_COARSE_SPARSE_LU_H
#define RAP_AMG_COARSE_SPARSE_LU_H

#include "core/memory.h"

#include <complex.h>

/* A square CSR matrix without duplicates. A complex value is a pair of doubles. */
typedef struct rap_host_csr {
    int rows;
    int parts; /* doubles in a value: 1 or 2 */
    int *offsets, *columns;
    double *values;
} rap_host_csr;

/* Value k of the matrix, or of vectors of its type. */
static inline double complex rap_host_value(rap_host_csr a, const double *values, int64_t k)
{
    return a.parts == 1 ? values[k] : values[2 * k] + values[2 * k + 1] * (double complex)I;
}

typedef struct rap_lu_cost {
    double entries, flops;
} rap_lu_cost;

typedef struct rap_sparse_lu rap_sparse_lu;

/* Orders the rows of `a`, which it borrows and which has some, and estimates what the factors cost.
 * Release *lu before the arena, also after a failure. */
rap_status rap_analyse_lu(rap_arena *arena, rap_host_csr a, rap_sparse_lu **lu, rap_lu_cost *cost);
void rap_release_lu(rap_sparse_lu *lu); /* accepts NULL */

/* Takes the matrix's current values, whose rows have sizes of about 1. It keeps the last pivots and
 * allocates nothing, unless they have become unstable. *inverse_norm gets an estimate from below,
 * or infinity if there are no factors to solve with. */
rap_status rap_factorise_lu(rap_sparse_lu *lu, double *inverse_norm);

/* Overwrites `count` vectors, one after the other. The transpose is not conjugated. */
void rap_solve_lu(rap_sparse_lu *lu, bool is_transposed, int count, double *x);

/* Of KLU's own memory. Accepts NULL. */
int64_t rap_lu_bytes(const rap_sparse_lu *lu);

#endif

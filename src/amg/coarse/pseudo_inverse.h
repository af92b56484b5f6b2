/* The Moore-Penrose inverse of a small dense matrix, on the host. */
#ifndef RAP_AMG_COARSE_PSEUDO_INVERSE_H
#define RAP_AMG_COARSE_PSEUDO_INVERSE_H

#include <stdint.h>

/* Square arrays are stored by columns, and a complex value is a pair of doubles. */
typedef struct rap_inversion {
    int64_t rows;
    int64_t parts;   /* doubles in a value: 1 or 2 */
    double *matrix;  /* the input, which is overwritten */
    double *inverse; /* the output */
    double *work;    /* rap_inversion_work values */
    /* So many directions are kept in any case; those within the noise count as that large. */
    int64_t least_rank;
} rap_inversion;

enum { RAP_SVD_VECTORS = 7 };

static inline int64_t rap_inversion_work(int64_t rows)
{
    return rows * (rows + RAP_SVD_VECTORS);
}

/* `noise` is the rounding error in an entry: directions in which the matrix is no larger than that
 * count as null. Projections off the null spaces are right to about 1e-12 * rows.
 *
 * Returns the number of directions above the noise, or -1 with an inverse full of NaN if an entry
 * is not finite or LAPACK fails. LAPACK can fail where the pattern alone is singular, as with an
 * empty row whose column is not. */
int64_t rap_pseudo_invert(rap_inversion job, double noise);

#endif

/* The Moore-Penrose inverse of a small dense matrix, on the host. */
#ifndef RAP_AMG_PSEUDO_INVERSE_H
#define RAP_AMG_PSEUDO_INVERSE_H

#include <stdint.h>

/* Square arrays are stored by columns, and a complex value is a pair of doubles. */
typedef struct rap_inversion {
    int64_t rows;
    int64_t parts;   /* doubles in a value: 1 or 2 */
    double *matrix;  /* the input, which is overwritten */
    double *inverse; /* the output */
    double *work;    /* RAP_INVERSION_WORK * rows values */
    int64_t *pivots; /* workspace of `rows` integers */
} rap_inversion;

enum { RAP_INVERSION_WORK = 2 };

/* `noise` is the rounding error in an entry: directions in which the matrix is no larger than that
 * count as null. Returns the rank. */
int64_t rap_pseudo_invert(rap_inversion job, double noise);

#endif

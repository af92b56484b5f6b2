/* The dense coarsest matrix as a graph: links between rows, and rows whose sums tie them to the
 * ground. See row_sums.h. */
#ifndef RAP_AMG_COARSE_LAPLACIAN_H
#define RAP_AMG_COARSE_LAPLACIAN_H

#include "amg/coarse/pseudo_inverse.h"

#include <complex.h>

typedef struct rap_laplacian_row {
    double complex sum, mode; /* A * mode = sum */
    int64_t part;             /* work space */
} rap_laplacian_row;

void rap_set_dense_entry(rap_inversion dense, int64_t i, int64_t j, double complex value);

/* Restores the diagonal in double precision, wherever rounding can have moved it: by about `noise`
 * times a row's size. `sizes` then become those of which `restored_noise` is the rows' rounding
 * error. Rows of size 0 are left out.
 *
 * Returns the most null modes that the matrix can have. */
int64_t rap_restore_laplacian(rap_inversion dense, rap_laplacian_row *rows, double noise,
                              double restored_noise, double *sizes);

#endif

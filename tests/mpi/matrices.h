/* Matrices and variations on them that matter across ranks. */
#ifndef RAP_TEST_MPI_MATRICES_H
#define RAP_TEST_MPI_MATRICES_H

#include "support/host_matrix.h"

/* Symmetric positive definite, with enough rows for three levels. */
host_matrix rough_grid(void);
host_matrix shuffled_mesh(void); /* in a random order, so that every rank neighbours every other */

/* Every third row gains a strong entry in a far column, which has no mirror image. */
host_matrix with_one_way_links(host_matrix a);

/* D A D on the same pattern, for a diagonal D near 1 that depends on `step`. */
host_matrix drifted(host_matrix a, int step);

#endif

/* Variations on a square matrix that matter across ranks. */
#ifndef RAP_TEST_MPI_MATRICES_H
#define RAP_TEST_MPI_MATRICES_H

#include "support/host_matrix.h"

/* Rows and columns in one random order, with sorted rows. */
host_matrix shuffled(host_matrix a);

/* Every third row gains a strong entry in a far column, which has no mirror image. */
host_matrix with_one_way_links(host_matrix a);

/* D A D on the same pattern, for a diagonal D near 1 that depends on `step`. */
host_matrix drifted(host_matrix a, int step);

#endif

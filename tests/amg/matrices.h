/* Matrices for the multigrid tests. Each has about `rows` rows. */
#ifndef RAP_TEST_AMG_MATRICES_H
#define RAP_TEST_AMG_MATRICES_H

#include "support/hierarchy.h"
#include "support/problems.h"

/* Enough rows for three levels, once coarse_rows is this. */
int usual_rows(void);
enum { FEW_COARSE_ROWS = 8 };

/* Symmetric positive definite. */
host_matrix grid(int rows);
host_matrix chain(int rows);
host_matrix disconnected_triples(int rows);
host_matrix star(int rows);

/* Variations on grid. */
host_matrix shifted_grid(int rows, number shift); /* added to the diagonal */
host_matrix convection_grid(int rows);
host_matrix anisotropic_grid(int rows); /* five times stronger along one direction */
host_matrix hermitian_grid(int rows);
host_matrix neumann_grid(int rows);
host_matrix dirichlet_grid(int rows); /* some rows are the identity's, with explicit zeros */

host_matrix without_zeros(host_matrix a);
host_matrix with_rows_reversed(host_matrix a);
/* Each run of so many unknowns is renumbered at random. */
host_matrix shuffled(host_matrix a, int64_t run);
/* The same matrix, with rows reversed, each entry split in two, and explicit zeros. */
host_matrix disordered(host_matrix a);
/* A copy of the values, with one changed. */
host_matrix with_entry(host_matrix a, int64_t row, int64_t col, number value);

/* Elasticity on cells^3 cubes, with its rigid-body modes. */
hierarchy elasticity_hierarchy(rap_context *ctx, test_type type, int cells,
                               rap_amg_options options);

#endif

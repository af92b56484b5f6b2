/* Kinds of input that trouble multigrid solvers. Grids have `side` points in each direction. */
#ifndef RAP_TEST_AMG_HARD_MATRICES_H
#define RAP_TEST_AMG_HARD_MATRICES_H

#include "amg/matrices.h"

/* A copy with its own values, in which `change` has had each entry. */
typedef number entry_change(int64_t row, int64_t col, number value, const void *user);
host_matrix changed(host_matrix a, entry_change *change, const void *user);

/* The rim of a square grid, and the disc of `radius` sides around its centre. */
typedef struct region {
    int side;
    bool has_rim;
    double radius;
} region;

bool is_in_region(region where, int64_t point);

/* Variations on a square grid's matrix, which keep its pattern. */
host_matrix with_penalty(host_matrix a, region where, double penalty);
host_matrix with_stiff_inclusion(host_matrix a, region where, double contrast);
host_matrix with_identity_rows(host_matrix a, region where, bool clears_columns);
/* No flow, plus `shift` on the diagonal, around a region whose rows and columns are zero. */
host_matrix with_inactive_cells(region where, double shift);

/* Graph Laplacians plus a small diagonal. */
host_matrix grid_with_linked_hubs(int side, int hubs);
host_matrix grid_with_wells(int side); /* each point is weakly tied to one, among 200 others */
host_matrix power_law_graph(int points);
host_matrix random_graph(int points);

/* Singular: `count` grids with no flow through their walls. */
host_matrix floating_grids(int side, int count);

/* Multilinear elements for -div grad u + wind . grad u, with u fixed around the box. */
typedef struct box {
    int side, dimensions;
    double sizes[3]; /* of an element */
    double wind[3];
    double jet_width; /* if not 0, the wind blows only in a band of this fraction of the side */
} box;

host_matrix multilinear(box shape);

/* Transport along a line, with a thousandth of it in diffusion. */
host_matrix upwind_chain(int rows);

#endif

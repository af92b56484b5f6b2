/* The Laplacian and elasticity by finite elements on a square or cube. The nodes at x = 0 are
 * fixed, by rows and columns of the identity that keep their pattern. */
#ifndef RAP_TEST_AMG_ELEMENT_MATRICES_H
#define RAP_TEST_AMG_ELEMENT_MATRICES_H

#include "amg/supports.h"
#include "support/hierarchy.h"

/* Quadratic elements make a large level from so many cells a side on. */
enum { LARGE_Q2_CELLS = 33, LARGE_SOLID_SQUARE = 16, LARGE_SOLID_CUBE = 3 };

/* The defaults, but on a GPU with the SELL copies that only larger matrices get there. */
rap_amg_options options_for_elements(void);

/* Tensor-product elements. Nodes are numbered along x first. */
typedef struct element_box {
    int dimensions;       /* 2 or 3 */
    int order;            /* 1 or 2 */
    int cells;            /* a side */
    int flat_layers;      /* so many at y = 0, each a tenth as high as the next */
    bool is_hierarchical; /* the basis of order 2 is hats and bubbles, and not nodal */
} element_box;

host_matrix box_elements(element_box shape);

/* Elasticity on nodal elements of order 2, with rollers at y = 0. */
typedef struct solid_box {
    element_box box;
    double poisson;
    bool eliminates; /* the fixed unknowns */
} solid_box;

supported box_solid(solid_box shape);

/* Linear tetrahedra, six to a cube, whose nodes are moved at random. */
host_matrix skewed_tetrahedra(int cells);

#endif

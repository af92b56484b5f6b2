/* Edge elements. */
#ifndef RAP_TEST_COUPLED_EDGES_H
#define RAP_TEST_COUPLED_EDGES_H

#include "coupled/problem.h"

/* A grid of squares or cubes with `side` vertices along each axis, and an edge from each vertex to
 * the next. The field is zero on the upper sides of the box, whose vertices are left out. */
typedef struct edge_grid {
    int dimensions, side;
    /* The mass term in the middle of the box and around it, in units of the box. */
    number conductor, air;
} edge_grid;

/* curl(nu curl) plus the mass term, with a rough nu whose entries round. */
coupled_problem eddy_currents(edge_grid shape);

/* With the interpolations that its vertices stand for, in their place. */
coupled_problem with_interpolations(coupled_problem problem);

#endif

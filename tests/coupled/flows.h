/* Saddle points. */
#ifndef RAP_TEST_COUPLED_FLOWS_H
#define RAP_TEST_COUPLED_FLOWS_H

#include "coupled/problem.h"

/* Flow through a channel of side x side cells, in units of a cell and of the viscosity. Each cell
 * has the velocities on its right and upper faces, and then its pressure. Faces in a wall have
 * identity rows. */
typedef struct flow {
    double mass, wind;
    double diffusion; /* of the pressure, as stabilisation and Biot's equations have it */
    double time;      /* moves the viscosity */
    int side;
    bool is_closed;  /* the constant pressure is then free */
    bool fixes_mean; /* by a multiplier in a last row */
} flow;

enum { CELL_UNKNOWNS = 3, PRESSURE = 2 };

coupled_problem staggered_flow(flow shape);

/* The pressure's mass matrix over the viscosity. */
host_matrix pressure_mass(flow shape);

/* Gives such a flow its block size, and a constant mode for each velocity: with all of A's rows, or
 * with only the first field's. */
coupled_problem with_translations(coupled_problem problem, bool has_all_rows);

/* `k` with a multiplier for each of `ties` pairs of unknowns, which it makes equal. */
coupled_problem with_ties(host_matrix k, int ties);

/* The same matrix with one whole component after another, in place of nodes of this size. */
host_matrix by_component(host_matrix k, int size);

/* A matrix with nodes of three rows, without the last row of each node whose number is a multiple
 * of `spacing`. If `kinds` is not NULL, it gets the component of each row that is left. */
host_matrix with_rollers(host_matrix k, int spacing, int32_t *kinds);

#endif

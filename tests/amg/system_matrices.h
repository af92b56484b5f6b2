/* Systems of equations for the multigrid tests. */
#ifndef RAP_TEST_AMG_SYSTEM_MATRICES_H
#define RAP_TEST_AMG_SYSTEM_MATRICES_H

#include "amg/matrices.h"

/* Trilinear elasticity on side x side x 3 cells of a unit square, clamped along one edge. */
typedef struct plate {
    host_matrix a;
    int64_t nodes;
    number *coordinates; /* column-major */
} plate;

plate thin_plate(int side, double thickness);

/* The modes of the nodes from `first` on. */
const rap_dense *plate_modes(rap_context *ctx, plate shape, int64_t first, int64_t count);

/* `size` unknowns on each point of a scalar problem, mixed by a dense definite matrix. */
host_matrix mixed_system(host_matrix scalar, int size);

/* Two unknowns on each point of a grid. The second drives the first, but is hardly driven by it. */
host_matrix driven_system(int rows);

/* The same equations with the unknowns one after the other, and each row's kind. */
host_matrix by_kind(host_matrix interleaved, int size, const int32_t **kinds);

/* Cahn-Hilliard's Newton matrix on a grid, for the concentration and the chemical potential. */
host_matrix phase_field(int points, double step);

/* Beams along the axes, on height x side x side nodes with six unknowns, clamped at the foot. */
typedef plate lattice;
lattice beam_lattice(int height, int side);
const rap_dense *lattice_modes(rap_context *ctx, lattice shape, int64_t first, int64_t count);

#endif

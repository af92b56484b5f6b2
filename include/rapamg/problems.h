/* Generated problems. A spec is NAME:SIZE[,KEY=VALUE]..., such as "poisson7:100" or
 * "diffusion3d:64x64x32,time=0.25". SIZE is one number for all directions, or one for each.
 *
 *   name         SIZE counts     keys, with their defaults        matrix
 *   poisson5     2D grid points                                   Laplacian, 5 points
 *   poisson7     3D grid points                                   Laplacian, 7 points
 *   poisson27    3D grid points                                   Laplacian, 27 points
 *   diffusion2d  2D grid points  time=0 contrast=1000 seed=1      a rough coefficient that moves
 *   diffusion3d  3D grid points  features=8 (both have all four)  with time, on a fixed pattern
 *   elasticity   3D cells        poisson=0.3                      hexahedra, clamped on one face
 *   mesh         3D nodes        seed=1                           Laplacian, irregular row lengths
 *   edges        3D vertices     time=0 contrast=1000             curl-curl with a conductivity
 *   gradient     3D vertices                                      from those vertices to the edges
 *   stokes       3D cells        time=0 contrast=1000             staggered flow, 4 rows a cell
 *   reservoir    3D cells        time=0 contrast=1000 seed=1      water and oil, 2 rows a cell
 *   upwind       2D grid points  time=0 diffusion=1e-4 swirl=1    transport in a wind that turns
 *   supg         2D grid points  (both have all three)            with time: upwind, or elements
 *   random       rows x columns  density=0.01 seed=1              uniform pattern and values
 *   powerlaw     vertices        degree=8 exponent=2.5 seed=1     a graph's weighted adjacency
 *
 * Those before gradient are symmetric positive definite. docs/formats.md gives the formulas. */
#ifndef RAPAMG_PROBLEMS_H
#define RAPAMG_PROBLEMS_H

#include <rapamg/dense.h>
#include <rapamg/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rap_problem_options {
    size_t struct_size;
    rap_value_type value_type; /* imaginary parts are zero, except in random and powerlaw */
    rap_index_type index_type;
    /* Across ranks, groups of this many rows stay on one rank. A multiple of the problem's block
     * size, which is the default. */
    int64_t group_rows;
} rap_problem_options;

typedef struct rap_problem_report {
    size_t struct_size;
    int64_t rows;
    int64_t cols;
    int32_t block_size; /* consecutive unknowns of a node: 3 for elasticity, else 1 */
    int32_t dimensions; /* of a node's coordinates; 0 if there are none */
} rap_problem_report;

/* Nonzero if `text` starts with a problem's name and a colon. The rest is not checked. */
RAP_API int rap_is_problem(const char *text);

/* Checks the spec and describes the problem, without generating it. */
RAP_API rap_status rap_problem_get_report(rap_context *ctx, const char *spec,
                                          rap_problem_report *report);

/* Makes the matrix in the back end's memory, with sorted rows and no duplicates. A bad spec is
 * RAP_ERROR_INVALID_ARGUMENT. A problem too large for the index type (RAP_ERROR_OVERFLOW) or for
 * the host's physical memory (RAP_ERROR_OUT_OF_MEMORY) is refused before its entries are made. */
RAP_API rap_status rap_problem_generate(rap_context *ctx, const char *spec,
                                        const rap_problem_options *options, rap_matrix **matrix);

/* Makes the coordinates, a row for each node, as rap_rigid_body_modes takes them. They are real, in
 * the precision of the value type. */
RAP_API rap_status rap_problem_coordinates(rap_context *ctx, const char *spec,
                                           const rap_problem_options *options,
                                           rap_dense **coordinates);

/* Collective forms of the two above, in which each rank makes only its own rows and nodes, with the
 * bits that they have in the whole problem. The groups of rows are split evenly: the first ranks
 * take one more if some are left over, and the last takes the rows that fill no group. Columns are
 * split likewise. The matrix is distributed, as <rapamg/ranks.h> says, and only a rank's part must
 * fit the index type. On one rank these are the calls above. */
RAP_API rap_status rap_problem_generate_rows(rap_context *ctx, const char *spec,
                                             const rap_problem_options *options,
                                             rap_matrix **matrix);
RAP_API rap_status rap_problem_coordinates_of_rows(rap_context *ctx, const char *spec,
                                                   const rap_problem_options *options,
                                                   rap_dense **coordinates);

#ifdef __cplusplus
}
#endif
#endif

/* Problems with extreme contrasts or mixed scales, and their known solutions. */
#ifndef RAP_TEST_AMG_CONTRAST_MATRICES_H
#define RAP_TEST_AMG_CONTRAST_MATRICES_H

#include "amg/matrices.h"

typedef struct solved_problem {
    host_matrix a;
    const number *b, *x;
} solved_problem;

/* Flow through five layers of cells, from a pressure of 1 to one of 0. The second and the fourth
 * conduct `contrast` times less, and lie `shift` cells further on. */
typedef struct layers {
    int length, width;
    double contrast;
    int shift;
    bool is_thin; /* those two are only the faces where they begin */
} layers;

solved_problem layered_flow(layers shape);

/* The same layers as a plane truss with two unknowns a node, and its rigid-body modes. */
solved_problem layered_truss(layers shape);
const rap_dense *truss_modes(rap_context *ctx, layers shape, int64_t first_row, int64_t rows);

typedef enum scale_pattern {
    UNSCALED,
    RANDOM_SCALES, /* from 1 to 100 */
    TWO_UNITS,     /* 1e4 in the first half */
    TWO_ROOTS,     /* 100 there */
    OVER_DIAGONAL,
    OVER_ROOT_OF_DIAGONAL
} scale_pattern;

solved_problem with_scales(solved_problem p, scale_pattern of_rows, scale_pattern of_columns);

/* In a grid with `side` points a row, some points are the mean of their two neighbours. Their rows
 * say so, times `scale`, and their equations have gone to those neighbours. */
host_matrix with_hanging_points(host_matrix a, int side, double scale);

/* With the b of a smooth x. */
solved_problem manufactured(host_matrix a);

#endif

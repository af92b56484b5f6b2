/* Isotropic linear elasticity with Young's modulus 1, on trilinear unit cubes. The nodes of the
 * face x = 0 are clamped and left out. With G(i, j) the integral of d_i(phi_a) * d_j(phi_b), the
 * entry of node a's component i and node b's component j is
 *
 *     lambda * G(i, j) + mu * G(j, i) + mu * trace(G) * [i = j].
 *
 * On a box each G(i, j) is a product of three integrals over lines, so no element is assembled. */
#include "io/problems/problem.h"

enum { COMPONENTS = 3 };

/* The integrals of two nodes' hat functions along a line, by whether each is differentiated. */
typedef struct line_integrals {
    double of[2][2];
} line_integrals;

static void count_nodes(const rap_problem *problem, int64_t nodes[3])
{
    for (int d = 0; d < 3; d++)
        nodes[d] = problem->size[d] + (d > 0);
}

static rap_extent measure(const rap_problem *problem)
{
    int64_t nodes[3];
    count_nodes(problem, nodes);
    const double rows = (double)COMPONENTS * rap_grid_points(nodes);
    return (rap_extent){rows, rows, COMPONENTS * COMPONENTS * rap_touching_pairs(nodes)};
}

static void locate(const rap_problem *problem, int64_t node, double position[3])
{
    int64_t nodes[3];
    int64_t point[3];
    count_nodes(problem, nodes);
    rap_grid_point(nodes, node, point);
    for (int d = 0; d < 3; d++)
        position[d] = (double)(point[d] + (d == 0));
}

/* For the nodes at a and b along direction d. */
static line_integrals integrate(const int64_t nodes[3], int d, int64_t a, int64_t b)
{
    const double direction = (double)(b - a);
    if (a != b)
        return (line_integrals){{{1.0 / 6, direction / 2}, {-direction / 2, -1}}};
    const double cells_before = a > 0 || d == 0;
    const double cells_after = a + 1 < nodes[d];
    const double cells = cells_before + cells_after;
    const double mixed = (cells_before - cells_after) / 2;
    return (line_integrals){{{cells / 3, mixed}, {mixed, cells}}};
}

static double gradient_product(const line_integrals lines[3], int i, int j)
{
    return lines[0].of[i == 0][j == 0] * lines[1].of[i == 1][j == 1] * lines[2].of[i == 2][j == 2];
}

static void put_block_row(const line_integrals lines[3], double poisson, int i, int64_t node,
                          rap_row_cursor *cursor)
{
    const double mu = 1 / (2 * (1 + poisson));
    const double lambda = poisson / ((1 + poisson) * (1 - 2 * poisson));
    double trace = 0;
    for (int j = 0; j < COMPONENTS; j++)
        trace += gradient_product(lines, j, j);
    for (int j = 0; j < COMPONENTS; j++)
        rap_put(cursor, COMPONENTS * node + j,
                lambda * gradient_product(lines, i, j) + mu * gradient_product(lines, j, i) +
                    (i == j ? mu * trace : 0));
}

static void make_row(const rap_problem *problem, int64_t row, rap_row_cursor *cursor)
{
    int64_t nodes[3];
    int64_t point[3];
    count_nodes(problem, nodes);
    rap_grid_point(nodes, row / COMPONENTS, point);
    const rap_window near = rap_window_around(nodes, point, 1);
    for (int64_t z = near.first[2]; z <= near.last[2]; z++)
        for (int64_t y = near.first[1]; y <= near.last[1]; y++)
            for (int64_t x = near.first[0]; x <= near.last[0]; x++) {
                const line_integrals lines[3] = {integrate(nodes, 0, point[0], x),
                                                 integrate(nodes, 1, point[1], y),
                                                 integrate(nodes, 2, point[2], z)};
                put_block_row(lines, problem->keys[RAP_KEY_POISSON], (int)(row % COMPONENTS),
                              rap_grid_number(nodes, x, y, z), cursor);
            }
}

const rap_generator rap_elasticity = {.name = "elasticity",
                                      .directions = 3,
                                      .dimensions = 3,
                                      .block_size = COMPONENTS,
                                      .keys = 1U << RAP_KEY_POISSON,
                                      .measure = measure,
                                      .make_row = make_row,
                                      .locate = locate};

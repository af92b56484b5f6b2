/* -div(k grad u) on a box of points one unit apart, with u = 0 just outside it. */
#include "io/problems/problem.h"

#include <math.h>

/* The way that the coefficient moves in a unit of time, in lengths of the box's longest side. */
static const double VELOCITY[3] = {0.8, 0.48, 0.36};

/* The coefficient is a coarse noise plus a weaker, finer one. Their sum is stretched about its mean
 * and cut off, so that much of the box has the least or the greatest value. */
static const double FINE_FREQUENCY = 3, FINE_FRACTION = 0.3, STRETCH = 3;

rap_extent rap_measure_star(const rap_problem *problem)
{
    const double points = rap_grid_points(problem->size);
    double entries = points;
    for (int d = 0; d < 3; d++)
        entries += 2 * (points - points / (double)problem->size[d]);
    return (rap_extent){points, points, entries};
}

rap_extent rap_measure_box(const rap_problem *problem)
{
    const double points = rap_grid_points(problem->size);
    return (rap_extent){points, points, rap_touching_pairs(problem->size)};
}

static void locate(const rap_problem *problem, int64_t node, double position[3])
{
    int64_t point[3];
    rap_grid_point(problem->size, node, point);
    for (int d = 0; d < 3; d++)
        position[d] = (double)point[d];
}

/* Random values on the integer lattice, interpolated linearly. */
static double noise(rap_stream stream, const double position[3], int dimensions)
{
    if (dimensions == 0)
        return rap_next_uniform(&stream);
    const double cell = floor(position[dimensions - 1]);
    const double fraction = position[dimensions - 1] - cell;
    const double low = noise(rap_substream(stream, (int64_t)cell), position, dimensions - 1);
    const double high = noise(rap_substream(stream, (int64_t)cell + 1), position, dimensions - 1);
    return low + fraction * (high - low);
}

static void make_coefficient(const rap_problem *problem, int64_t node)
{
    const int64_t *size = problem->size;
    const int dimensions = problem->generator->dimensions;
    const double longest = fmax((double)size[0], fmax((double)size[1], (double)size[2]));
    double coarse[3];
    double fine[3];
    locate(problem, node, coarse);
    for (int d = 0; d < 3; d++) {
        const double moved = coarse[d] / longest - VELOCITY[d] * problem->keys[RAP_KEY_TIME];
        coarse[d] = moved * problem->keys[RAP_KEY_FEATURES];
        fine[d] = coarse[d] * FINE_FREQUENCY;
    }
    const double sum = (1 - FINE_FRACTION) * noise(rap_stream_of(problem, 0), coarse, dimensions) +
                       FINE_FRACTION * noise(rap_stream_of(problem, 1), fine, dimensions);
    const double level = fmin(fmax(0.5 + STRETCH * (sum - 0.5), 0), 1);
    ((double *)problem->nodes)[rap_node_slot(problem, node)] =
        pow(problem->keys[RAP_KEY_CONTRAST], level);
}

/* The harmonic mean of k at two points. */
static double conductance(const rap_problem *problem, int64_t a, int64_t b)
{
    if (!problem->generator->make_node)
        return 1;
    const double *k = problem->nodes;
    const double at_a = k[rap_node_slot(problem, a)];
    const double at_b = k[rap_node_slot(problem, b)];
    return 2 * at_a * at_b / (at_a + at_b);
}

/* Puts the link to a neighbour, if it is inside the box, and returns the link's conductance. */
static inline double put_link(const rap_problem *problem, int64_t row, int64_t stride, bool inside,
                              rap_row_cursor *cursor)
{
    const double weight = conductance(problem, row, inside ? row + stride : row);
    if (inside)
        rap_put(cursor, row + stride, -weight);
    return weight;
}

static void make_star_row(const rap_problem *problem, int64_t row, rap_row_cursor *cursor)
{
    const int64_t *size = problem->size;
    const int64_t strides[3] = {1, size[0], size[0] * size[1]};
    const int dimensions = problem->generator->dimensions == 2 ? 2 : 3;
    int64_t point[3];
    rap_grid_point(size, row, point);
    double sum = 0;
    for (int d = dimensions - 1; d >= 0; d--)
        sum += put_link(problem, row, -strides[d], point[d] > 0, cursor);
    rap_row_cursor diagonal = *cursor;
    cursor->next++;
    for (int d = 0; d < dimensions; d++)
        sum += put_link(problem, row, strides[d], point[d] + 1 < size[d], cursor);
    rap_put(&diagonal, row, sum);
}

static void make_box_row(const rap_problem *problem, int64_t row, rap_row_cursor *cursor)
{
    enum { NEIGHBOURS = 26 };
    int64_t point[3];
    rap_grid_point(problem->size, row, point);
    const rap_window near = rap_window_around(problem->size, point, 1);
    for (int64_t z = near.first[2]; z <= near.last[2]; z++)
        for (int64_t y = near.first[1]; y <= near.last[1]; y++)
            for (int64_t x = near.first[0]; x <= near.last[0]; x++) {
                const int64_t column = rap_grid_number(problem->size, x, y, z);
                rap_put(cursor, column, column == row ? NEIGHBOURS : -1);
            }
}

#define GRID(count) .directions = (count), .dimensions = (count), .block_size = 1, .locate = locate
#define STAR .measure = rap_measure_star, .make_row = make_star_row
#define COEFFICIENT                                                                                \
    .keys =                                                                                        \
        1U << RAP_KEY_TIME | 1U << RAP_KEY_CONTRAST | 1U << RAP_KEY_FEATURES | 1U << RAP_KEY_SEED, \
    .make_node = make_coefficient, .node_bytes = sizeof(double), .node_reach = 1

const rap_generator rap_poisson5 = {.name = "poisson5", GRID(2), STAR};
const rap_generator rap_poisson7 = {.name = "poisson7", GRID(3), STAR};
const rap_generator rap_diffusion2d = {.name = "diffusion2d", GRID(2), STAR, COEFFICIENT};
const rap_generator rap_diffusion3d = {.name = "diffusion3d", GRID(3), STAR, COEFFICIENT};
const rap_generator rap_poisson27 = {
    .name = "poisson27", GRID(3), .measure = rap_measure_box, .make_row = make_box_row};

/* A graph Laplacian with rows as uneven as an unstructured mesh's. Each point of a box is moved at
 * random and given a ball of random radius. Two nodes are linked, with weight 1 / distance^2, if
 * their balls meet or they were next to each other in the box. Each link that would leave the box
 * adds 1 to the diagonal, which makes the matrix definite. */
#include "io/problems/problem.h"

#include <math.h>
#include <stdlib.h>

/* Balls are only looked for this many points away. */
enum { REACH = 2 };

static const double MAX_SHIFT = 0.35;

/* A radius is LEAST_RADIUS + RADIUS_RANGE * u^RADIUS_POWER for a uniform u: most are small. */
static const double LEAST_RADIUS = 0.6, RADIUS_RANGE = 1.2, RADIUS_POWER = 8;

/* Along one direction, the mean row length is a little over this many points. */
static const double MEAN_SPAN = 2.56;

typedef struct ball {
    double centre[3], radius;
} ball;

static rap_extent measure(const rap_problem *problem)
{
    double entries = 1;
    for (int d = 0; d < 3; d++)
        entries *= MEAN_SPAN * (double)(problem->size[d] - 1) + 1;
    const double nodes = rap_grid_points(problem->size);
    return (rap_extent){nodes, nodes, entries};
}

static ball ball_of(const rap_problem *problem, int64_t node)
{
    rap_stream stream = rap_stream_of(problem, node);
    int64_t point[3];
    rap_grid_point(problem->size, node, point);
    ball made = {.radius =
                     LEAST_RADIUS + RADIUS_RANGE * pow(rap_next_uniform(&stream), RADIUS_POWER)};
    for (int d = 0; d < 3; d++)
        made.centre[d] = (double)point[d] + MAX_SHIFT * (2 * rap_next_uniform(&stream) - 1);
    return made;
}

static void make_node(const rap_problem *problem, int64_t node)
{
    ((ball *)problem->nodes)[rap_node_slot(problem, node)] = ball_of(problem, node);
}

static void locate(const rap_problem *problem, int64_t node, double position[3])
{
    const ball located = ball_of(problem, node);
    for (int d = 0; d < 3; d++)
        position[d] = located.centre[d];
}

/* Puts the link to another node, if there is one, and returns its weight. */
static double put_link(const rap_problem *problem, int64_t row, int64_t column, bool adjacent,
                       rap_row_cursor *cursor)
{
    const ball *own = (const ball *)problem->nodes + rap_node_slot(problem, row);
    const ball *other = own + (column - row);
    double squared = 0;
    for (int d = 0; d < 3; d++) {
        const double apart = own->centre[d] - other->centre[d];
        squared += apart * apart;
    }
    const double radii = own->radius + other->radius;
    if (!adjacent && squared >= radii * radii)
        return 0;
    rap_put(cursor, column, -1 / squared);
    return 1 / squared;
}

static int links_leaving(const int64_t size[3], const int64_t point[3])
{
    int links = 0;
    for (int d = 0; d < 3; d++)
        links += (point[d] == 0) + (point[d] == size[d] - 1);
    return links;
}

static void make_row(const rap_problem *problem, int64_t row, rap_row_cursor *cursor)
{
    int64_t point[3];
    rap_grid_point(problem->size, row, point);
    const rap_window near = rap_window_around(problem->size, point, REACH);
    rap_row_cursor diagonal = *cursor;
    double sum = links_leaving(problem->size, point);
    for (int64_t z = near.first[2]; z <= near.last[2]; z++)
        for (int64_t y = near.first[1]; y <= near.last[1]; y++)
            for (int64_t x = near.first[0]; x <= near.last[0]; x++) {
                const int64_t column = rap_grid_number(problem->size, x, y, z);
                const int64_t distance =
                    llabs(x - point[0]) + llabs(y - point[1]) + llabs(z - point[2]);
                if (distance == 0)
                    diagonal.next = cursor->next++;
                else
                    sum += put_link(problem, row, column, distance == 1, cursor);
            }
    rap_put(&diagonal, row, sum);
}

const rap_generator rap_mesh = {.name = "mesh",
                                .directions = 3,
                                .dimensions = 3,
                                .block_size = 1,
                                .keys = 1U << RAP_KEY_SEED,
                                .measure = measure,
                                .make_node = make_node,
                                .node_bytes = sizeof(ball),
                                .node_reach = REACH,
                                .make_row = make_row,
                                .locate = locate};

/* Systems for the coupled methods on a box of unit cells, each with several rows. An unknown beyond
 * the box is zero. */
#include "io/problems/problem.h"

#include <math.h>

enum { AXES = 3, LONGEST_ROW = 16 };

typedef struct cell {
    int64_t at[AXES];
} cell;

/* Collects a row's entries in any order. */
typedef struct sorted_row {
    const rap_problem *problem;
    int unknowns; /* of a cell, among the columns */
    int length;
    int64_t columns[LONGEST_ROW];
    double values[LONGEST_ROW];
} sorted_row;

static cell cell_of(const rap_problem *problem, int64_t number)
{
    cell c;
    rap_grid_point(problem->size, number, c.at);
    return c;
}

static cell moved(cell c, int axis, int by)
{
    c.at[axis] += by;
    return c;
}

static bool is_inside(const rap_problem *problem, cell c)
{
    for (int axis = 0; axis < AXES; axis++)
        if (c.at[axis] < 0 || c.at[axis] >= problem->size[axis])
            return false;
    return true;
}

static void add(sorted_row *row, cell c, int unknown, double value)
{
    if (!is_inside(row->problem, c))
        return;
    const int64_t column =
        rap_grid_number(row->problem->size, c.at[0], c.at[1], c.at[2]) * row->unknowns + unknown;
    int place = 0;
    while (place < row->length && row->columns[place] < column)
        place++;
    if (place < row->length && row->columns[place] == column) {
        row->values[place] += value;
        return;
    }
    for (int k = row->length++; k > place; k--) {
        row->columns[k] = row->columns[k - 1];
        row->values[k] = row->values[k - 1];
    }
    row->columns[place] = column;
    row->values[place] = value;
}

static void put_row(const sorted_row *row, rap_row_cursor *cursor)
{
    for (int k = 0; k < row->length; k++)
        rap_put(cursor, row->columns[k], row->values[k]);
}

/* A wave from -1 to 1 that crosses the box along x in a unit of time. */
static double wave_at(const rap_problem *problem, cell c)
{
    const double turn = 2 * acos(-1);
    const double x = (double)c.at[0] / (double)problem->size[0];
    const double y = (double)c.at[1] / (double)problem->size[1];
    return sin(turn * (x - problem->keys[RAP_KEY_TIME])) * cos(turn * y / 2);
}

static double coefficient_at(const rap_problem *problem, cell c)
{
    return pow(problem->keys[RAP_KEY_CONTRAST], wave_at(problem, c) / 2);
}

static rap_extent measure(const rap_problem *problem, int rows, int cols, int entries)
{
    const double cells = rap_grid_points(problem->size);
    return (rap_extent){rows * cells, cols * cells, entries * cells};
}

/* Stokes flow: the velocities on a cell's three upper faces, and its pressure. */

static void make_stokes_row(const rap_problem *problem, int64_t number, rap_row_cursor *cursor)
{
    sorted_row row = {.problem = problem, .unknowns = AXES + 1};
    const cell c = cell_of(problem, number / row.unknowns);
    const int unknown = (int)(number % row.unknowns);
    for (int k = 0; k < 2 * AXES; k++) {
        const int axis = k / 2;
        const int side = k % 2;
        if (unknown == AXES) {
            add(&row, moved(c, axis, -side), axis, 2 * side - 1);
            continue;
        }
        const double viscosity = coefficient_at(problem, moved(c, axis, side));
        add(&row, c, unknown, viscosity);
        add(&row, moved(c, axis, 2 * side - 1), unknown, -viscosity);
        if (axis == unknown)
            add(&row, moved(c, axis, side), AXES, 2 * side - 1);
    }
    put_row(&row, cursor);
}

static rap_extent measure_stokes(const rap_problem *problem)
{
    return measure(problem, AXES + 1, AXES + 1, 33);
}

/* A reservoir: a cell has a pressure and a saturation, and rows for water and for oil. The flow
 * goes up each axis, mostly along x, and leaves through the upper x face. */

static void add_flux(sorted_row *row, int phase, cell upstream, int axis, double sign)
{
    const rap_problem *problem = row->problem;
    const cell next = moved(upstream, axis, 1);
    if (!is_inside(problem, upstream) || (axis > 0 && !is_inside(problem, next)))
        return;
    const int64_t *at = upstream.at;
    rap_stream stream = rap_stream_of(problem, rap_grid_number(problem->size, at[0], at[1], at[2]));
    const double rock =
        sign * pow(problem->keys[RAP_KEY_CONTRAST], rap_next_uniform(&stream) - 0.5);
    const double water = 0.5 + 0.3 * wave_at(problem, upstream);
    const double share = phase ? 1 - water : water;
    const double fluidity = phase ? 0.2 : 1;
    const double flow = axis == 0 ? sign : sign / 10;
    add(row, upstream, 0, rock * fluidity * share * share);
    add(row, next, 0, -rock * fluidity * share * share);
    add(row, upstream, 1, flow * fluidity * (phase ? -2 : 2) * share);
}

static void make_reservoir_row(const rap_problem *problem, int64_t number, rap_row_cursor *cursor)
{
    const double compressibility = 1e-4;
    sorted_row row = {.problem = problem, .unknowns = 2};
    const cell c = cell_of(problem, number / 2);
    const int phase = (int)(number % 2);
    add(&row, c, 0, compressibility);
    add(&row, c, 1, phase ? -1 : 1);
    for (int axis = 0; axis < AXES; axis++) {
        add_flux(&row, phase, c, axis, 1);
        add_flux(&row, phase, moved(c, axis, -1), axis, -1);
    }
    put_row(&row, cursor);
}

static rap_extent measure_reservoir(const rap_problem *problem)
{
    return measure(problem, 2, 2, 22);
}

/* Edge elements: a vertex has an edge to the next along each axis. */

/* The circulation about the face at c that the axes u and v span. */
static void add_curl(sorted_row *row, cell c, int u, int v, double sign)
{
    if (!is_inside(row->problem, c))
        return;
    add(row, c, u, sign);
    add(row, moved(c, u, 1), v, sign);
    add(row, moved(c, v, 1), u, -sign);
    add(row, c, v, -sign);
}

static void make_edge_row(const rap_problem *problem, int64_t number, rap_row_cursor *cursor)
{
    sorted_row row = {.problem = problem, .unknowns = AXES};
    const cell c = cell_of(problem, number / AXES);
    const int axis = (int)(number % AXES);
    const double side = (double)problem->size[0];
    for (int other = 0; other < AXES; other++) {
        if (other == axis)
            continue;
        add_curl(&row, c, axis, other, 1);
        add_curl(&row, moved(c, other, -1), axis, other, -1);
    }
    add(&row, c, axis, 30 * coefficient_at(problem, c) / side / side);
    put_row(&row, cursor);
}

static rap_extent measure_edges(const rap_problem *problem)
{
    return measure(problem, AXES, AXES, 39);
}

static void make_gradient_row(const rap_problem *problem, int64_t number, rap_row_cursor *cursor)
{
    sorted_row row = {.problem = problem, .unknowns = 1};
    const cell c = cell_of(problem, number / AXES);
    add(&row, c, 0, -1);
    add(&row, moved(c, (int)(number % AXES), 1), 0, 1);
    put_row(&row, cursor);
}

static rap_extent measure_gradient(const rap_problem *problem)
{
    return measure(problem, AXES, 1, 6);
}

#define BOX .directions = AXES, .block_size = 1
#define WAVE (1U << RAP_KEY_TIME | 1U << RAP_KEY_CONTRAST)

const rap_generator rap_stokes = {"stokes", BOX, .keys = WAVE, .measure = measure_stokes,
                                  .make_row = make_stokes_row};
const rap_generator rap_reservoir = {"reservoir", BOX, .keys = WAVE | 1U << RAP_KEY_SEED,
                                     .measure = measure_reservoir, .make_row = make_reservoir_row};
const rap_generator rap_edges = {"edges", BOX, .keys = WAVE, .measure = measure_edges,
                                 .make_row = make_edge_row};
const rap_generator rap_gradient = {"gradient", BOX, .measure = measure_gradient,
                                    .make_row = make_gradient_row};

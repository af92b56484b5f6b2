/* -diffusion * laplace(u) + wind . grad(u) on the unit square, with u = 0 on its edge. The unknowns
 * are the inner points of a uniform grid. */
#include "io/problems/problem.h"

#include <math.h>

typedef struct pair {
    double x, y;
} pair;

static pair spacing(const rap_problem *problem)
{
    return (pair){1 / (double)(problem->size[0] + 1), 1 / (double)(problem->size[1] + 1)};
}

/* A uniform wind that turns once in a unit of time, mixed with a vortex that fills the square and
 * whose centre circles once about the square's. Both are free of divergence. */
static pair wind_at(const rap_problem *problem, pair place)
{
    const double turn = 2 * acos(-1) * problem->keys[RAP_KEY_TIME];
    const double heading = acos(-1) / 6 + turn;
    const double swirl = problem->keys[RAP_KEY_SWIRL];
    const pair lean = {0.3 * sin(turn), 0.3 * (1 - cos(turn))};
    const double x = 2 * place.x - 1;
    const double y = 2 * place.y - 1;
    /* The stream function is (1 - x^2) (1 - y^2) exp(lean . (x, y)). */
    const double weight = exp(lean.x * x + lean.y * y);
    const pair vortex = {weight * (1 - x * x) * (2 * y - lean.y * (1 - y * y)),
                         weight * (1 - y * y) * (lean.x * (1 - x * x) - 2 * x)};
    return (pair){swirl * vortex.x + (1 - swirl) * cos(heading),
                  swirl * vortex.y + (1 - swirl) * sin(heading)};
}

static void locate(const rap_problem *problem, int64_t node, double position[3])
{
    int64_t point[3];
    rap_grid_point(problem->size, node, point);
    position[0] = (double)(point[0] + 1) * spacing(problem).x;
    position[1] = (double)(point[1] + 1) * spacing(problem).y;
    position[2] = 0;
}

/* A row's entries by their neighbours, from (-1, -1) to (1, 1). */
typedef struct stencil {
    double at[3][3]; /* y, then x */
} stencil;

static void put_stencil(const rap_problem *problem, int64_t row, const stencil *entries,
                        bool has_corners, rap_row_cursor *cursor)
{
    int64_t point[3];
    rap_grid_point(problem->size, row, point);
    const rap_window near = rap_window_around(problem->size, point, 1);
    for (int64_t y = near.first[1]; y <= near.last[1]; y++)
        for (int64_t x = near.first[0]; x <= near.last[0]; x++)
            if (has_corners || x == point[0] || y == point[1])
                rap_put(cursor, rap_grid_number(problem->size, x, y, 0),
                        entries->at[y - point[1] + 1][x - point[0] + 1]);
}

static pair place_of(const rap_problem *problem, int64_t row)
{
    double position[3];
    locate(problem, row, position);
    return (pair){position[0], position[1]};
}

static void make_upwind_row(const rap_problem *problem, int64_t row, rap_row_cursor *cursor)
{
    const pair h = spacing(problem);
    const pair wind = wind_at(problem, place_of(problem, row));
    const double diffusion = problem->keys[RAP_KEY_DIFFUSION];
    stencil entries = {0};
    for (int side = -1; side <= 1; side += 2) {
        entries.at[1][1 + side] = -(diffusion / h.x + fmax(0, -side * wind.x)) / h.x;
        entries.at[1 + side][1] = -(diffusion / h.y + fmax(0, -side * wind.y)) / h.y;
        entries.at[1][1] -= entries.at[1][1 + side] + entries.at[1 + side][1];
    }
    put_stencil(problem, row, &entries, false, cursor);
}

/* A bilinear shape function at one place. */
typedef struct shape {
    double value;
    pair slope;
} shape;

/* The element lies from the row's point in the directions `side`, each 1 or -1. `local` is a place
 * in it, in fractions of its sides from that point, and `corner` one of its corners likewise. */
static shape shape_at(pair h, pair side, pair corner, pair local)
{
    const pair factors = {corner.x > 0 ? local.x : 1 - local.x,
                          corner.y > 0 ? local.y : 1 - local.y};
    return (shape){factors.x * factors.y,
                   {(2 * corner.x - 1) * side.x / h.x * factors.y,
                    (2 * corner.y - 1) * side.y / h.y * factors.x}};
}

static double dot(pair a, pair b)
{
    return a.x * b.x + a.y * b.y;
}

static pair place_in(pair origin, pair h, pair side, pair local)
{
    return (pair){origin.x + side.x * local.x * h.x, origin.y + side.y * local.y * h.y};
}

/* The test function gains this times its slope along the wind. It is 0 where diffusion rules. */
static double stabilisation(const rap_problem *problem, pair wind)
{
    const pair h = spacing(problem);
    const double length = sqrt(h.x * h.y);
    const double speed = sqrt(dot(wind, wind));
    const double excess = speed * length - 2 * problem->keys[RAP_KEY_DIFFUSION];
    return excess > 0 ? excess / (2 * speed * speed) : 0;
}

/* By Gauss quadrature with 2 x 2 points. */
static void add_element(const rap_problem *problem, pair origin, pair side, stencil *entries)
{
    const pair h = spacing(problem);
    const double gauss[] = {0.5 - sqrt(3) / 6, 0.5 + sqrt(3) / 6};
    const double tau =
        stabilisation(problem, wind_at(problem, place_in(origin, h, side, (pair){0.5, 0.5})));
    for (int point = 0; point < 4; point++) {
        const pair local = {gauss[point & 1], gauss[point >> 1]};
        const pair wind = wind_at(problem, place_in(origin, h, side, local));
        const shape test = shape_at(h, side, (pair){0, 0}, local);
        const double weight = test.value + tau * dot(wind, test.slope);
        for (int number = 0; number < 4; number++) {
            const pair corner = {number & 1, number >> 1};
            const pair slope = shape_at(h, side, corner, local).slope;
            entries->at[1 + (int)(corner.y * side.y)][1 + (int)(corner.x * side.x)] +=
                (problem->keys[RAP_KEY_DIFFUSION] * dot(test.slope, slope) +
                 weight * dot(wind, slope)) *
                h.x * h.y / 4;
        }
    }
}

static void make_supg_row(const rap_problem *problem, int64_t row, rap_row_cursor *cursor)
{
    stencil entries = {0};
    for (int element = 0; cursor->columns && element < 4; element++)
        add_element(problem, place_of(problem, row),
                    (pair){element & 1 ? 1 : -1, element & 2 ? 1 : -1}, &entries);
    put_stencil(problem, row, &entries, true, cursor);
}

#define TRANSPORT                                                                                  \
    .directions = 2, .dimensions = 2, .block_size = 1, .locate = locate,                           \
    .keys = 1U << RAP_KEY_TIME | 1U << RAP_KEY_DIFFUSION | 1U << RAP_KEY_SWIRL

const rap_generator rap_upwind = {"upwind", TRANSPORT, .measure = rap_measure_star,
                                  .make_row = make_upwind_row};
const rap_generator rap_supg = {"supg", TRANSPORT, .measure = rap_measure_box,
                                .make_row = make_supg_row};

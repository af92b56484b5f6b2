#include "amg/element_matrices.h"

#include "support/triplets.h"

#include <math.h>

rap_amg_options options_for_elements(void)
{
    const bool on_gpu = test_backend() == RAP_BACKEND_GPU;
    return (rap_amg_options){.mixed_precision = on_gpu ? RAP_MIXED_ON : RAP_MIXED_AUTO};
}

typedef struct assembly {
    int64_t side, count; /* nodes along x, and triplets */
    int64_t *rows, *columns;
    number *values;
} assembly;

static assembly start_assembly(int64_t side, int64_t room)
{
    return (assembly){.side = side,
                      .rows = new_array(room, sizeof(int64_t)),
                      .columns = new_array(room, sizeof(int64_t)),
                      .values = new_array(room, sizeof(number))};
}

static void add(assembly *to, int64_t row, int64_t column, double value)
{
    const bool is_fixed = row % to->side == 0 || column % to->side == 0;
    to->rows[to->count] = row;
    to->columns[to->count] = column;
    to->values[to->count++] = is_fixed ? row == column : value;
}

static host_matrix finish(const assembly *from, int64_t nodes)
{
    return reference_assembly(
        (triplets){nodes, nodes, from->count, from->rows, from->columns, from->values},
        RAP_VALUE_DOUBLE);
}

/* On an interval of length 1: linear, quadratic and hierarchical. */
static const double STIFFNESS[3][3][3] = {
    {{1, -1}, {-1, 1}},
    {{7. / 3, -8. / 3, 1. / 3}, {-8. / 3, 16. / 3, -8. / 3}, {1. / 3, -8. / 3, 7. / 3}},
    {{1, 0, -1}, {0, 16. / 3, 0}, {-1, 0, 1}}};
static const double MASS_TIMES_30[3][3][3] = {{{10, 5}, {5, 10}},
                                              {{4, 2, -1}, {2, 16, 2}, {-1, 2, 4}},
                                              {{10, 10, 5}, {10, 16, 10}, {5, 10, 10}}};

static int64_t power(int64_t base, int exponent)
{
    return llround(pow((double)base, exponent));
}

static int64_t digit(int64_t value, int64_t base, int place)
{
    return value / power(base, place) % base;
}

static int64_t node_of(element_box shape, int64_t cell, int64_t local)
{
    int64_t node = 0;
    for (int axis = shape.dimensions - 1; axis >= 0; axis--)
        node = node * (shape.order * shape.cells + 1) +
               shape.order * digit(cell, shape.cells, axis) + digit(local, shape.order + 1, axis);
    return node;
}

static double width_of(element_box shape, int axis, int64_t place)
{
    return axis == 1 && place < shape.flat_layers ? pow(0.1, (double)(shape.flat_layers - place))
                                                  : 1;
}

/* Adds one axis at a time, by the product rule. */
static double entry_of(element_box shape, int64_t cell, int64_t i, int64_t j)
{
    const int basis = shape.order - 1 + shape.is_hierarchical;
    double stiffness = 0;
    double mass = 1;
    for (int axis = 0; axis < shape.dimensions; axis++) {
        const double width = width_of(shape, axis, digit(cell, shape.cells, axis));
        const int64_t a = digit(i, shape.order + 1, axis);
        const int64_t b = digit(j, shape.order + 1, axis);
        const double axis_mass = MASS_TIMES_30[basis][a][b] * width / 30;
        stiffness = stiffness * axis_mass + mass * STIFFNESS[basis][a][b] / width;
        mass *= axis_mass;
    }
    return stiffness;
}

host_matrix box_elements(element_box shape)
{
    const int64_t cells = power(shape.cells, shape.dimensions);
    const int64_t nodes = power(shape.order + 1, shape.dimensions);
    assembly all = start_assembly(shape.order * shape.cells + 1, cells * nodes * nodes);
    for (int64_t cell = 0; cell < cells; cell++)
        for (int64_t i = 0; i < nodes; i++)
            for (int64_t j = 0; j < nodes; j++)
                add(&all, node_of(shape, cell, i), node_of(shape, cell, j),
                    entry_of(shape, cell, i, j));
    return finish(&all, power(all.side, shape.dimensions));
}

/* The integral of a quadratic basis function's derivative times another function. */
static const double SLOPE_TIMES_6[3][3] = {{-3, -4, 1}, {4, 0, -4}, {-1, 4, 3}};

/* Of i's derivative along axis u, times j's along axis v, for each u and v. */
typedef struct integrals {
    double of[3][3];
} integrals;

static integrals integrate(element_box shape, int64_t cell, int64_t i, int64_t j)
{
    integrals all = {{{1, 1, 1}, {1, 1, 1}, {1, 1, 1}}};
    for (int axis = 0; axis < shape.dimensions; axis++, cell /= shape.cells, i /= 3, j /= 3) {
        const double width = width_of(shape, axis, cell % shape.cells);
        const int64_t a = i % 3;
        const int64_t b = j % 3;
        const double factors[2][2] = {
            {MASS_TIMES_30[1][a][b] * width / 30, SLOPE_TIMES_6[b][a] / 6},
            {SLOPE_TIMES_6[a][b] / 6, STIFFNESS[1][a][b] / width}};
        for (int k = 0; k < 9; k++)
            all.of[k / 3][k % 3] *= factors[k / 3 == axis][k % 3 == axis];
    }
    return all;
}

static void add_solid_element(assembly *to, solid_box shape, int64_t cell)
{
    const int size = shape.box.dimensions;
    const int64_t count = power(3, size);
    const double lambda = 2 * shape.poisson / (1 - 2 * shape.poisson);
    int64_t nodes[27] = {0};
    for (int64_t i = 0; i < count; i++)
        nodes[i] = node_of(shape.box, cell, i);
    for (int64_t pair = 0; pair < count * count; pair++) {
        const integrals g = integrate(shape.box, cell, pair / count, pair % count);
        const double trace = g.of[0][0] + g.of[1][1] + (size == 3 ? g.of[2][2] : 0);
        for (int u = 0; u < size; u++) {
            for (int v = 0; v < size; v++) {
                to->rows[to->count] = size * nodes[pair / count] + u;
                to->columns[to->count] = size * nodes[pair % count] + v;
                to->values[to->count++] = lambda * g.of[u][v] + g.of[v][u] + (u == v) * trace;
            }
        }
    }
}

static double coordinate_of(element_box shape, int64_t node, int axis)
{
    double sum = 0;
    for (int64_t k = digit(node, 2 * shape.cells + 1, axis); k > 0; k--)
        sum += width_of(shape, axis, (k - 1) / 2) / 2;
    return sum;
}

/* Rotation u turns axis u towards the next. */
static void write_modes(element_box shape, int64_t node, supported solid)
{
    const int size = shape.dimensions;
    number *modes = solid.modes + node * size * solid.mode_count;
    for (int u = 0; u < size; u++)
        modes[u * solid.mode_count + u] = 1;
    for (int u = 0; u < solid.mode_count - size; u++) {
        const int v = (u + 1) % size;
        modes[u * solid.mode_count + size + u] = -coordinate_of(shape, node, v);
        modes[v * solid.mode_count + size + u] = coordinate_of(shape, node, u);
    }
}

supported box_solid(solid_box shape)
{
    const int size = shape.box.dimensions;
    const int64_t cells = power(shape.box.cells, size);
    assembly all = start_assembly(2 * shape.box.cells + 1, cells * power(9, size) * size * size);
    const int64_t rows = size * power(all.side, size);
    for (int64_t cell = 0; cell < cells; cell++)
        add_solid_element(&all, shape, cell);
    const int count = size * (size + 1) / 2;
    const supported floating = {finish(&all, rows), count, new_array(rows * count, sizeof(number))};
    bool *is_fixed = new_array(rows, sizeof *is_fixed);
    for (int64_t node = 0; node < rows / size; node++) {
        write_modes(shape.box, node, floating);
        for (int u = 0; u < size; u++)
            is_fixed[node * size + u] =
                node % all.side == 0 || (u == 1 && node / all.side % all.side == 0);
    }
    return with_fixed_rows(floating, is_fixed, shape.eliminates);
}

typedef struct point {
    double at[3];
} point;

/* Twice the area of the triangle, as a vector. */
static point normal_of(point a, point b, point c)
{
    point normal;
    for (int k = 0; k < 3; k++) {
        const int u = (k + 1) % 3;
        const int v = (k + 2) % 3;
        normal.at[k] =
            (b.at[u] - a.at[u]) * (c.at[v] - a.at[v]) - (b.at[v] - a.at[v]) * (c.at[u] - a.at[u]);
    }
    return normal;
}

static double dot(point a, point b)
{
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

/* A corner's gradient is the normal of the opposite face, over six times the volume. */
static void add_tetrahedron(assembly *to, const point *points, const int64_t corners[4])
{
    point normals[4];
    for (int k = 0; k < 4; k++)
        normals[k] = normal_of(points[corners[(k + 1) % 4]], points[corners[(k + 2) % 4]],
                               points[corners[(k + 3) % 4]]);
    const double volume =
        fabs(dot(normals[0], points[corners[0]]) - dot(normals[0], points[corners[1]]));
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            add(to, corners[i], corners[j],
                ((i + j) % 2 ? -1 : 1) * dot(normals[i], normals[j]) / volume);
}

host_matrix skewed_tetrahedra(int cells)
{
    const element_box cubes = {.dimensions = 3, .order = 1, .cells = cells};
    const int paths[6][2] = {{1, 3}, {1, 5}, {2, 3}, {2, 6}, {4, 5}, {4, 6}};
    assembly all = start_assembly(cells + 1, power(cells, 3) * 6 * 16);
    const int64_t nodes = power(all.side, 3);
    point *points = new_array(nodes, sizeof *points);
    for (int64_t node = 0; node < nodes; node++)
        for (int axis = 0; axis < 3; axis++)
            points[node].at[axis] =
                (double)digit(node, all.side, axis) + 0.2 * sin(pow((double)(3 * node + axis), 2));
    for (int64_t cube = 0; cube < power(cells, 3); cube++)
        for (int k = 0; k < 6; k++)
            add_tetrahedron(&all, points,
                            (int64_t[]){node_of(cubes, cube, 0), node_of(cubes, cube, paths[k][0]),
                                        node_of(cubes, cube, paths[k][1]),
                                        node_of(cubes, cube, 7)});
    return finish(&all, nodes);
}

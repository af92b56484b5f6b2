#include "amg/hard_matrices.h"

#include "support/random.h"
#include "support/reference.h"

#include <math.h>

host_matrix changed(host_matrix a, entry_change *change, const void *user)
{
    a = scaled_matrix(a, 1);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            a.values[k] = change(i, a.columns[k], a.values[k], user);
    return a;
}

bool is_in_region(region where, int64_t point)
{
    const int x = (int)(point % where.side);
    const int y = (int)(point / where.side);
    const bool on_rim = x == 0 || y == 0 || x == where.side - 1 || y == where.side - 1;
    return (where.has_rim && on_rim) ||
           hypot((double)x / where.side - 0.5, (double)y / where.side - 0.5) < where.radius;
}

typedef struct fixing {
    region where;
    double penalty;
    bool clears_columns;
} fixing;

static number add_penalty(int64_t row, int64_t col, number value, const void *user)
{
    const fixing *how = user;
    return row == col && is_in_region(how->where, row) ? value + how->penalty : value;
}

host_matrix with_penalty(host_matrix a, region where, double penalty)
{
    return changed(a, add_penalty, &(fixing){where, .penalty = penalty});
}

host_matrix with_stiff_inclusion(host_matrix a, region where, double contrast)
{
    a = scaled_matrix(a, 1);
    for (int64_t i = 0; i < a.rows; i++) {
        number added = 0;
        int64_t diagonal = a.offsets[i];
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++) {
            if (a.columns[k] == i) {
                diagonal = k;
            } else if (is_in_region(where, i) && is_in_region(where, a.columns[k])) {
                added -= (contrast - 1) * a.values[k];
                a.values[k] *= contrast;
            }
        }
        if (added != 0)
            a.values[diagonal] += added;
    }
    return a;
}

static number make_identity(int64_t row, int64_t col, number value, const void *user)
{
    const fixing *how = user;
    if (is_in_region(how->where, row))
        return row == col;
    return how->clears_columns && is_in_region(how->where, col) ? 0 : value;
}

host_matrix with_identity_rows(host_matrix a, region where, bool clears_columns)
{
    return changed(a, make_identity, &(fixing){where, .clears_columns = clears_columns});
}

/* Links of a graph, whose Laplacian is the transpose of this incidence matrix times a weighted
 * copy. */
typedef struct graph {
    host_matrix ends;
    number *weights;
} graph;

static graph start_graph(int64_t points, int64_t most_links)
{
    return (graph){start_matrix(most_links, points, 2 * most_links),
                   new_array(2 * most_links, sizeof(number))};
}

static void add_link(graph *g, int64_t from, int64_t to, double weight)
{
    g->weights[g->ends.nnz] = weight;
    g->weights[g->ends.nnz + 1] = -weight;
    add_entry(&g->ends, from, 1);
    add_entry(&g->ends, to, -1);
    end_row(&g->ends);
}

static host_matrix laplacian(graph g, number shift)
{
    const number one = 1;
    host_matrix weighted = g.ends;
    weighted.values = g.weights;
    return reference_csrgemm((reference_terms){RAP_VALUE_DOUBLE, &one,
                                               reference_op(g.ends, RAP_OP_TRANSPOSE), weighted,
                                               &shift, identity_matrix(g.ends.cols)});
}

/* Links that touch `cut` have no weight. */
static void add_grid(graph *g, int64_t first, region cut)
{
    const int side = cut.side;
    for (int i = 0; i < side * side; i++) {
        const int neighbours[] = {(i + 1) % side ? i + 1 : -1,
                                  i + side < side * side ? i + side : -1};
        for (int n = 0; n < COUNT(neighbours); n++)
            if (neighbours[n] >= 0)
                add_link(g, first + i, first + neighbours[n],
                         !is_in_region(cut, i) && !is_in_region(cut, neighbours[n]));
    }
}

static number clear_rows(int64_t row, int64_t col, number value, const void *where)
{
    (void)col;
    return is_in_region(*(const region *)where, row) ? 0 : value;
}

host_matrix with_inactive_cells(region where, double shift)
{
    graph g = start_graph(where.side * where.side, 2 * where.side * where.side);
    add_grid(&g, 0, where);
    return changed(laplacian(g, shift), clear_rows, &where);
}

host_matrix floating_grids(int side, int count)
{
    graph g = start_graph(count * side * side, 2 * count * side * side);
    for (int piece = 0; piece < count; piece++)
        add_grid(&g, piece * side * side, (region){.side = side});
    return laplacian(g, 0);
}

host_matrix grid_with_linked_hubs(int side, int hubs)
{
    const int points = side * side;
    graph g = start_graph(points + hubs, 3 * points + hubs);
    add_grid(&g, 0, (region){.side = side});
    for (int i = 0; i < points; i++)
        add_link(&g, i, points + i % hubs, 0.5);
    for (int hub = 1; hub < hubs; hub++)
        add_link(&g, points + hub - 1, points + hub, 0.5);
    return laplacian(g, 1e-4);
}

host_matrix grid_with_wells(int side)
{
    const int points = side * side;
    const int wells = points / 200 + 1;
    generator random = {.state = 1};
    graph g = start_graph(points + wells, 3 * points);
    add_grid(&g, 0, (region){.side = side});
    for (int i = 0; i < points; i++)
        add_link(&g, i, points + random_below(&random, wells), 1e-2);
    return laplacian(g, 1e-4);
}

static double uniform(generator *random)
{
    return ((double)random_below(random, 1 << 30) + 0.5) / (1 << 30);
}

/* Each end of a link is the point at a uniform fraction of all, raised to `power`. */
static host_matrix skewed_graph(int points, double power)
{
    generator random = {.state = 2};
    graph g = start_graph(points, 4 * points);
    for (int link = 0; link < 4 * points; link++) {
        const int64_t from = (int64_t)(points * pow(uniform(&random), power));
        const int64_t to = (int64_t)(points * pow(uniform(&random), power));
        if (from != to)
            add_link(&g, from, to, uniform(&random));
    }
    return laplacian(g, 1e-3);
}

host_matrix power_law_graph(int points)
{
    return skewed_graph(points, 3);
}

host_matrix random_graph(int points)
{
    return skewed_graph(points, 1);
}

/* Along each axis the element matrices are products of those of a line. */
static double coupling(box shape, const int *offsets, double wind_fraction)
{
    double sum = 0;
    for (int axis = 0; axis < shape.dimensions; axis++) {
        const double h = shape.sizes[axis];
        double term = (offsets[axis] ? -1 : 2) / (h * h) +
                      wind_fraction * shape.wind[axis] * offsets[axis] / (2 * h);
        for (int other = 0; other < shape.dimensions; other++)
            term *= other == axis ? 1 : offsets[other] ? 1.0 / 6 : 2.0 / 3;
        sum += term;
    }
    return sum;
}

/* The point that is `neighbour`, a number in base 3, away from `point`; or -1. */
static int neighbour_of(box shape, int point, int neighbour, int *offsets)
{
    int target = point;
    for (int axis = 0, stride = 1; axis < shape.dimensions; axis++, stride *= shape.side) {
        offsets[axis] = neighbour % 3 - 1;
        neighbour /= 3;
        const int position = point / stride % shape.side + offsets[axis];
        if (position < 0 || position == shape.side)
            return -1;
        target += offsets[axis] * stride;
    }
    return target;
}

host_matrix multilinear(box shape)
{
    const int rows = (int)pow(shape.side, shape.dimensions);
    const int neighbours = (int)pow(3, shape.dimensions);
    host_matrix a = start_matrix(rows, rows, rows * neighbours);
    for (int i = 0; i < rows; i++) {
        const double across = (double)i / rows - 0.5;
        const double wind_fraction =
            shape.jet_width > 0 ? exp(-pow(across / shape.jet_width, 2)) : 1;
        for (int neighbour = 0; neighbour < neighbours; neighbour++) {
            int offsets[3];
            const int j = neighbour_of(shape, i, neighbour, offsets);
            if (j >= 0)
                add_entry(&a, j, coupling(shape, offsets, wind_fraction));
        }
        end_row(&a);
    }
    return a;
}

static number add_transport(int64_t row, int64_t col, number value, const void *user)
{
    (void)user;
    return 1e-3 * value + (col == row) - (col < row);
}

host_matrix upwind_chain(int rows)
{
    return changed(chain(rows), add_transport, NULL);
}

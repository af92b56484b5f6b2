#include "coupled/edges.h"

#include <math.h>

static int64_t stride_of(edge_grid shape, int axis)
{
    int64_t stride = 1;
    for (int k = 0; k < axis; k++)
        stride *= shape.side;
    return stride;
}

static int64_t place_of(edge_grid shape, int64_t vertex, int axis)
{
    return vertex / stride_of(shape, axis) % shape.side;
}

/* Or -1 on the boundary. */
static int64_t next_vertex(edge_grid shape, int64_t vertex, int axis)
{
    return place_of(shape, vertex, axis) + 1 < shape.side ? vertex + stride_of(shape, axis) : -1;
}

static int64_t edge_from(edge_grid shape, int64_t vertex, int axis)
{
    return vertex < 0 ? -1 : vertex * shape.dimensions + axis;
}

static void add_face(entry_list *list, edge_grid shape, int64_t vertex, int u, int v)
{
    static const double signs[] = {1, -1, -1, 1};
    const int64_t edges[] = {
        edge_from(shape, vertex, u), edge_from(shape, next_vertex(shape, vertex, v), u),
        edge_from(shape, vertex, v), edge_from(shape, next_vertex(shape, vertex, u), v)};
    const double nu = 1 + 0.3 * sin((double)(vertex + u));
    for (int k = 0; k < 16; k++)
        put_entry(list, edges[k / 4], edges[k % 4], nu * signs[k / 4] * signs[k % 4]);
}

static bool conducts(edge_grid shape, int64_t vertex)
{
    for (int axis = 0; axis < shape.dimensions; axis++)
        if (fabs((double)place_of(shape, vertex, axis) / shape.side - 0.45) > 0.25)
            return false;
    return true;
}

coupled_problem eddy_currents(edge_grid shape)
{
    const int64_t vertices = stride_of(shape, shape.dimensions);
    const int64_t edges = vertices * shape.dimensions;
    entry_list a = new_entry_list(17 * edges);
    entry_list g = new_entry_list(2 * edges);
    number *points = new_array(edges, sizeof *points);
    for (int64_t edge = 0; edge < edges; edge++) {
        const int64_t vertex = edge / shape.dimensions;
        const int axis = (int)(edge % shape.dimensions);
        const number mass = conducts(shape, vertex) ? shape.conductor : shape.air;
        points[edge] = 100 + (double)place_of(shape, vertex, axis);
        put_entry(&g, edge, vertex, -1);
        put_entry(&g, edge, next_vertex(shape, vertex, axis), 1);
        put_entry(&a, edge, edge, 30 * mass / (shape.side * shape.side));
        for (int other = 0; other < axis; other++)
            add_face(&a, shape, vertex, other, axis);
    }
    return (coupled_problem){.a = matrix_of_entries(a, edges, edges),
                             .options.method = RAP_METHOD_AMS,
                             .node_rows = 1,
                             .gradient = matrix_of_entries(g, edges, vertices),
                             .dimensions = shape.dimensions,
                             .vertices = points};
}

coupled_problem with_interpolations(coupled_problem problem)
{
    const host_matrix g = problem.gradient;
    host_matrix *made = new_array(problem.dimensions, sizeof *made);
    for (int axis = 0; axis < problem.dimensions; axis++) {
        entry_list list = new_entry_list(g.nnz);
        for (int64_t edge = axis; edge < g.rows; edge += problem.dimensions)
            for (int k = 0; k < 2 && g.offsets[edge + 1] - g.offsets[edge] == 2; k++)
                put_entry(&list, edge, g.columns[g.offsets[edge] + k], 0.5);
        made[axis] = matrix_of_entries(list, g.rows, g.cols);
    }
    problem.vertices = NULL;
    problem.interpolations = made;
    return problem;
}

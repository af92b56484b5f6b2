#include "coupled/flows.h"

#include <math.h>

static bool is_inside(flow shape, int x, int y)
{
    return x >= 0 && y >= 0 && x < shape.side && y < shape.side;
}

/* The row of a cell's unknown, or -1 in and beyond a wall. */
static int64_t row_at(flow shape, int x, int y, int unknown)
{
    const bool is_in_wall = (unknown == 0 && shape.is_closed && x == shape.side - 1) ||
                            (unknown == 1 && y == shape.side - 1);
    return is_inside(shape, x, y) && !is_in_wall
               ? ((int64_t)x * shape.side + y) * CELL_UNKNOWNS + unknown
               : -1;
}

static double viscosity_at(flow shape, double x, double y)
{
    return 1 + 0.3 * sin(3 * x / shape.side + shape.time) * cos(2 * y / shape.side);
}

static void add_velocity(entry_list *list, flow shape, int x, int y, int axis)
{
    const int64_t row = row_at(shape, x, y, axis);
    if (row < 0) {
        const int64_t fixed = row_at(shape, x, y, PRESSURE) - PRESSURE + axis;
        put_entry(list, fixed, fixed, 1);
        return;
    }
    static const int steps[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    for (int k = 0; k < 4; k++) {
        const int dx = steps[k][0];
        const int dy = steps[k][1];
        if (x + dx == shape.side && !shape.is_closed)
            continue;
        const double weight =
            viscosity_at(shape, x + dx / 2.0, y + dy / 2.0) + (dx < 0 ? shape.wind : 0);
        put_entry(list, row, row, weight);
        put_entry(list, row, row_at(shape, x + dx, y + dy, axis), -weight);
    }
    put_entry(list, row, row, shape.mass);
    for (int side = 0; side < 2; side++) {
        const int64_t p = row_at(shape, x + side * (axis == 0), y + side * (axis == 1), PRESSURE);
        put_entry(list, row, p, side ? 1 : -1);
        put_entry(list, p, row, side ? 1 : -1);
    }
}

static void add_link(entry_list *list, int64_t i, int64_t j, double weight)
{
    if (j < 0 || weight == 0)
        return;
    put_entry(list, i, i, weight);
    put_entry(list, j, j, weight);
    put_entry(list, i, j, -weight);
    put_entry(list, j, i, -weight);
}

coupled_problem staggered_flow(flow shape)
{
    const int64_t cells = (int64_t)shape.side * shape.side;
    const int64_t rows = CELL_UNKNOWNS * cells + shape.fixes_mean;
    entry_list list = new_entry_list(40 * cells);
    for (int x = 0; x < shape.side; x++) {
        for (int y = 0; y < shape.side; y++) {
            const int64_t p = row_at(shape, x, y, PRESSURE);
            add_velocity(&list, shape, x, y, 0);
            add_velocity(&list, shape, x, y, 1);
            add_link(&list, p, row_at(shape, x + 1, y, PRESSURE), -shape.diffusion);
            add_link(&list, p, row_at(shape, x, y + 1, PRESSURE), -shape.diffusion);
            put_entry(&list, p, shape.fixes_mean ? rows - 1 : -1, 1.0 / shape.side);
            put_entry(&list, shape.fixes_mean ? rows - 1 : -1, p, 1.0 / shape.side);
        }
    }
    return (coupled_problem){.a = matrix_of_entries(list, rows, rows),
                             .options.method = RAP_METHOD_SCHUR,
                             .node_rows = 1};
}

host_matrix pressure_mass(flow shape)
{
    const host_matrix mass = identity_matrix((int64_t)shape.side * shape.side);
    for (int x = 0; x < shape.side; x++)
        for (int y = 0; y < shape.side; y++)
            mass.values[x * shape.side + y] = 1 / viscosity_at(shape, x, y);
    return mass;
}

coupled_problem with_translations(coupled_problem problem, bool has_all_rows)
{
    const int unknowns = has_all_rows ? CELL_UNKNOWNS : 2;
    problem.options.block_size = problem.node_rows = CELL_UNKNOWNS;
    problem.mode_count = 2;
    problem.mode_rows = problem.a.rows / CELL_UNKNOWNS * unknowns;
    number *modes = new_array(2 * problem.mode_rows, sizeof *modes);
    for (int64_t k = 0; k < 2 * problem.mode_rows; k++)
        modes[k] = k / 2 % unknowns == k % 2;
    problem.modes = modes;
    return problem;
}

coupled_problem with_ties(host_matrix k, int ties)
{
    const int64_t rows = k.rows + ties;
    entry_list list = new_entry_list(k.nnz + 4 * (int64_t)ties);
    for (int64_t i = 0; i < k.rows; i++)
        for (int64_t at = k.offsets[i]; at < k.offsets[i + 1]; at++)
            put_entry(&list, i, k.columns[at], k.values[at]);
    for (int64_t tie = 0; tie < ties; tie++) {
        for (int end = 0; end < 2; end++) {
            const int64_t tied = k.rows - 1 - tie - (int64_t)end * ties;
            put_entry(&list, k.rows + tie, tied, end ? 1 : -1);
            put_entry(&list, tied, k.rows + tie, end ? 1 : -1);
        }
    }
    return (coupled_problem){.a = matrix_of_entries(list, rows, rows), .node_rows = 1};
}

host_matrix by_component(host_matrix k, int size)
{
    const int64_t nodes = k.rows / size;
    entry_list list = new_entry_list(k.nnz);
    for (int64_t i = 0; i < k.rows; i++)
        for (int64_t at = k.offsets[i]; at < k.offsets[i + 1]; at++)
            put_entry(&list, i % size * nodes + i / size,
                      k.columns[at] % size * nodes + k.columns[at] / size, k.values[at]);
    return matrix_of_entries(list, k.rows, k.rows);
}

host_matrix with_rollers(host_matrix k, int spacing, int32_t *kinds)
{
    int64_t *numbers = new_array(k.rows, sizeof *numbers);
    int64_t rows = 0;
    for (int64_t i = 0; i < k.rows; i++) {
        numbers[i] = i % 3 == 2 && i / 3 % spacing == 0 ? -1 : rows++;
        if (kinds && numbers[i] >= 0)
            kinds[numbers[i]] = (int32_t)(i % 3);
    }
    entry_list list = new_entry_list(k.nnz);
    for (int64_t i = 0; i < k.rows; i++)
        for (int64_t at = k.offsets[i]; at < k.offsets[i + 1]; at++)
            put_entry(&list, numbers[i], numbers[k.columns[at]], k.values[at]);
    return matrix_of_entries(list, rows, rows);
}

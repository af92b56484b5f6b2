#include "coupled/reservoirs.h"

#include <math.h>

enum { WATER, OIL, PHASES, LARGE_WELL_ROWS = 3 };

static const double COMPRESSIBILITY = 1e-4;

static int unknowns_of(reservoir shape)
{
    return PHASES + shape.has_volume_balance;
}

static int64_t first_row(reservoir shape, int x, int y)
{
    return ((int64_t)x * shape.side + y) * unknowns_of(shape);
}

static double saturation_at(reservoir shape, int x)
{
    return 0.5 - 0.3 * tanh(6.0 * x / shape.side - 2 - shape.time / 2);
}

/* The flux from a cell to the one whose first row is `to`, or with -1 out of the reservoir. */
static void add_face(entry_list *list, reservoir shape, int x, int y, int64_t to, double drop)
{
    const int64_t from = first_row(shape, x, y);
    const double s = saturation_at(shape, x);
    const double rock = shape.step * exp(sin(1.3 * x) * sin(0.9 * y));
    const double mobilities[] = {s * s, (1 - s) * (1 - s) / 5};
    const double slopes[] = {2 * s, -2 * (1 - s) / 5};
    for (int phase = WATER; phase < PHASES; phase++) {
        const int64_t rows[] = {from + phase, to < 0 ? -1 : to + phase};
        for (int end = 0; end < 2; end++) {
            const double weight = end ? -rock : rock;
            put_entry(list, rows[end], from, weight * mobilities[phase]);
            put_entry(list, rows[end], to, -weight * mobilities[phase]);
            put_entry(list, rows[end], from + 1, weight * slopes[phase] * drop);
        }
    }
}

static void add_cell(entry_list *list, reservoir shape, int x, int y)
{
    const int64_t row = first_row(shape, x, y);
    add_face(list, shape, x, y, x + 1 < shape.side ? first_row(shape, x + 1, y) : -1, 0.5);
    if (y + 1 < shape.side)
        add_face(list, shape, x, y, first_row(shape, x, y + 1), 0.05);
    put_entry(list, row + WATER, row, COMPRESSIBILITY);
    put_entry(list, row + OIL, row, COMPRESSIBILITY);
    put_entry(list, row + WATER, row + 1, 1);
    if (!shape.has_volume_balance) {
        put_entry(list, row + OIL, row + 1, -1);
        return;
    }
    put_entry(list, row + OIL, row + 2, 1);
    put_entry(list, row + 2, row + 1, -1);
    put_entry(list, row + 2, row + 2, -1);
}

/* Returns the row after the well's. */
static int64_t add_well(entry_list *list, reservoir shape, int well, int64_t row, int32_t *kinds)
{
    for (int y = 0; y < shape.side; y += 2) {
        const int64_t cell = first_row(shape, (well + 1) * shape.side / (shape.wells + 1), y);
        put_entry(list, cell + WATER, cell, 1);
        put_entry(list, cell + WATER, row, -1);
        put_entry(list, row, row, 1);
        put_entry(list, row, cell, -1);
    }
    if (well % 2)
        return row + 1;
    kinds[row + 1] = kinds[row + 2] = 7;
    put_entry(list, row, row + 1, 1);
    put_entry(list, row + 1, row + 2, 1);
    put_entry(list, row + 2, row + 1, 1);
    put_entry(list, row + 2, row, -0.1);
    return row + LARGE_WELL_ROWS;
}

coupled_problem reservoir_jacobian(reservoir shape)
{
    const int unknowns = unknowns_of(shape);
    int64_t rows = first_row(shape, shape.side, 0);
    entry_list list = new_entry_list(20 * rows);
    int32_t *kinds = new_array(rows + LARGE_WELL_ROWS * (int64_t)shape.wells, sizeof *kinds);
    for (int x = 0; x < shape.side; x++)
        for (int y = 0; y < shape.side; y++)
            add_cell(&list, shape, x, y);
    for (int64_t i = 0; i < rows; i++)
        kinds[i] = (int32_t)(i % unknowns);
    for (int well = 0; well < shape.wells; well++)
        rows = add_well(&list, shape, well, rows, kinds);
    /* The two wells of the varieties have four rows, which then stay on one rank. */
    return (coupled_problem){.a = matrix_of_entries(list, rows, rows),
                             .options = {.method = RAP_METHOD_CPR,
                                         .block_size = shape.wells ? 0 : unknowns,
                                         .row_kinds = shape.wells ? kinds : NULL},
                             .node_rows = shape.wells ? 2 * unknowns : unknowns};
}

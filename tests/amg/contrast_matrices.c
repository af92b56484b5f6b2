#include "amg/contrast_matrices.h"

#include "support/random.h"
#include "support/reference.h"

#include <math.h>

enum { LAYERS = 5 };

static bool is_in_barrier(layers shape, int cell)
{
    return cell >= shape.shift && (cell - shape.shift) / (shape.length / LAYERS) % 2 == 1;
}

static double conductivity(layers shape, int cell)
{
    return is_in_barrier(shape, cell) && !shape.is_thin ? 1 / shape.contrast : 1;
}

/* Of the face before a cell. The two ends are half a cell away. */
static double resistance(layers shape, int face)
{
    if (shape.is_thin && is_in_barrier(shape, face) && !is_in_barrier(shape, face - 1))
        return shape.contrast;
    return (face > 0 ? 0.5 / conductivity(shape, face - 1) : 0) +
           (face < shape.length ? 0.5 / conductivity(shape, face) : 0);
}

static void add_flow_row(layers shape, int cell, int across, host_matrix *a)
{
    const int64_t row = a->rows;
    const double before = 1 / resistance(shape, cell);
    const double after = 1 / resistance(shape, cell + 1);
    const double left = across > 0 ? conductivity(shape, cell) : 0;
    const double right = across + 1 < shape.width ? conductivity(shape, cell) : 0;
    if (cell > 0)
        add_entry(a, row - shape.width, -before);
    if (across > 0)
        add_entry(a, row - 1, -left);
    add_entry(a, row, before + after + left + right);
    if (across + 1 < shape.width)
        add_entry(a, row + 1, -right);
    if (cell + 1 < shape.length)
        add_entry(a, row + shape.width, -after);
    end_row(a);
}

static double pressure_in(layers shape, int cell)
{
    double all = 0;
    double after = 0;
    for (int face = 0; face <= shape.length; face++) {
        all += resistance(shape, face);
        after += face > cell ? resistance(shape, face) : 0;
    }
    return after / all;
}

solved_problem layered_flow(layers shape)
{
    const int rows = shape.length * shape.width;
    host_matrix a = start_matrix(rows, rows, 5 * rows);
    number *b = new_array(rows, sizeof *b);
    number *x = new_array(rows, sizeof *x);
    for (int cell = 0; cell < shape.length; cell++) {
        const double pressure = pressure_in(shape, cell);
        for (int across = 0; across < shape.width; across++) {
            b[a.rows] = cell == 0 ? 1 / resistance(shape, 0) : 0;
            x[a.rows] = pressure;
            add_flow_row(shape, cell, across, &a);
        }
    }
    return (solved_problem){a, b, x};
}

/* A bar along (dx, dy) from a node, as a row of its stretch. One that leaves an end is fixed there.
 */
static void add_bar(layers shape, int x, int y, int dx, int dy, host_matrix *bars)
{
    for (int end = 0; end < 2; end++) {
        const int along = x + end * dx;
        const int node = along * shape.width + y + end * dy;
        if (along < 0 || along >= shape.length)
            continue;
        add_entry(bars, 2 * node, (2 * end - 1) * dx);
        add_entry(bars, 2 * node + 1, (2 * end - 1) * dy);
    }
    end_row(bars);
}

/* The contrast is rounded to a power of two, and x has few digits, so that b is exact. */
solved_problem layered_truss(layers shape)
{
    static const int directions[][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    const int rows = 2 * shape.length * shape.width;
    const int most_bars = COUNT(directions) * (shape.length + 1) * shape.width;
    host_matrix bars = start_matrix(most_bars, rows, 4 * most_bars);
    number *forces = new_array(4 * most_bars, sizeof *forces);
    number *shifts = new_array(rows, sizeof *shifts);
    for (int node = -shape.width; node < rows / 2; node++) {
        const int x = (node + shape.width) / shape.width - 1;
        const int y = node - x * shape.width;
        for (int d = 0; d < COUNT(directions); d++) {
            const int64_t first = bars.nnz;
            if (y + directions[d][1] >= 0 && y + directions[d][1] < shape.width)
                add_bar(shape, x, y, directions[d][0], directions[d][1], &bars);
            for (int64_t k = first; k < bars.nnz; k++)
                forces[k] = bars.values[k] * exp2(round(log2(conductivity(shape, x))));
        }
        if (node >= 0)
            shifts[2 * node] = round(16 * pressure_in(shape, x));
    }
    host_matrix weighted = bars;
    weighted.values = forces;
    const host_matrix a =
        reference_product(RAP_VALUE_DOUBLE, reference_op(bars, RAP_OP_TRANSPOSE), weighted);
    return (solved_problem){a, reference_spmv(a, shifts), shifts};
}

const rap_dense *truss_modes(rap_context *ctx, layers shape, int64_t first_row, int64_t rows)
{
    const rap_array array = {.rows = rows, .cols = 3};
    number *modes = new_array(array_extent(array), sizeof *modes);
    for (int64_t i = 0; i < rows; i++) {
        const int64_t node = (first_row + i) / 2;
        const int64_t along = node / shape.width;
        modes[array_index(array, i, (first_row + i) % 2)] = 1;
        modes[array_index(array, i, 2)] =
            (double)((first_row + i) % 2 ? along : -(node % shape.width));
    }
    return new_dense(ctx, array, modes, WRAP_NATIVE);
}

static double *scales_of(host_matrix a, scale_pattern pattern)
{
    generator random = {.state = 7};
    double *scales = new_array(a.rows, sizeof *scales);
    for (int64_t i = 0; i < a.rows; i++) {
        scales[i] =
            pattern == RANDOM_SCALES ? pow(100, 1e-6 * (double)random_below(&random, 1000000)) : 1;
        if ((pattern == TWO_UNITS || pattern == TWO_ROOTS) && 2 * i < a.rows)
            scales[i] = pattern == TWO_UNITS ? 1e4 : 100;
        for (int64_t k = a.offsets[i]; pattern >= OVER_DIAGONAL && k < a.offsets[i + 1]; k++)
            if (a.columns[k] == i)
                scales[i] = pow(cabs(a.values[k]), pattern == OVER_DIAGONAL ? -1 : -0.5);
    }
    return scales;
}

solved_problem with_scales(solved_problem p, scale_pattern of_rows, scale_pattern of_columns)
{
    const double *row_scales = scales_of(p.a, of_rows);
    const double *column_scales = scales_of(p.a, of_columns);
    const host_matrix a = scaled_matrix(p.a, 1);
    number *b = new_array(a.rows, sizeof *b);
    number *x = new_array(a.rows, sizeof *x);
    for (int64_t i = 0; i < a.rows; i++) {
        b[i] = p.b[i] * row_scales[i];
        x[i] = p.x[i] / column_scales[i];
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            a.values[k] *= row_scales[i] * column_scales[a.columns[k]];
    }
    return (solved_problem){a, b, x};
}

host_matrix with_hanging_points(host_matrix a, int side, double scale)
{
    const number one = 1;
    generator random = {.state = 5};
    host_matrix t = start_matrix(a.rows, a.rows, 2 * a.rows);
    host_matrix constraints = start_matrix(a.rows, a.rows, 3 * a.rows);
    for (int64_t i = 0; i < a.rows; i++) {
        const bool hangs =
            i % side % 2 == 1 && i % side + 1 < side && random_below(&random, 2) == 0;
        for (int64_t j = i - hangs; j <= i + hangs; j++) {
            if (j != i || !hangs)
                add_entry(&t, j, hangs ? 0.5 : 1);
            if (hangs)
                add_entry(&constraints, j, j == i ? scale : -scale / 2);
        }
        end_row(&t);
        end_row(&constraints);
    }
    return reference_csrgemm(
        (reference_terms){RAP_VALUE_DOUBLE, &one, reference_op(t, RAP_OP_TRANSPOSE),
                          reference_product(RAP_VALUE_DOUBLE, a, t), &one, constraints});
}

solved_problem manufactured(host_matrix a)
{
    number *x = new_array(a.rows, sizeof *x);
    for (int64_t i = 0; i < a.rows; i++)
        x[i] = 2 + sin(5.0 * (double)i / (double)a.rows);
    return (solved_problem){a, reference_spmv(a, x), x};
}

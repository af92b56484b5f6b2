#include "amg/system_matrices.h"

#include "support/blocks.h"
#include "support/reference.h"

enum { LAYERS = 3, CORNERS = 8, SPACE = 3 };

/* The integral over a cell of corner a's slope along i times corner b's along j. */
static double slope_product(const double *sizes, int a, int i, int b, int j)
{
    double product = 1;
    for (int axis = 0; axis < SPACE; axis++) {
        const double sign_a = a >> axis & 1 ? 1 : -1;
        const double sign_b = b >> axis & 1 ? 1 : -1;
        if (axis == i && axis == j)
            product *= sign_a * sign_b / sizes[axis];
        else if (axis == i || axis == j)
            product *= (axis == i ? sign_a : sign_b) / 2;
        else
            product *= sizes[axis] * (sign_a == sign_b ? 2 : 1) / 6;
    }
    return product;
}

static double stiffness(const double *sizes, int a, int i, int b, int j)
{
    double value = 1.5 * slope_product(sizes, a, i, b, j) + slope_product(sizes, a, j, b, i);
    for (int k = 0; i == j && k < SPACE; k++)
        value += slope_product(sizes, a, k, b, k);
    return value;
}

/* Nodes run through the thickness first, then along y and x. Those at x = 0 have negative numbers.
 */
static int64_t node_at(int side, const int *place)
{
    return ((int64_t)(place[0] - 1) * (side + 1) + place[1]) * (LAYERS + 1) + place[2];
}

static void place_of(int side, int64_t node, int *place)
{
    place[2] = (int)(node % (LAYERS + 1));
    place[1] = (int)(node / (LAYERS + 1) % (side + 1));
    place[0] = (int)(node / (LAYERS + 1) / (side + 1)) + 1;
}

/* The cell that has the row's node as its corner a, if there is one. */
static void add_cell(host_matrix *matrix, int side, const double *sizes, int64_t row, int a)
{
    const int cells[] = {side, side, LAYERS};
    int origin[SPACE];
    place_of(side, row / SPACE, origin);
    for (int axis = 0; axis < SPACE; axis++) {
        origin[axis] -= a >> axis & 1;
        if (origin[axis] < 0 || origin[axis] == cells[axis])
            return;
    }
    for (int b = 0; b < CORNERS; b++) {
        const int place[] = {origin[0] + (b & 1), origin[1] + (b >> 1 & 1), origin[2] + (b >> 2)};
        for (int j = 0; place[0] > 0 && j < SPACE; j++)
            add_entry(matrix, node_at(side, place) * SPACE + j,
                      stiffness(sizes, a, (int)(row % SPACE), b, j));
    }
}

plate thin_plate(int side, double thickness)
{
    const double sizes[] = {1.0 / side, 1.0 / side, thickness / LAYERS};
    plate made = {.nodes = (int64_t)side * (side + 1) * (LAYERS + 1)};
    const int64_t rows = made.nodes * SPACE;
    host_matrix repeating = start_matrix(rows, rows, rows * CORNERS * CORNERS * SPACE);
    made.coordinates = new_array(rows, sizeof *made.coordinates);
    for (int64_t row = 0; row < rows; row++) {
        int place[SPACE];
        place_of(side, row / SPACE, place);
        made.coordinates[row % SPACE * made.nodes + row / SPACE] =
            place[row % SPACE] * sizes[row % SPACE];
        for (int corner = 0; corner < CORNERS; corner++)
            add_cell(&repeating, side, sizes, row, corner);
        end_row(&repeating);
    }
    made.a = reference_product(RAP_VALUE_DOUBLE, repeating, identity_matrix(rows));
    return made;
}

const rap_dense *plate_modes(rap_context *ctx, plate shape, int64_t first, int64_t count)
{
    number *part = new_array(count * SPACE, sizeof *part);
    rap_dense *modes = NULL;
    for (int64_t k = 0; k < count * SPACE; k++)
        part[k] = shape.coordinates[k / count * shape.nodes + first + k % count];
    const rap_array array = {.rows = count, .cols = SPACE};
    ASSERT_OK(ctx, rap_rigid_body_modes(new_dense(ctx, array, part, WRAP_NATIVE), &modes));
    return keep_dense(modes);
}

host_matrix mixed_system(host_matrix scalar, int size)
{
    number *mixing = new_array((int64_t)size * size, sizeof *mixing);
    for (int k = 0; k < size * size; k++)
        mixing[k] = 1 + (k / size == k % size) * (1 + k % size) / 16.0;
    return kronecker(scalar, (block_shape){size, size}, mixing);
}

host_matrix driven_system(int rows)
{
    const host_matrix a = kronecker(grid(rows), (block_shape){2, 2}, (const number[]){1, 0, 0, 1});
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            if (a.columns[k] == (i ^ 1))
                a.values[k] = i % 2 ? -0x1p-20 : 64;
    return a;
}

host_matrix by_kind(host_matrix interleaved, int size, const int32_t **kinds)
{
    const int64_t points = interleaved.rows / size;
    int32_t *of_row = new_array(interleaved.rows, sizeof *of_row);
    host_matrix a = start_matrix(interleaved.rows, interleaved.cols, interleaved.nnz);
    for (int64_t i = 0; i < interleaved.rows; i++) {
        const int64_t from = i % points * size + i / points;
        of_row[i] = 7 - 9 * (int32_t)(i / points);
        for (int64_t k = interleaved.offsets[from]; k < interleaved.offsets[from + 1]; k++)
            add_entry(&a, interleaved.columns[k] % size * points + interleaved.columns[k] / size,
                      interleaved.values[k]);
        end_row(&a);
    }
    *kinds = of_row;
    return a;
}

host_matrix phase_field(int points, double step)
{
    const host_matrix k = grid(points);
    const double mass = 1e-3;
    host_matrix a = start_matrix(2 * k.rows, 2 * k.rows, 4 * k.nnz);
    for (int64_t row = 0, i = 0; row < 2 * k.rows; i = ++row / 2) {
        const double well = 0.2 * mass * cos((double)i / 100);
        for (int64_t at = k.offsets[i]; at < k.offsets[i + 1]; at++) {
            const bool is_own = k.columns[at] == i;
            add_entry(&a, 2 * k.columns[at],
                      row % 2 ? -0.1 * k.values[at] - is_own * well : is_own * mass);
            add_entry(&a, 2 * k.columns[at] + 1,
                      row % 2 ? is_own * mass : 1e-2 * step * k.values[at]);
        }
        end_row(&a);
    }
    return a;
}

enum { AXES = 3, BEAM_UNKNOWNS = 6 };

/* The six strains of a beam of length 1 along an axis, weighted for a slenderness of 50. Each has
 * all unknowns of both ends, so that the blocks are whole. `from` is negative for the ground. */
static void add_beam(host_matrix *strains, int64_t from, int64_t to, int axis)
{
    const double bending = 0.02;
    for (int strain = 0; strain < BEAM_UNKNOWNS; strain++) {
        const bool is_shear = strain < AXES && strain != axis;
        const double weight = strain == axis ? 1 : is_shear ? sqrt(12) * bending : bending;
        const int turn = is_shear ? 2 * AXES - strain - axis : -1;
        const double lever = strain == (axis + 1) % AXES ? -0.5 : 0.5;
        for (int k = from < 0 ? BEAM_UNKNOWNS : 0; k < 2 * BEAM_UNKNOWNS; k++) {
            const int unknown = k % BEAM_UNKNOWNS;
            const double sign = k < BEAM_UNKNOWNS ? -1 : 1;
            add_entry(strains, (k < BEAM_UNKNOWNS ? from : to) * BEAM_UNKNOWNS + unknown,
                      weight * (sign * (unknown == strain) + lever * (unknown == turn)));
        }
        end_row(strains);
    }
}

lattice beam_lattice(int height, int side)
{
    const int64_t strides[] = {(int64_t)side * side, side, 1};
    const int64_t counts[] = {height, side, side};
    lattice made = {.nodes = height * strides[0]};
    const int64_t rows = made.nodes * BEAM_UNKNOWNS;
    host_matrix strains = start_matrix(AXES * rows, rows, AXES * rows * 2 * BEAM_UNKNOWNS);
    made.coordinates = new_array(AXES * made.nodes, sizeof *made.coordinates);
    for (int64_t node = 0; node < made.nodes; node++) {
        for (int axis = 0; axis < AXES; axis++) {
            const int64_t position = node / strides[axis] % counts[axis];
            made.coordinates[axis * made.nodes + node] = (double)position;
            if (position > 0 || axis == 0)
                add_beam(&strains, node - strides[axis], node, axis);
        }
    }
    made.a = reference_product(RAP_VALUE_DOUBLE, reference_op(strains, RAP_OP_TRANSPOSE), strains);
    return made;
}

const rap_dense *lattice_modes(rap_context *ctx, lattice shape, int64_t first, int64_t count)
{
    number *points = new_array(AXES * count, sizeof *points);
    for (int64_t k = 0; k < AXES * count; k++)
        points[k] = shape.coordinates[k / count * shape.nodes + first + k % count];
    const rap_array array = {.rows = count, .cols = AXES};
    rap_dense *modes = NULL;
    ASSERT_OK(ctx, rap_rigid_body_modes_with_rotations(new_dense(ctx, array, points, WRAP_NATIVE),
                                                       &modes));
    return keep_dense(modes);
}

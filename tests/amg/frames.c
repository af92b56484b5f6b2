/* Beams, whose nodes have rotations beside their displacements. */
#include "amg/cycle_checks.h"
#include "amg/matrices.h"
#include "amg/suite.h"
#include "support/reference.h"

enum { SPACE = 3, UNKNOWNS = 6, NODES = 120, ROWS = UNKNOWNS * NODES };

/* The nodes lie on a coil. */
static double position(int64_t node, int64_t axis)
{
    const double angle = (double)node / 2;
    return axis == 0 ? 2 * cos(angle) : axis == 1 ? 2 * sin(angle) : angle / 8;
}

/* A strain of the beam from `node` to the next: the difference of an unknown, less what the mean
 * rotation explains of it. */
static void add_strain(host_matrix *strains, int64_t node, int64_t unknown)
{
    const int64_t next = (unknown + 1) % SPACE;
    const int64_t last = (unknown + 2) % SPACE;
    for (int64_t end = node; end <= node + 1; end++) {
        const int64_t turn = end * UNKNOWNS + SPACE;
        add_entry(strains, end * UNKNOWNS + unknown, end == node ? -1 : 1);
        if (unknown >= SPACE)
            continue;
        add_entry(strains, turn + next, (position(node, last) - position(node + 1, last)) / 2);
        add_entry(strains, turn + last, (position(node + 1, next) - position(node, next)) / 2);
    }
    end_row(strains);
}

/* Springs hold the first node, if it is held. */
static host_matrix coil(bool is_held)
{
    host_matrix strains = start_matrix(ROWS, ROWS, (int64_t)ROWS * UNKNOWNS);
    for (int64_t k = 0; k < ROWS - UNKNOWNS; k++)
        add_strain(&strains, k / UNKNOWNS, k % UNKNOWNS);
    for (int64_t k = 0; is_held && k < UNKNOWNS; k++) {
        add_entry(&strains, k, 1);
        end_row(&strains);
    }
    return reference_product(DOUBLE_32.value, reference_op(strains, RAP_OP_TRANSPOSE), strains);
}

static const rap_dense *modes_of_coil(rap_context *ctx, int64_t dimensions)
{
    number *points = new_array(NODES * dimensions, sizeof *points);
    for (int64_t k = 0; k < NODES * dimensions; k++)
        points[k] = position(k % NODES, k / NODES);
    const rap_array shape = {.rows = NODES, .cols = dimensions};
    rap_dense *modes = NULL;
    ASSERT_OK(ctx, rap_rigid_body_modes_with_rotations(new_dense(ctx, shape, points, WRAP_NATIVE),
                                                       &modes));
    return keep_dense(modes);
}

START_TEST(the_modes_strain_no_beam)
{
    const number *modes = read_dense(modes_of_coil(new_context(), SPACE));
    const host_matrix a = coil(false);
    for (int64_t mode = 0; mode < UNKNOWNS; mode++) {
        const number *motion = modes + mode * ROWS;
        const number *forces = reference_spmv(a, motion);
        ck_assert_double_ge(creal(reference_dot(motion, motion, ROWS)), NODES);
        ck_assert_double_le(creal(reference_dot(forces, forces, ROWS)), 1e-24);
    }
}

START_TEST(a_plane_has_one_rotation)
{
    const int64_t unknowns = 3;
    const number *turn = read_dense(modes_of_coil(new_context(), 2)) + 2 * unknowns * NODES;
    for (int64_t node = 0; node < NODES; node++) {
        const number expected[] = {turn[0] - (position(node, 1) - position(0, 1)),
                                   turn[1] + (position(node, 0) - position(0, 0)), 1};
        assert_values_near(turn + node * unknowns, expected, unknowns, 1e-14);
    }
}

START_TEST(the_modes_save_most_iterations)
{
    rap_context *ctx = new_context();
    const matrix_form form = {.type = DOUBLE_32};
    rap_amg_options options = {.block_size = UNKNOWNS, .coarse_rows = 60};
    const hierarchy without = new_hierarchy(ctx, coil(true), form, options);
    options.near_nullspace = modes_of_coil(ctx, SPACE);
    const hierarchy h = new_hierarchy(ctx, coil(true), form, options);
    const number *exact = noise(&h, 1, 1);
    const number *b = reference_spmv(h.a, exact);
    const rap_solve_options tight = {.tolerance = 1e-11};
    const solution s = try_solve(&h, b, NULL, tight);
    ASSERT_OK(ctx, s.status);
    assert_values_near(s.x, exact, ROWS, 1e-6);
    ck_assert_int_lt(2 * s.report.iterations,
                     try_solve(&without, b, NULL, tight).report.iterations);
}

void add_frame_tests(TCase *tests)
{
    tcase_add_test(tests, the_modes_strain_no_beam);
    tcase_add_test(tests, a_plane_has_one_rotation);
    tcase_add_test(tests, the_modes_save_most_iterations);
}

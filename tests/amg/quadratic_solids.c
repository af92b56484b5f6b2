/* The linear space of solids of quadratic elements. */
#include "amg/element_matrices.h"
#include "amg/suite.h"
#include "support/random.h"
#include "support/reference.h"

#include <math.h>

static const element_box BOXES[] = {{.dimensions = 3, .order = 2, .cells = LARGE_SOLID_CUBE},
                                    {.dimensions = 2, .order = 2, .cells = LARGE_SOLID_SQUARE}};

static hierarchy typed_hierarchy(supported solid, test_type type, rap_amg_options options)
{
    rap_context *ctx = new_context();
    options.coarse_rows = FEW_COARSE_ROWS;
    options.near_nullspace = modes_of(ctx, type.value, solid, 0, solid.a.rows);
    return new_hierarchy(ctx, solid.a, (matrix_form){.type = type}, options);
}

static hierarchy by_default(supported solid)
{
    return typed_hierarchy(solid, DOUBLE_32, (rap_amg_options){0});
}

static bool is_low_order(const hierarchy *h)
{
    return level_report(h->amg, 0).is_low_order;
}

static int64_t iterations_by_aggregation(supported solid)
{
    const hierarchy h =
        typed_hierarchy(solid, DOUBLE_32, (rap_amg_options){.aggressive_levels = RAP_NONE});
    ck_assert(!is_low_order(&h));
    return count_iterations(&h);
}

static void assert_finds_x(const hierarchy *h)
{
    generator random = {.type = RAP_VALUE_DOUBLE, .inexact = true};
    const number *x = random_numbers(&random, h->a.rows);
    const solution s = try_solve(h, reference_spmv(h->a, x), NULL, (rap_solve_options){0});
    ASSERT_OK(h->ctx, s.status);
    assert_values_near(s.x, x, h->a.rows, 1e-5);
}

/* The vertices at x = 0 are fixed, and those on the other faces stay. */
START_TEST(the_next_level_is_the_free_vertices)
{
    const element_box shape = BOXES[_i % 2];
    const supported solid = box_solid((solid_box){.box = shape, .poisson = _i < 2 ? 0.3 : 0.49});
    const hierarchy h = by_default(solid);
    ck_assert(is_low_order(&h) && !level_report(h.amg, 1).is_low_order);
    ck_assert_int_eq(
        level_report(h.amg, 1).rows,
        llround(shape.dimensions * shape.cells * pow(shape.cells + 1, shape.dimensions - 1)));
    ck_assert_double_le(amg_report(h.amg).operator_complexity, 1.2);
    ck_assert_int_le(count_iterations(&h), iterations_by_aggregation(solid));
    assert_finds_x(&h);
}

/* It is zero in the fixed rows, and no part of it is a rigid motion. */
static double trilinear(int64_t row, int64_t side)
{
    const int64_t x = row / 3 % side;
    const int64_t y = row / 3 / side % side;
    const int64_t z = row / 3 / side / side;
    return (double)(x * (y + row % 3 - 1) * (z + 5));
}

START_TEST(p_interpolates_trilinear_displacements_exactly)
{
    const int64_t side = 2 * LARGE_SOLID_CUBE + 1;
    const hierarchy h = by_default(box_solid((solid_box){.box = BOXES[0]}));
    const host_matrix p = read_matrix(level_report(h.amg, 0).p);
    number *at_vertices = new_array(p.cols, sizeof *at_vertices);
    for (int64_t row = 0; row < p.rows; row++)
        for (int64_t k = p.offsets[row]; k < p.offsets[row + 1]; k++)
            if (p.values[k] == 1)
                at_vertices[p.columns[k]] = trilinear(row, side);
    const number *found = reference_spmv(p, at_vertices);
    for (int64_t row = 0; row < p.rows; row++)
        ck_assert(found[row] == trilinear(row, side));
}

START_TEST(eliminated_supports_keep_the_linear_space)
{
    const element_box shape = {.dimensions = 2, .order = 2, .cells = LARGE_SOLID_SQUARE + 2};
    const supported solid = box_solid((solid_box){.box = shape, .eliminates = true});
    const hierarchy h = by_default(solid);
    ck_assert(is_low_order(&h));
    ck_assert_int_le(count_iterations(&h), iterations_by_aggregation(solid));
    assert_finds_x(&h);
}

START_TEST(flat_elements_keep_their_nodes)
{
    solid_box shape = {.box = BOXES[1]};
    shape.box.flat_layers = 2;
    const supported solid = box_solid(shape);
    const hierarchy h = by_default(solid);
    ck_assert(is_low_order(&h));
    ck_assert_int_gt(level_report(h.amg, 1).rows,
                     2 * (LARGE_SOLID_SQUARE + 1) * (LARGE_SOLID_SQUARE + 4));
    ck_assert_int_le(count_iterations(&h), iterations_by_aggregation(solid) + 2);
}

/* A mesh of flat elements; and modes that put no node midway, as in a hierarchical basis. */
START_TEST(the_pattern_alone_does_not_decide)
{
    solid_box shape = {.box = BOXES[0]};
    shape.box.flat_layers = _i == 0 ? LARGE_SOLID_CUBE : 0;
    const supported solid = box_solid(shape);
    generator random = {.type = RAP_VALUE_DOUBLE, .inexact = true};
    const number *noise = random_numbers(&random, solid.a.rows);
    for (int64_t row = 0; _i == 1 && row < solid.a.rows; row++)
        solid.modes[(row + 1) * SOLID_MODES - 1] = noise[row];
    const hierarchy h = by_default(solid);
    ck_assert(!is_low_order(&h));
}

START_TEST(each_type_updates_at_each_depth)
{
    const test_type type = sampled_type_at(_i);
    const supported solid = box_solid((solid_box){.box = BOXES[1]});
    hierarchy h = typed_hierarchy(solid, type, (rap_amg_options){0});
    for (rap_reuse depth = RAP_REUSE_GALERKIN; depth <= RAP_REUSE_WEIGHTS; depth++) {
        const double poisson = 0.1 * (int)depth;
        const host_matrix next = box_solid((solid_box){.box = BOXES[1], .poisson = poisson}).a;
        const rap_context_report before = context_report(h.ctx);
        ASSERT_OK(h.ctx, update_values(&h, next, depth));
        assert_only_numeric_work(h.ctx, before);
        ck_assert_int_eq(is_low_order(&h), !is_complex(type.value));
        assert_galerkin_levels(&h);
        ck_assert_int_le(solve_ones(&h, (rap_solve_options){.tolerance = 1e-2}), 8);
    }
}

/* These elements have 16 blocks a row. */
START_TEST(a_node_reaches_three_aggregates_on_a_large_level)
{
    const supported solid = box_solid((solid_box){.box = BOXES[1], .poisson = 0.3});
    const hierarchy h =
        typed_hierarchy(solid, DOUBLE_32, (rap_amg_options){.aggressive_levels = RAP_NONE});
    const host_matrix p = read_matrix(level_report(h.amg, 0).p);
    int64_t longest = 0;
    for (int64_t i = 0; i < p.rows; i++)
        longest =
            p.offsets[i + 1] - p.offsets[i] > longest ? p.offsets[i + 1] - p.offsets[i] : longest;
    ck_assert_int_eq(longest, 3 * solid.mode_count);
    ck_assert_int_le(count_iterations(&h), 15);
    assert_finds_x(&h);
}

void add_quadratic_solid_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_next_level_is_the_free_vertices, 0, test_size(4, 1));
    if (test_is_small())
        return;
    tcase_add_test(tests, p_interpolates_trilinear_displacements_exactly);
    tcase_add_test(tests, eliminated_supports_keep_the_linear_space);
    tcase_add_test(tests, a_node_reaches_three_aggregates_on_a_large_level);
    tcase_add_test(tests, flat_elements_keep_their_nodes);
    tcase_add_loop_test(tests, the_pattern_alone_does_not_decide, 0, 2);
    tcase_add_loop_test(tests, each_type_updates_at_each_depth, 0, sampled_type_count());
}

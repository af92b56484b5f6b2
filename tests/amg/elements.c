/* The defaults on finite elements: the linear space of high order, and aggressive coarsening. */
#include "amg/element_matrices.h"
#include "amg/hard_matrices.h"
#include "amg/suite.h"
#include "support/random.h"
#include "support/reference.h"

#include <math.h>

static const element_box SQUARE = {.dimensions = 2, .order = 2, .cells = LARGE_Q2_CELLS};
static const element_box CUBE = {.dimensions = 3, .order = 2, .cells = 12};
static const rap_amg_options NEITHER = {.aggressive_levels = RAP_NONE};

static hierarchy by_default(host_matrix a)
{
    return new_plain_hierarchy(a, options_for_elements());
}

static bool is_low_order(const hierarchy *h)
{
    return level_report(h->amg, 0).is_low_order;
}

static int64_t iterations_with_neither(host_matrix a)
{
    const hierarchy h = new_plain_hierarchy(a, NEITHER);
    ck_assert(!is_low_order(&h) && !level_report(h.amg, 0).is_aggressive);
    return count_iterations(&h);
}

START_TEST(quadratic_elements_are_coarsened_to_their_vertices)
{
    const element_box shape = _i == 0 ? SQUARE : CUBE;
    const hierarchy h = by_default(box_elements(shape));
    ck_assert(is_low_order(&h) && !level_report(h.amg, 1).is_low_order);
    ck_assert_double_le((double)level_report(h.amg, 1).rows,
                        pow(shape.cells + 1, shape.dimensions));
    ck_assert_int_le(count_iterations(&h), iterations_with_neither(h.a) + 3);
    assert_galerkin_levels(&h);
}

/* Nodes in the outer cells are left out: a vertex on the boundary looks like an edge. */
static bool is_inner(int64_t place)
{
    return place >= 2 && place <= 2 * SQUARE.cells - 2;
}

START_TEST(p_interpolates_bilinear_functions_exactly)
{
    const int64_t side = 2 * SQUARE.cells + 1;
    const hierarchy h = by_default(box_elements(SQUARE));
    const host_matrix p = read_matrix(level_report(h.amg, 0).p);
    number *at_vertices = new_array(p.cols, sizeof *at_vertices);
    for (int64_t y = 2; is_inner(y); y += 2)
        for (int64_t x = 2; is_inner(x); x += 2)
            at_vertices[p.columns[p.offsets[y * side + x]]] = (double)((x + 3) * (y - 7));
    const number *found = reference_spmv(p, at_vertices);
    for (int64_t y = 2; is_inner(y); y++)
        for (int64_t x = 2; is_inner(x); x++)
            ck_assert(found[y * side + x] == (double)((x + 3) * (y - 7)));
}

static number in_si_units(int64_t row, int64_t col, number value, const void *user)
{
    (void)col, (void)user;
    return row % (2 * SQUARE.cells + 1) == 0 ? value : 1e11 * value;
}

START_TEST(x_is_right_in_fixed_rows_of_another_scale)
{
    const hierarchy h = by_default(changed(box_elements(SQUARE), in_si_units, NULL));
    generator random = {.inexact = true};
    number *x = random_numbers(&random, h.a.rows);
    for (int64_t i = 0; i < h.a.rows; i++)
        x[i] = creal(x[i]);
    const solution s = try_solve(&h, reference_spmv(h.a, x), NULL, (rap_solve_options){0});
    ck_assert(is_low_order(&h));
    ASSERT_OK(h.ctx, s.status);
    assert_values_near(s.x, x, h.a.rows, 1e-6);
}

START_TEST(unsorted_rows_get_the_same_p)
{
    const hierarchy h = by_default(box_elements(SQUARE));
    const hierarchy other = by_default(with_rows_reversed(h.a));
    assert_matrix_near(read_matrix(level_report(other.amg, 0).p),
                       read_matrix(level_report(h.amg, 0).p), 0);
}

/* Vertices alone would need hundreds of iterations. */
START_TEST(a_boundary_layer_keeps_its_nodes)
{
    element_box shape = SQUARE;
    shape.flat_layers = 1 + 2 * _i;
    const hierarchy h = by_default(box_elements(shape));
    ck_assert(is_low_order(&h));
    ck_assert_int_le(count_iterations(&h), 3 * iterations_with_neither(h.a) / 2);
}

/* Two uncoupled unknowns at each node, in a pattern of whole blocks. */
static host_matrix with_two_unknowns(host_matrix a)
{
    host_matrix both = start_matrix(2 * a.rows, 2 * a.cols, 4 * a.nnz);
    for (int64_t i = 0; i < 2 * a.rows; i++) {
        for (int64_t k = 2 * a.offsets[i / 2]; k < 2 * a.offsets[i / 2 + 1]; k++)
            add_entry(&both, 2 * a.columns[k / 2] + k % 2, k % 2 == i % 2 ? a.values[k / 2] : 0);
        end_row(&both);
    }
    return both;
}

START_TEST(the_pattern_alone_does_not_decide)
{
    element_box shape = SQUARE;
    shape.is_hierarchical = _i == 0;
    const host_matrix a = box_elements(shape);
    const hierarchy h = by_default(_i == 0 ? a : with_two_unknowns(a));
    ck_assert(!is_low_order(&h));
}

START_TEST(each_real_type_updates_the_linear_space)
{
    const test_type type = type_at(_i);
    if (is_complex(type.value))
        return;
    element_box later = SQUARE;
    later.flat_layers = 1;
    hierarchy h = new_hierarchy(new_context(), box_elements(later), (matrix_form){.type = type},
                                options_for_elements());
    ASSERT_OK(h.ctx, update_values(&h, box_elements(SQUARE), RAP_REUSE_GALERKIN));
    ck_assert(is_low_order(&h));
    assert_galerkin_levels(&h);
    ck_assert_int_le(solve_ones(&h, (rap_solve_options){.tolerance = 1e-2}), 8);
}

START_TEST(tetrahedra_are_coarsened_aggressively)
{
    const hierarchy h = by_default(skewed_tetrahedra(17));
    ck_assert(level_report(h.amg, 0).is_aggressive);
    ck_assert_double_le(amg_report(h.amg).operator_complexity, 1.5);
    ck_assert_int_le(count_iterations(&h), iterations_with_neither(h.a) + 2);
}

START_TEST(flat_hexahedra_are_not_coarsened_aggressively)
{
    const hierarchy h = by_default(
        box_elements((element_box){.dimensions = 3, .order = 1, .cells = 20, .flat_layers = _i}));
    ck_assert_int_eq(level_report(h.amg, 0).is_aggressive, _i == 0);
}

void add_element_tests(TCase *tests)
{
    tcase_add_loop_test(tests, quadratic_elements_are_coarsened_to_their_vertices, 0,
                        test_size(2, 1));
    tcase_add_test(tests, p_interpolates_bilinear_functions_exactly);
    tcase_add_test(tests, unsorted_rows_get_the_same_p);
    if (test_is_small())
        return;
    tcase_add_test(tests, x_is_right_in_fixed_rows_of_another_scale);
    tcase_add_loop_test(tests, a_boundary_layer_keeps_its_nodes, 0, 3);
    tcase_add_loop_test(tests, the_pattern_alone_does_not_decide, 0, 2);
    tcase_add_loop_test(tests, each_real_type_updates_the_linear_space, 0, type_count());
    tcase_add_test(tests, tetrahedra_are_coarsened_aggressively);
    tcase_add_loop_test(tests, flat_hexahedra_are_not_coarsened_aggressively, 0, 4);
}

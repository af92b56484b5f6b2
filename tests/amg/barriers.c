/* Regions behind barriers, whose modes are tiny but not null. A small residual does not show
 * whether they are right, so every test checks x. */
#include "amg/contrast_matrices.h"
#include "amg/hard_matrices.h"
#include "amg/suite.h"
#include "support/reference.h"

#include <math.h>

static layers square(double contrast)
{
    const int side = test_size(120, 20);
    return (layers){.length = side, .width = side, .contrast = contrast};
}

static void assert_solves(const hierarchy *h, solved_problem p, rap_solve_options options,
                          double error)
{
    const solution s = try_solve(h, p.b, NULL, options);
    ASSERT_OK(h->ctx, s.status);
    assert_values_near(s.x, p.x, p.a.rows, error);
}

/* As PETSc solves by default. */
static const rap_solve_options BY_CYCLE = {
    .krylov = RAP_KRYLOV_GMRES, .norm = RAP_NORM_PRECONDITIONED, .tolerance = 1e-5};

START_TEST(the_middle_layer_is_right)
{
    const layers shapes[] = {square(test_size(1, 10) * 1e11),
                             {.length = test_size(2000, 200), .width = 1, .contrast = 1e10},
                             {.length = 10000, .width = 10, .contrast = 3e6},
                             {.length = 300, .width = 300, .contrast = 1e10},
                             {.length = 100, .width = 100, .contrast = 1e12, .is_thin = true}};
    const solved_problem p = layered_flow(shapes[_i / MAIN_METHODS]);
    const hierarchy h =
        new_plain_hierarchy(p.a, (rap_amg_options){.method = METHODS[_i % MAIN_METHODS]});
    assert_solves(&h, p, (rap_solve_options){0}, 0.01);
    assert_solves(&h, p, BY_CYCLE, 0.01);
}

START_TEST(a_negative_definite_barrier_is_right)
{
    solved_problem p = layered_flow(square(1e11));
    p.a = scaled_matrix(p.a, -1);
    p.b = reference_spmv(p.a, p.x);
    const hierarchy h = new_plain_hierarchy(p.a, (rap_amg_options){.method = METHODS[_i]});
    assert_solves(&h, p, BY_CYCLE, 0.01);
}

START_TEST(a_soft_layer_in_a_structure_is_right)
{
    const layers shape = {.length = test_size(60, 30), .width = test_size(24, 8), .contrast = 1e12};
    const solved_problem p = layered_truss(shape);
    rap_context *ctx = new_context();
    const rap_amg_options options = {.block_size = 2,
                                     .near_nullspace = truss_modes(ctx, shape, 0, p.a.rows)};
    const hierarchy h = new_hierarchy(ctx, p.a, (matrix_form){.type = DOUBLE_32}, options);
    assert_solves(&h, p, (rap_solve_options){0}, 0.01);
}

/* The middle layer must turn, and P holds no rotation. */
START_TEST(a_structure_without_the_right_modes_is_right_or_fails)
{
    const layers shape = {.length = test_size(40, 20), .width = test_size(16, 6), .contrast = 1e8};
    solved_problem p = layered_truss(shape);
    number *x = new_array(p.a.rows, sizeof *x);
    for (int64_t i = 0; i < p.a.rows; i++) {
        const int64_t along = i / 2 / shape.width;
        const int64_t across = i / 2 % shape.width;
        if (5 * along / shape.length == 2)
            x[i] = (double)(i % 2 ? along - shape.length / 2 : shape.width / 2 - across) / 8;
        x[i] += 1;
    }
    p = (solved_problem){p.a, reference_spmv(p.a, x), x};
    const scale_pattern scales = _i == 2 ? OVER_ROOT_OF_DIAGONAL : UNSCALED;
    p = with_scales(p, scales, scales);
    rap_context *ctx = new_context();
    const rap_amg_options options = {.block_size = _i > 0 ? 2 : 1,
                                     .near_nullspace =
                                         _i == 2 ? truss_modes(ctx, shape, 0, p.a.rows) : NULL};
    const hierarchy h = new_hierarchy(ctx, p.a, (matrix_form){.type = DOUBLE_32}, options);
    const solution s = try_solve(&h, p.b, NULL, (rap_solve_options){0});
    if (s.status == RAP_SUCCESS)
        assert_values_near(s.x, p.x, p.a.rows, 0.02);
    else
        ck_assert_str_ne(s.report.advice, "");
}

/* Rounding the matrix moves x as the contrast nears 1 / eps. The reference is free of that. */
START_TEST(any_contrast_is_right_or_fails)
{
    const test_type type = type_at(_i);
    const bool is_rough = is_single(type.value);
    for (int digits = 0; digits <= 20; digits += test_size(1, 4)) {
        const size_t mark = keep_mark();
        const solved_problem p = layered_flow((layers){40, 20, .contrast = pow(10, digits)});
        const hierarchy h =
            new_hierarchy(new_context(), p.a, (matrix_form){.type = type}, (rap_amg_options){0});
        const solution s = try_solve(&h, p.b, NULL, (rap_solve_options){0});
        if (digits <= (is_rough ? 4 : 12))
            ASSERT_OK(h.ctx, s.status);
        if (s.status == RAP_SUCCESS)
            assert_values_near(s.x, p.x, p.a.rows, 0.02);
        else
            ck_assert_str_ne(s.report.advice, "");
        release_to(mark);
    }
}

START_TEST(a_guess_with_a_small_residual_is_not_taken_for_solved)
{
    const solved_problem p = layered_flow(square(1e10));
    number *guess = new_array(p.a.rows, sizeof *guess);
    for (int64_t i = 0; i < p.a.rows; i++)
        guess[i] = p.x[i] + 0.2 * fmin(creal(p.x[i]), 1 - creal(p.x[i]));
    const hierarchy h = new_plain_hierarchy(p.a, (rap_amg_options){0});
    const rap_solve_options plain = {.norm = RAP_NORM_PLAIN};
    ck_assert_int_eq(try_solve(&h, p.b, guess, plain).report.iterations, 0);
    const solution cut = try_solve(&h, p.b, guess, (rap_solve_options){.max_iterations = RAP_NONE});
    ASSERT_STATUS(h.ctx, cut.status, RAP_ERROR_NOT_CONVERGED, "iteration limit");
    const solution s = try_solve(&h, p.b, guess, (rap_solve_options){0});
    ASSERT_OK(h.ctx, s.status);
    assert_values_near(s.x, p.x, p.a.rows, 1e-4);
    ck_assert(s.report.estimated_error > 0 && s.report.estimated_error <= 1e-5);
}

typedef struct move {
    layers before, after;
} move;

enum { MOVES = 3 };

static move move_at(int i)
{
    move moves[MOVES] = {
        {square(1), square(1e6)}, {square(1e8), square(1e8)}, {square(1), square(1e8)}};
    moves[1].after.shift = 2;
    moves[2].after.is_thin = true;
    return moves[i];
}

START_TEST(auto_sees_a_barrier_appear_or_move)
{
    const move change = move_at(_i / MAIN_METHODS);
    const solved_problem p = layered_flow(change.after);
    hierarchy h = new_plain_hierarchy(layered_flow(change.before).a,
                                      (rap_amg_options){.method = METHODS[_i % MAIN_METHODS]});
    ASSERT_OK(h.ctx, update_values(&h, p.a, RAP_REUSE_AUTO));
    ck_assert_int_eq(amg_report(h.amg).reuse, RAP_REUSE_REBUILD);
    assert_solves(&h, p, BY_CYCLE, _i % MAIN_METHODS ? 5e-3 : 1e-3);
}

/* No link becomes faint enough to tell. A large matrix is judged by a sample of its rows. */
START_TEST(auto_sees_broad_changes_in_the_diagonal)
{
    const int side = _i ? 300 : 40;
    hierarchy h = new_plain_hierarchy(layered_flow((layers){side, side, .contrast = 1}).a,
                                      (rap_amg_options){0});
    const layers mild = {side, side, .contrast = 300};
    const layers tight = {side, side, .contrast = 3000};
    ASSERT_OK(h.ctx, update_values(&h, layered_flow(mild).a, RAP_REUSE_AUTO));
    ck_assert_int_eq(amg_report(h.amg).reuse, RAP_REUSE_GALERKIN);
    ASSERT_OK(h.ctx, update_values(&h, layered_flow(tight).a, RAP_REUSE_AUTO));
    ck_assert_int_eq(amg_report(h.amg).reuse, RAP_REUSE_REBUILD);
}

/* Through a fixed depth, or without any update. */
START_TEST(levels_that_do_not_fit_give_no_wrong_x)
{
    const move change = move_at(_i / 2);
    const solved_problem p = layered_flow(change.after);
    hierarchy h = new_plain_hierarchy(layered_flow(change.before).a, (rap_amg_options){0});
    if (_i % 2) {
        h.a = p.a;
        write_values(h.matrix, p.a.values);
    } else {
        ASSERT_OK(h.ctx, update_values(&h, p.a, RAP_REUSE_GALERKIN));
        ck_assert(amg_report(h.amg).notes & RAP_NOTE_REBUILD_DUE);
    }
    const solution s = try_solve(&h, p.b, NULL, (rap_solve_options){.max_iterations = 200});
    if (s.status == RAP_SUCCESS)
        assert_values_near(s.x, p.x, p.a.rows, 1e-3);
    else
        ASSERT_STATUS(h.ctx, s.status, RAP_ERROR_NOT_CONVERGED, "the hierarchy");
}

START_TEST(a_front_of_water_and_air_is_not_rebuilt_at_each_step)
{
    enum { STEPS = 12 };
    layers shape = square(1e3);
    hierarchy h =
        new_plain_hierarchy(layered_flow(shape).a, (rap_amg_options){.method = METHODS[_i]});
    int rebuilds = 0;
    for (shape.shift = 1; shape.shift <= STEPS; shape.shift++) {
        const solved_problem p = layered_flow(shape);
        ASSERT_OK(h.ctx, update_values(&h, p.a, RAP_REUSE_AUTO));
        rebuilds += amg_report(h.amg).reuse == RAP_REUSE_REBUILD;
        assert_solves(&h, p, BY_CYCLE, 5e-3);
    }
    ck_assert_int_le(rebuilds, STEPS / 2);
}

/* Each inclusion shrinks to a single row of a level that is only smoothed. */
START_TEST(stiff_inclusions_on_a_smoothed_level_are_kept)
{
    const int side = test_size(48, 16);
    const region disc = {.side = side, .radius = 0.3};
    const host_matrix a = with_stiff_inclusion(grid(side * side), disc, 0x1p+46);
    const hierarchy h = new_plain_hierarchy(a, (rap_amg_options){.coarse_rows = 1});
    const number *z = apply(&h, reference_spmv(a, ones(a.rows)));
    ck_assert_double_eq_tol(creal(z[side * side / 2 + side / 2]), 1, 0.6);
}

void add_barrier_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_middle_layer_is_right, 0, test_size(5, 2) * MAIN_METHODS);
    tcase_add_test(tests, a_soft_layer_in_a_structure_is_right);
    tcase_add_loop_test(tests, a_structure_without_the_right_modes_is_right_or_fails, 0,
                        test_size(3, 1));
    tcase_add_loop_test(tests, any_contrast_is_right_or_fails, 0, type_count());
    tcase_add_test(tests, a_guess_with_a_small_residual_is_not_taken_for_solved);
    tcase_add_loop_test(tests, auto_sees_a_barrier_appear_or_move, 0, MOVES * MAIN_METHODS);
    tcase_add_loop_test(tests, auto_sees_broad_changes_in_the_diagonal, 0, test_size(2, 1));
    tcase_add_loop_test(tests, a_negative_definite_barrier_is_right, 0, MAIN_METHODS);
    tcase_add_loop_test(tests, levels_that_do_not_fit_give_no_wrong_x, 0, test_size(MOVES, 1) * 2);
    tcase_add_loop_test(tests, a_front_of_water_and_air_is_not_rebuilt_at_each_step, 0,
                        test_size(MAIN_METHODS, 0));
    tcase_add_test(tests, stiff_inclusions_on_a_smoothed_level_are_kept);
}

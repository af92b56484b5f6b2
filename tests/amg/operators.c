/* Solves with another operator than the hierarchy's: its transpose, a matrix or a function. */
#include "amg/cycle_checks.h"
#include "amg/suite.h"
#include "amg/variety.h"
#include "support/buffers.h"
#include "support/columns.h"
#include "support/random.h"
#include "support/reference.h"

#include <math.h>

START_TEST(the_transposed_cycle_is_the_transpose_of_the_cycle)
{
    const test_type type = type_at(_i < VARIETIES ? 0 : _i + 6);
    const variety v = variety_at(_i % VARIETIES, type.value);
    hierarchy h = new_hierarchy(new_context(), v.a, (matrix_form){.type = type}, v.options);
    assert_transposed_cycle(&h, RAP_OP_TRANSPOSE, 1);
    const rap_method method = amg_report(h.amg).method;
    const bool has_weights = method != RAP_METHOD_CLASSICAL && method != RAP_METHOD_NODAL;
    ASSERT_OK(h.ctx, update_values(&h, with_uneven_diagonal(v.a),
                                   has_weights ? RAP_REUSE_WEIGHTS : RAP_REUSE_GALERKIN));
    assert_transposed_cycle(&h, RAP_OP_CONJUGATE_TRANSPOSE, 3);
}

static void assert_transposed_solve(const hierarchy *h, rap_op op, int count)
{
    const double tolerance = is_single(h->form.type.value) ? 1e-3 : 1e-8;
    const columns b = {count, noise(h, count, 3), (rap_layout)(count % 2)};
    const solutions s =
        solve_columns(h, b, NULL, (rap_solve_options){.op = op, .tolerance = tolerance});
    assert_all_solved(h, reference_op(h->a, op), b, s, 1.1 * tolerance);
    ck_assert_int_le(s.reports->iterations, 40);
}

/* The matrix loses its symmetry, and then changes without an update. */
START_TEST(a_transposed_solve_follows_the_values)
{
    const test_type type = sampled_type_at(_i);
    const host_matrix a =
        is_complex(type.value) ? hermitian_grid(usual_rows()) : grid(usual_rows());
    hierarchy h =
        new_hierarchy(new_context(), a, (matrix_form){.type = type}, (rap_amg_options){0});
    assert_transposed_solve(&h, RAP_OP_TRANSPOSE, 1);
    ASSERT_OK(h.ctx, update_values(&h, with_entry(a, 17, 18, -0.3), RAP_REUSE_GALERKIN));
    assert_transposed_solve(&h, RAP_OP_CONJUGATE_TRANSPOSE, test_size(5, 3));
    write_values(h.matrix, with_entry(a, 20, 19, -0.1).values);
    h.a = read_matrix(h.matrix);
    assert_transposed_solve(&h, RAP_OP_TRANSPOSE, 1);
    ck_assert_int_le(solve_ones(&h, (rap_solve_options){.tolerance = 1e-3}), 20);
}

/* The coarse levels are still those of the first values, whose symmetry may not have been asked. */
START_TEST(values_that_turn_symmetric_without_an_update_keep_the_true_transpose)
{
    const host_matrix windy = convection_grid(usual_rows());
    hierarchy h = new_plain_hierarchy(windy, (rap_amg_options){.coarse_rows = FEW_COARSE_ROWS});
    if (_i)
        ASSERT_OK(h.ctx, update_values(&h, windy, RAP_REUSE_GALERKIN));
    h.a = grid(usual_rows());
    write_values(h.matrix, h.a.values);
    const solution lagging = try_solve(&h, ones(h.a.rows), NULL, (rap_solve_options){0});
    ASSERT_OK(h.ctx, lagging.status);
    ck_assert_int_eq(lagging.report.krylov, RAP_KRYLOV_GMRES);
    assert_transposed_cycle(&h, RAP_OP_TRANSPOSE, 1);
    ASSERT_OK(h.ctx, rap_amg_update(h.amg, h.matrix, RAP_REUSE_GALERKIN));
    const solution current = try_solve(&h, ones(h.a.rows), NULL, (rap_solve_options){0});
    ck_assert_int_eq(current.report.krylov, RAP_KRYLOV_CG);
    assert_values_near(lagging.x, current.x, h.a.rows, 1e-6);
}

START_TEST(a_transposed_step_allocates_only_the_first_time)
{
    const hierarchy h = new_plain_hierarchy(generated("upwind:%d", test_size(30, 8)),
                                            (rap_amg_options){.method = RAP_METHOD_AIR});
    const rap_solve_options options = {.struct_size = sizeof options, .op = RAP_OP_TRANSPOSE};
    const rap_vector *b = vector_for(&h, ones(h.a.rows));
    rap_vector *x = vector_for(&h, NULL);
    ASSERT_OK(h.ctx, rap_amg_solve(h.amg, b, x, &options, NULL));
    const rap_context_report before = context_report(h.ctx);
    ASSERT_OK(h.ctx, rap_amg_update(h.amg, h.matrix, RAP_REUSE_WEIGHTS));
    ASSERT_OK(h.ctx, rap_amg_solve(h.amg, b, x, &options, NULL));
    assert_only_numeric_work(h.ctx, before);
}

START_TEST(another_matrix_may_be_the_operator)
{
    const hierarchy h = new_plain_hierarchy(grid(usual_rows()), (rap_amg_options){0});
    const bool is_symmetric = _i == 0;
    const host_matrix a =
        disordered((is_symmetric ? anisotropic_grid : convection_grid)(usual_rows()));
    const rap_solve_options options = {.matrix = new_plain_matrix(h.ctx, a),
                                       .op = _i == 2 ? RAP_OP_TRANSPOSE : RAP_OP_NONE};
    const columns b = {.count = 1 + _i * 3 / 2, .values = noise(&h, 4, 0)};
    const solutions s = solve_columns(&h, b, NULL, options);
    assert_all_solved(&h, reference_op(a, options.op), b, s, 1e-8);
    ck_assert_int_eq(s.reports->krylov, is_symmetric ? RAP_KRYLOV_CG : RAP_KRYLOV_GMRES);
    ck_assert_int_lt(count_iterations(&h), s.reports->iterations);
}

typedef struct product {
    host_matrix a;
    rap_value_type type;
    rap_memory memory;
    int calls, failing_call;
} product;

static int multiply(void *user, const void *x, void *y)
{
    product *p = user;
    const size_t mark = keep_mark();
    const size_t bytes = (size_t)p->a.rows * rap_value_size(p->type);
    const number *input = unpack_values(read_buffer(x, bytes, p->memory), p->a.rows, p->type);
    write_buffer(y, pack_values(reference_spmv(p->a, input), p->a.rows, p->type), bytes, p->memory);
    release_to(mark);
    return ++p->calls == p->failing_call ? 7 : 0;
}

static rap_solve_options by_function(product *p)
{
    return (rap_solve_options){
        .function = multiply, .function_user = p, .function_memory = p->memory};
}

START_TEST(a_function_may_be_the_operator)
{
    const test_type type = sampled_type_at(_i / 2);
    const int rows = usual_rows();
    const number shift = is_complex(type.value) ? make_number(0, 0.25) : 0.25;
    const hierarchy h = new_hierarchy(new_context(), shifted_grid(rows, shift),
                                      (matrix_form){.type = type}, (rap_amg_options){0});
    const rap_op op = _i % 2 ? RAP_OP_CONJUGATE_TRANSPOSE : RAP_OP_NONE;
    product p = {.a = reference_op(shifted_grid(rows, 2 * shift), op),
                 .type = type.value,
                 .memory = _i % 2 ? RAP_MEMORY_HOST : test_memory()};
    rap_solve_options options = by_function(&p);
    options.op = op;
    options.tolerance = 1e-4;
    const columns b = {.count = 1 + 2 * (_i % 2), .values = noise(&h, 3, 0)};
    const solutions s = solve_columns(&h, b, NULL, options);
    assert_all_solved(&h, p.a, b, s, 1.1e-4);
    ck_assert_int_le(s.reports->iterations, 15);
}

START_TEST(a_failing_function_ends_the_solve)
{
    const hierarchy h = new_plain_hierarchy(grid(usual_rows()), (rap_amg_options){0});
    product p = {.a = h.a, .failing_call = 1 + 3 * _i};
    const number *guess = noise(&h, 1, 0);
    const solutions s =
        solve_columns(&h, (columns){.count = 1, .values = ones(h.a.rows)}, guess, by_function(&p));
    ASSERT_STATUS(h.ctx, s.status, RAP_ERROR_CALLBACK, "returned 7");
    ck_assert_int_eq(p.calls, p.failing_call);
    assert_same_bits(s.x, guess, h.a.rows);
    ck_assert_int_le(count_iterations(&h), 20);
}

/* x is so large that b is lost in the rounding of A x. */
START_TEST(a_function_s_residual_is_not_believed_below_rounding)
{
    const host_matrix a = neumann_grid(64);
    const hierarchy h = new_plain_hierarchy(a, (rap_amg_options){0});
    product p = {.a = a};
    number *x = ones(a.rows);
    for (int64_t i = 0; i < a.rows; i++)
        x[i] = 1e15 + (double)i;
    rap_solve_options options = by_function(&p);
    options.max_iterations = RAP_NONE;
    const solutions s =
        solve_columns(&h, (columns){.count = 1, .values = reference_spmv(a, x)}, x, options);
    ASSERT_STATUS(h.ctx, s.status, RAP_ERROR_NOT_CONVERGED, "rounding");
}

START_TEST(wrong_operators_are_refused)
{
    const hierarchy h = new_plain_hierarchy(grid(64), (rap_amg_options){0});
    const number *b = ones(h.a.rows);
    const rap_solve_options both = {.matrix = h.matrix, .function = multiply};
    const rap_solve_options small = {.matrix = new_plain_matrix(h.ctx, grid(49))};
    const rap_solve_options foreign = {.matrix = new_plain_matrix(new_context(), h.a)};
    ASSERT_STATUS(h.ctx, try_solve(&h, b, NULL, both).status, RAP_ERROR_INVALID_ARGUMENT, "both");
    ASSERT_STATUS(h.ctx, try_solve(&h, b, NULL, small).status, RAP_ERROR_SHAPE_MISMATCH,
                  "options' matrix");
    ASSERT_STATUS(h.ctx, try_solve(&h, b, NULL, foreign).status, RAP_ERROR_INVALID_ARGUMENT,
                  "context");
    ASSERT_STATUS(h.ctx, try_solve(&h, b, NULL, (rap_solve_options){.op = (rap_op)5}).status,
                  RAP_ERROR_INVALID_ENUM, "op");
}

void add_operator_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_transposed_cycle_is_the_transpose_of_the_cycle, 0,
                        VARIETIES * (type_count() > 1 ? test_size(3, 2) : 1));
    tcase_add_loop_test(tests, a_transposed_solve_follows_the_values, 0, sampled_type_count());
    tcase_add_loop_test(tests, values_that_turn_symmetric_without_an_update_keep_the_true_transpose,
                        0, 2);
    tcase_add_test(tests, a_transposed_step_allocates_only_the_first_time);
    tcase_add_loop_test(tests, another_matrix_may_be_the_operator, 0, 3);
    tcase_add_loop_test(tests, a_function_may_be_the_operator, 0, 2 * sampled_type_count());
    tcase_add_loop_test(tests, a_failing_function_ends_the_solve, 0, 3);
    tcase_add_test(tests, a_function_s_residual_is_not_believed_below_rounding);
    tcase_add_test(tests, wrong_operators_are_refused);
}

/* Inputs and arguments that must fail by name. */
#include "amg/cycle_checks.h"
#include "amg/matrices.h"
#include "amg/suite.h"

#include <math.h>

enum { ROWS = 100 };

static void assert_refused(rap_context *ctx, const rap_matrix *a, rap_amg_options options,
                           rap_status status, const char *cause)
{
    rap_amg *amg = (void *)ctx;
    options.struct_size = sizeof options;
    ASSERT_STATUS(ctx, rap_amg_setup(ctx, a, &options, &amg), status, cause);
    ck_assert_ptr_null(amg);
}

START_TEST(a_bad_matrix_is_refused_with_its_row)
{
    const host_matrix a = grid(ROWS);
    const host_matrix zero = with_entry(with_entry(a, 71, 71, 0), 93, 93, 0);
    const host_matrix cancelling = disordered(a);
    cancelling.values[2] = cancelling.values[4] = 1e3;
    cancelling.values[2] *= -1;
    const struct {
        host_matrix a;
        rap_status status;
        const char *cause;
    } cases[] = {
        {zero, RAP_ERROR_ZERO_DIAGONAL, "row 71"},
        {zero, RAP_ERROR_ZERO_DIAGONAL, "level 0"},
        {without_zeros(zero), RAP_ERROR_ZERO_DIAGONAL, "row 71"},
        {cancelling, RAP_ERROR_ZERO_DIAGONAL, "row 0"},
        {empty_matrix(3, 3), RAP_ERROR_ZERO_DIAGONAL, "row 0"},
        {with_entry(a, 55, 56, NAN), RAP_ERROR_NOT_FINITE, "row 55"},
        {with_entry(a, 99, 99, -INFINITY), RAP_ERROR_NOT_FINITE, "row 99"},
        {empty_matrix(3, 4), RAP_ERROR_SHAPE_MISMATCH, "square"},
    };
    rap_context *ctx = new_context();
    for (int i = 0; i < COUNT(cases); i++)
        assert_refused(ctx, new_plain_matrix(ctx, cases[i].a),
                       (rap_amg_options){.method = METHODS[_i]}, cases[i].status, cases[i].cause);
}

START_TEST(a_real_matrix_without_a_diagonal_is_refused)
{
    host_matrix a;
    if (!read_shared("tuma1", DOUBLE_32, &a))
        return;
    rap_context *ctx = new_context();
    assert_refused(ctx, new_plain_matrix(ctx, a), (rap_amg_options){.method = METHODS[_i]},
                   RAP_ERROR_ZERO_DIAGONAL, "level 0");
}

START_TEST(classical_refuses_complex_matrices)
{
    if (!is_complex(type_at(_i).value))
        return;
    rap_context *ctx = new_context();
    const rap_matrix *a = new_matrix(ctx, hermitian_grid(ROWS), (matrix_form){.type = type_at(_i)});
    assert_refused(ctx, a, (rap_amg_options){.method = RAP_METHOD_CLASSICAL}, RAP_ERROR_UNSUPPORTED,
                   "complex");
}

START_TEST(bad_setup_options_are_refused)
{
    rap_context *ctx = new_context();
    const rap_matrix *a = new_plain_matrix(ctx, grid(ROWS));
    const rap_matrix *const own[] = {new_plain_matrix(ctx, identity_matrix(ROWS - 1)), NULL};
    const rap_dense *too_short = new_vector(ctx, RAP_VALUE_DOUBLE, 7, ones(7), WRAP_HOST);
    const rap_dense *nans = new_vector(ctx, RAP_VALUE_DOUBLE, ROWS, NULL, WRAP_HOST);
    const int32_t kinds[ROWS] = {0};
    const rap_status range = RAP_ERROR_INVALID_ARGUMENT;
    const struct {
        rap_amg_options options;
        rap_status status;
        const char *cause;
    } cases[] = {
        {{.method = 99}, RAP_ERROR_INVALID_ENUM, "method"},
        {{.smoother = (rap_smoother)(smoother_count() + 1)}, RAP_ERROR_INVALID_ENUM, "smoother"},
        {{.cycle = 3}, RAP_ERROR_INVALID_ENUM, "cycle"},
        {{.sweeps = 17}, range, "sweeps"},
        {{.max_levels = 61}, range, "max_levels"},
        {{.coarse_rows = 131073}, range, "coarse_rows"},
        {{.strength_threshold = 1.5}, range, "strength_threshold"},
        {{.strength_threshold = NAN}, range, "strength_threshold"},
        {{.max_row_sum = -2}, range, "max_row_sum"},
        {{.max_drift = 1.5}, range, "max_drift"},
        {{.max_drift = 101}, range, "max_drift"},
        {{.interpolation_entries = -2}, range, "interpolation_entries"},
        {{.aggressive_levels = -2}, range, "aggressive_levels"},
        {{.aggressive_levels = 61}, range, "aggressive_levels"},
        {{.mixed_precision = 4}, RAP_ERROR_INVALID_ENUM, "mixed_precision"},
        {{.plan_budget = -2}, RAP_ERROR_INVALID_SIZE, "plan_budget"},
        {{.block_size = -2}, range, "block_size"},
        {{.block_size = 3}, RAP_ERROR_SHAPE_MISMATCH, "block"},
        {{.method = RAP_METHOD_AIR, .block_size = 2}, RAP_ERROR_UNSUPPORTED, "block size"},
        {{.method = RAP_METHOD_AGGREGATION, .row_kinds = kinds}, RAP_ERROR_UNSUPPORTED, "kinds"},
        {{.row_kinds = kinds, .block_size = 2}, range, "give one"},
        {{.near_nullspace = too_short}, RAP_ERROR_SHAPE_MISMATCH, "near"},
        {{.near_nullspace = nans}, RAP_ERROR_NOT_FINITE, ""},
        {{.prolongator_count = 1}, RAP_ERROR_NULL_POINTER, "prolongators"},
        {{.prolongators = own, .prolongator_count = 1}, RAP_ERROR_SHAPE_MISMATCH, "99"},
        {{.prolongators = own + 1, .prolongator_count = 1}, RAP_ERROR_NULL_HANDLE, "prolongator"},
    };
    assert_refused(ctx, a, cases[_i].options, cases[_i].status, cases[_i].cause);
}

static void assert_solve_refused(const hierarchy *h, const rap_vector *b, rap_solve_options options,
                                 rap_status status, const char *cause)
{
    rap_vector *x = vector_for(h, ones(ROWS));
    options.struct_size = sizeof options;
    ASSERT_STATUS(h->ctx, rap_amg_solve(h->amg, b, x, &options, NULL), status, cause);
    assert_same_bits(read_dense(x), ones(ROWS), ROWS);
}

START_TEST(bad_vectors_are_refused_and_x_stays)
{
    const hierarchy h = new_plain_hierarchy(grid(ROWS), (rap_amg_options){.method = METHODS[_i]});
    const rap_solve_options defaults = {0};
    rap_vector *z = vector_for(&h, ones(ROWS));
    const struct {
        const rap_vector *b;
        rap_status status;
        const char *cause;
    } cases[] = {
        {NULL, RAP_ERROR_NULL_HANDLE, "NULL"},
        {new_vector(h.ctx, RAP_VALUE_DOUBLE, 99, NULL, WRAP_HOST), RAP_ERROR_SHAPE_MISMATCH,
         "length 99"},
        {new_vector(h.ctx, RAP_VALUE_FLOAT, ROWS, NULL, WRAP_HOST), RAP_ERROR_TYPE_MISMATCH,
         "float"},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        assert_solve_refused(&h, cases[i].b, defaults, cases[i].status, cases[i].cause);
        ASSERT_STATUS(h.ctx, rap_amg_apply(h.amg, cases[i].b, z), cases[i].status, cases[i].cause);
    }
    assert_solve_refused(&h, vector_for(&h, NULL), defaults, RAP_ERROR_NOT_FINITE, "right side");
    ASSERT_STATUS(h.ctx, rap_amg_apply(h.amg, z, z), RAP_ERROR_INVALID_ARGUMENT, "shares");
    ASSERT_STATUS(h.ctx, rap_amg_solve(h.amg, z, z, NULL, NULL), RAP_ERROR_INVALID_ARGUMENT,
                  "shares");
    (void)count_iterations(&h);
}

START_TEST(bad_solve_options_are_refused)
{
    static const struct {
        rap_solve_options options;
        const char *cause;
    } cases[] = {
        {{.krylov = 5}, "krylov"},
        {{.norm = 5}, "norm"},
        {{.relative_to = 2}, "relative_to"},
        {{.reserved = 1}, "reserved"},
        {{.tolerance = -0.5}, "tolerance"},
        {{.tolerance = NAN}, "tolerance"},
        {{.absolute_tolerance = -2}, "absolute_tolerance"},
        {{.max_iterations = -2}, "max_iterations"},
        {{.restart = 1001}, "restart"},
        {{.min_iterations = -2}, "min_iterations"},
        {{.max_iterations = 2, .min_iterations = 3}, "min_iterations"},
    };
    const hierarchy h = new_plain_hierarchy(grid(ROWS), (rap_amg_options){0});
    for (int i = 0; i < COUNT(cases); i++)
        assert_solve_refused(&h, vector_for(&h, ones(ROWS)), cases[i].options,
                             i < 3 ? RAP_ERROR_INVALID_ENUM : RAP_ERROR_INVALID_ARGUMENT,
                             cases[i].cause);
}

START_TEST(null_handles_are_refused)
{
    const hierarchy h = new_plain_hierarchy(grid(ROWS), (rap_amg_options){0});
    rap_vector *x = vector_for(&h, NULL);
    rap_amg_report report = {.struct_size = sizeof report};
    rap_level_report level = {.struct_size = sizeof level};
    const uint8_t is_coarse[ROWS] = {1};
    rap_amg *amg = NULL;
    rap_matrix *p = NULL;
    rap_dense *modes = NULL;
    const rap_status statuses[] = {
        rap_amg_setup(NULL, h.matrix, NULL, &amg),
        rap_amg_setup(h.ctx, NULL, NULL, &amg),
        rap_amg_update(NULL, h.matrix, RAP_REUSE_AUTO),
        rap_amg_update(h.amg, NULL, RAP_REUSE_AUTO),
        rap_amg_apply(NULL, x, x),
        rap_amg_solve(NULL, x, x, NULL, NULL),
        rap_amg_record_solve(NULL, 1),
        rap_amg_record_reduction(NULL, 1, 0.5),
        rap_amg_record_failure(NULL),
        rap_amg_find_blind_spot(NULL, NULL),
        rap_amg_get_report(NULL, &report),
        rap_amg_get_level(NULL, 0, &level),
        rap_classical_prolongator(NULL, is_coarse, NULL, &p),
        rap_rigid_body_modes(NULL, &modes),
    };
    for (int i = 0; i < COUNT(statuses); i++)
        ck_assert_int_eq(statuses[i], RAP_ERROR_NULL_HANDLE);
    rap_amg_destroy(NULL);
}

START_TEST(other_bad_arguments_are_refused)
{
    const hierarchy h = new_plain_hierarchy(grid(ROWS), (rap_amg_options){0});
    rap_context *ctx = h.ctx;
    rap_level_report level = {.struct_size = sizeof level};
    rap_matrix *p = NULL;
    rap_dense *modes = NULL;
    ASSERT_STATUS(ctx, rap_amg_get_level(h.amg, -1, &level), RAP_ERROR_INVALID_ARGUMENT, "level");
    ASSERT_STATUS(ctx, rap_amg_get_level(h.amg, amg_report(h.amg).levels, &level),
                  RAP_ERROR_INVALID_ARGUMENT, "level");
    ASSERT_STATUS(ctx, rap_amg_get_report(h.amg, NULL), RAP_ERROR_NULL_POINTER, "report");
    ASSERT_STATUS(ctx, rap_amg_setup(ctx, h.matrix, NULL, NULL), RAP_ERROR_NULL_POINTER, "amg");
    ASSERT_STATUS(ctx, rap_classical_prolongator(h.matrix, NULL, NULL, &p), RAP_ERROR_NULL_POINTER,
                  "is_coarse");
    ASSERT_STATUS(ctx, rap_rigid_body_modes(vector_for(&h, NULL), &modes), RAP_ERROR_SHAPE_MISMATCH,
                  "coordinates");
    ASSERT_STATUS(ctx, rap_amg_update(h.amg, h.matrix, 4), RAP_ERROR_INVALID_ENUM, "reuse");
    assert_refused(new_context(), h.matrix, (rap_amg_options){0}, RAP_ERROR_INVALID_ARGUMENT,
                   "another context");
}

void add_error_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_bad_matrix_is_refused_with_its_row, 0, MAIN_METHODS);
    tcase_add_loop_test(tests, a_real_matrix_without_a_diagonal_is_refused, 0,
                        test_size(MAIN_METHODS, 0));
    tcase_add_loop_test(tests, classical_refuses_complex_matrices, 0, type_count());
    tcase_add_loop_test(tests, bad_setup_options_are_refused, 0, 21);
    tcase_add_loop_test(tests, bad_vectors_are_refused_and_x_stays, 0, MAIN_METHODS);
    tcase_add_test(tests, bad_solve_options_are_refused);
    tcase_add_test(tests, null_handles_are_refused);
    tcase_add_test(tests, other_bad_arguments_are_refused);
}

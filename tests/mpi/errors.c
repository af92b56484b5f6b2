/* A mistake on the last rank alone must give every rank the same status and message. Each test ends
 * with a call that works, and its context checks for leaks. */
#include "mpi/matrices.h"
#include "mpi/suite.h"
#include "mpi/twins.h"
#include "support/plans.h"

#include <math.h>

enum { SIDE = 12, ROWS = SIDE * SIDE, BAD_ROW = ROWS - SIDE / 2 };

static const char BAD_ROW_TEXT[] = "row 138 ";
_Static_assert(BAD_ROW == 138, "the text names the row");

static const double ONE = 1;

static bool join_several_ranks(void)
{
    return join_team(USUAL_TEAM) && team_size() > 1;
}

static twins new_grid_twins(rap_context *ctx, rap_method method)
{
    const rap_amg_options options = {.method = method, .rank_rows = FEW_RANK_ROWS};
    return new_twins(ctx, grid(ROWS), plain_form(UNEVEN), options);
}

static void assert_team_works(rap_context *ctx)
{
    const twins t = new_grid_twins(ctx, RAP_METHOD_AUTO);
    assert_same_solve(&t, (rap_solve_options){0});
}

static void assert_rows_refused(rap_context *ctx, rap_rows rows, rap_status status,
                                const char *text)
{
    const int64_t held = context_report(ctx).bytes;
    rap_matrix *matrix = NULL;
    ASSERT_SHARED_STATUS(ctx, rap_matrix_wrap_rows(ctx, &rows, &matrix), status, text);
    ASSERT_SHARED_STATUS(ctx, rap_matrix_copy_rows(ctx, &rows, &matrix), status, text);
    ck_assert_ptr_null(matrix);
    ck_assert_int_eq(context_report(ctx).bytes, held);
}

static rap_rows own_rows(host_matrix a, dist_form form)
{
    const range mine = own_range(a.rows, 1, form.dealing);
    return new_rows(rows_of(a, mine), mine.count, form);
}

START_TEST(bad_structure_names_the_global_row)
{
    if (!join_several_ranks())
        return;
    rap_context *ctx = new_team_context();
    const dist_form form = {.local = {.type = DOUBLE_32, .base = _i}, .wide_columns = _i};
    const int64_t bad_columns[] = {-1, ROWS};
    for (int k = 0; k < COUNT(bad_columns); k++) {
        const host_matrix a = grid(ROWS);
        a.columns[a.offsets[BAD_ROW]] = bad_columns[k];
        assert_rows_refused(ctx, own_rows(a, form), RAP_ERROR_INVALID_STRUCTURE, BAD_ROW_TEXT);
    }
    const host_matrix a = grid(ROWS);
    a.offsets[BAD_ROW + 1] = a.offsets[BAD_ROW] - 1;
    assert_rows_refused(ctx, own_rows(a, form), RAP_ERROR_INVALID_STRUCTURE, BAD_ROW_TEXT);
    assert_team_works(ctx);
}

START_TEST(a_bad_description_of_rows_fails_all)
{
    if (!join_several_ranks())
        return;
    rap_context *ctx = new_team_context();
    const rap_rows good = own_rows(grid(ROWS), plain_form(UNEVEN));
    rap_rows bad[] = {good, good, good, good};
    if (is_last_rank()) {
        bad[0].rows = -2;
        bad[1].columns = NULL;
        bad[2].nnz--;
        bad[3].value_type = RAP_VALUE_FLOAT;
    }
    assert_rows_refused(ctx, bad[0], RAP_ERROR_INVALID_SIZE, "rows");
    assert_rows_refused(ctx, bad[1], RAP_ERROR_NULL_POINTER, "columns");
    assert_rows_refused(ctx, bad[2], RAP_ERROR_INVALID_STRUCTURE, "row_offsets");
    if (has_type((test_type){RAP_VALUE_FLOAT, RAP_INDEX_32}))
        assert_rows_refused(ctx, bad[3], RAP_ERROR_INVALID_ARGUMENT, "types");
    assert_team_works(ctx);
}

static void assert_setup_refused(rap_context *ctx, const rap_matrix *a, rap_amg_options options,
                                 rap_status status, const char *text)
{
    const int64_t held = context_report(ctx).bytes;
    rap_amg *amg = NULL;
    options.struct_size = sizeof options;
    ASSERT_SHARED_STATUS(ctx, rap_amg_setup(ctx, a, &options, &amg), status, text);
    ck_assert_ptr_null(amg);
    ck_assert_int_eq(context_report(ctx).bytes, held);
}

static const struct {
    int64_t column;
    double value;
    rap_status status;
} BAD_VALUES[] = {{BAD_ROW - 1, (double)NAN, RAP_ERROR_NOT_FINITE},
                  {BAD_ROW, (double)INFINITY, RAP_ERROR_NOT_FINITE},
                  {BAD_ROW, 0, RAP_ERROR_ZERO_DIAGONAL}};

static void assert_update_refused(twins *t, host_matrix bad, rap_reuse reuse, rap_status status)
{
    rap_context *ctx = t->distributed.ctx;
    const host_matrix good = t->whole.a;
    ASSERT_STATUS(t->whole.ctx, update_values(&t->whole, bad, reuse), status, "");
    ASSERT_STATUS(ctx, update_values(&t->distributed, rows_of(bad, t->rows), reuse), status,
                  BAD_ROW_TEXT);
    ck_assert_str_eq(rap_context_message(ctx), rap_context_message(t->whole.ctx));
    const rap_vector *r = dist_vector(t, ones(ROWS));
    ASSERT_SHARED_STATUS(ctx, rap_amg_apply(t->distributed.amg, r, dist_vector(t, NULL)),
                         RAP_ERROR_STAGE_ORDER, "");
    update_twins(t, good, RAP_REUSE_AUTO);
    assert_same_cycle(t);
}

START_TEST(a_bad_value_names_the_global_row)
{
    if (!join_several_ranks())
        return;
    rap_context *ctx = new_team_context();
    const rap_method method = METHODS[_i % MAIN_METHODS];
    const int k = _i / MAIN_METHODS;
    const host_matrix bad =
        with_entry(grid(ROWS), BAD_ROW, BAD_VALUES[k].column, BAD_VALUES[k].value);
    assert_setup_refused(ctx, new_dist_matrix(ctx, bad, plain_form(UNEVEN)),
                         (rap_amg_options){.method = method}, BAD_VALUES[k].status, BAD_ROW_TEXT);
    twins t = new_grid_twins(ctx, method);
    for (rap_reuse reuse = RAP_REUSE_GALERKIN; reuse <= RAP_REUSE_AUTO; reuse++) {
        describe("depth %d", (int)reuse);
        if (reuse != RAP_REUSE_WEIGHTS || method != RAP_METHOD_CLASSICAL)
            assert_update_refused(&t, bad, reuse, BAD_VALUES[k].status);
    }
}

/* Each differs from the defaults in one field. */
static const rap_amg_options OTHER_OPTIONS[] = {{.method = RAP_METHOD_AGGREGATION},
                                                {.smoother = RAP_SMOOTHER_GAUSS_SEIDEL},
                                                {.cycle = RAP_CYCLE_W},
                                                {.sweeps = 3},
                                                {.max_levels = 2},
                                                {.coarse_rows = 5},
                                                {.strength_threshold = 0.5},
                                                {.max_row_sum = 0.5},
                                                {.interpolation_entries = 2},
                                                {.block_size = 2},
                                                {.rank_rows = RAP_NONE}};

START_TEST(options_of_a_setup_must_agree)
{
    if (!join_several_ranks())
        return;
    rap_context *ctx = new_team_context();
    const twins t = start_twins(ctx, grid(ROWS), plain_form(UNEVEN), 2);
    const rap_amg_options usual = {0};
    for (int k = 0; k < COUNT(OTHER_OPTIONS); k++) {
        describe("options %d", k);
        assert_setup_refused(ctx, t.distributed.matrix, is_last_rank() ? OTHER_OPTIONS[k] : usual,
                             RAP_ERROR_INVALID_ARGUMENT, "the ranks differ");
    }
    const rap_amg_options with_modes = {.near_nullspace = dist_vector(&t, ones(ROWS))};
    assert_setup_refused(ctx, t.distributed.matrix, is_last_rank() ? with_modes : usual,
                         RAP_ERROR_INVALID_ARGUMENT, "the ranks differ");
    assert_setup_refused(ctx, t.distributed.matrix,
                         (rap_amg_options){.sweeps = is_last_rank() ? 99 : 0},
                         RAP_ERROR_INVALID_ARGUMENT, "sweeps");
    assert_team_works(ctx);
}

START_TEST(the_depth_of_an_update_must_agree)
{
    if (!join_several_ranks())
        return;
    rap_context *ctx = new_team_context();
    twins t = new_grid_twins(ctx, RAP_METHOD_AGGREGATION);
    const rap_reuse reuse = is_last_rank() ? (rap_reuse)_i : RAP_REUSE_GALERKIN;
    ASSERT_SHARED_STATUS(ctx, rap_amg_update(t.distributed.amg, t.distributed.matrix, reuse),
                         RAP_ERROR_INVALID_ARGUMENT, "depth");
    update_twins(&t, drifted(t.whole.a, 1), RAP_REUSE_GALERKIN);
    assert_same_cycle(&t);
}

static void assert_solve_refused(const twins *t, const rap_vector *b, rap_solve_options options,
                                 rap_status status, const char *text)
{
    rap_vector *x = dist_vector(t, ones(ROWS));
    options.struct_size = sizeof options;
    ASSERT_SHARED_STATUS(t->distributed.ctx,
                         rap_amg_solve(t->distributed.amg, b, x, &options, NULL), status, text);
    assert_same_bits(read_dense(x), ones(ROWS), t->rows.count);
}

static const rap_solve_options OTHER_SOLVES[] = {
    {.krylov = RAP_KRYLOV_GMRES}, {.tolerance = 1e-3},       {.max_iterations = 2},
    {.use_initial_guess = 1},     {.norm = RAP_NORM_SCALED}, {.constant_null_space = 1}};

START_TEST(a_bad_solve_fails_all)
{
    if (!join_several_ranks())
        return;
    rap_context *ctx = new_team_context();
    const twins t = new_grid_twins(ctx, RAP_METHOD_AUTO);
    const rap_solve_options usual = {0};
    const rap_vector *b = dist_vector(&t, ones(ROWS));
    for (int k = 0; k < COUNT(OTHER_SOLVES); k++)
        assert_solve_refused(&t, b, is_last_rank() ? OTHER_SOLVES[k] : usual,
                             RAP_ERROR_INVALID_ARGUMENT, "the ranks differ");

    number *spoilt = ones(ROWS);
    spoilt[BAD_ROW] = (double)NAN;
    assert_solve_refused(&t, dist_vector(&t, spoilt), usual, RAP_ERROR_NOT_FINITE, "");
    assert_solve_refused(&t, is_last_rank() ? NULL : b, usual, RAP_ERROR_NULL_HANDLE, "right side");
    ASSERT_SHARED_STATUS(ctx, rap_amg_record_solve(t.distributed.amg, 5 + is_last_rank()),
                         RAP_ERROR_INVALID_ARGUMENT, "the ranks differ");
    assert_same_solve(&t, usual);
}

START_TEST(a_short_vector_fails_all)
{
    if (!join_several_ranks())
        return;
    rap_context *ctx = new_team_context();
    const twins t = new_grid_twins(ctx, RAP_METHOD_AUTO);
    const rap_vector *input =
        new_vector(ctx, RAP_VALUE_DOUBLE, t.rows.count - is_last_rank(), ones(ROWS), WRAP_NATIVE);
    rap_vector *output = dist_vector(&t, ones(ROWS));
    ASSERT_SHARED_STATUS(ctx, rap_spmv(t.distributed.matrix, &ONE, input, &ONE, output),
                         RAP_ERROR_SHAPE_MISMATCH, "x");
    ASSERT_SHARED_STATUS(ctx, rap_amg_apply(t.distributed.amg, input, output),
                         RAP_ERROR_SHAPE_MISMATCH, "r");
    assert_solve_refused(&t, input, (rap_solve_options){0}, RAP_ERROR_SHAPE_MISMATCH, "right side");
    assert_same_cycle(&t);
}

START_TEST(partitions_must_agree)
{
    if (!join_several_ranks())
        return;
    rap_context *ctx = new_team_context();
    const host_matrix whole = grid(ROWS);
    rap_rows skewed = own_rows(whole, plain_form(UNEVEN));
    skewed.cols += (team_rank() == 0) - is_last_rank();
    assert_setup_refused(ctx, import_rows(ctx, skewed, WRAP_NATIVE), (rap_amg_options){0},
                         RAP_ERROR_SHAPE_MISMATCH, "partitions disagree");

    const rap_matrix *a = new_dist_matrix(ctx, whole, plain_form(UNEVEN));
    const rap_matrix *p = new_dist_matrix(ctx, identity_matrix(ROWS), plain_form(WITH_SLIVERS));
    assert_setup_refused(ctx, a, (rap_amg_options){.prolongators = &p, .prolongator_count = 1},
                         RAP_ERROR_SHAPE_MISMATCH, "partitions disagree");
    rap_galerkin *galerkin = new_galerkin(ctx, 0);
    rap_matrix *ac = NULL;
    ASSERT_SHARED_STATUS(ctx, rap_galerkin_setup(galerkin, NULL, a, p, &ac),
                         RAP_ERROR_SHAPE_MISMATCH, "partitions disagree");
    ASSERT_SHARED_STATUS(ctx, rap_galerkin_setup(galerkin, is_last_rank() ? a : NULL, a, a, &ac),
                         RAP_ERROR_INVALID_ARGUMENT, "whether R is given");
    ASSERT_OK(ctx, rap_galerkin_setup(galerkin, NULL, a, a, &ac));
    keep_matrix(ac);
}

START_TEST(a_node_must_not_be_split_between_ranks)
{
    if (!join_several_ranks())
        return;
    rap_context *ctx = new_team_context();
    const rap_matrix *a = new_dist_matrix(ctx, grid(ROWS), plain_form(WITH_SLIVERS));
    assert_setup_refused(ctx, a, (rap_amg_options){.block_size = 2}, RAP_ERROR_SHAPE_MISMATCH,
                         "block");
    assert_team_works(ctx);
}

START_TEST(collective_calls_refuse_a_whole_matrix)
{
    if (!join_several_ranks())
        return;
    rap_context *ctx = new_team_context();
    const rap_matrix *whole = new_plain_matrix(ctx, grid(ROWS));
    twins t = new_grid_twins(ctx, RAP_METHOD_AUTO);
    const rap_matrix *a = is_last_rank() ? whole : t.distributed.matrix;
    const rap_status status = RAP_ERROR_INVALID_ARGUMENT;
    const char *cure = "rap_matrix_wrap_rows";
    const rap_vector *x = dist_vector(&t, ones(ROWS));
    rap_matrix *result = NULL;
    assert_setup_refused(ctx, a, (rap_amg_options){0}, status, cure);
    ASSERT_SHARED_STATUS(ctx, rap_spmv(a, &ONE, x, &ONE, dist_vector(&t, ones(ROWS))), status,
                         cure);
    ASSERT_SHARED_STATUS(ctx, rap_galerkin_setup(new_galerkin(ctx, 0), NULL, a, a, &result), status,
                         cure);
    ASSERT_SHARED_STATUS(ctx, rap_classical_prolongator(a, new_array(ROWS, 1), NULL, &result),
                         status, cure);
    ASSERT_SHARED_STATUS(ctx, rap_amg_update(t.distributed.amg, a, RAP_REUSE_REBUILD), status,
                         cure);
    update_twins(&t, t.whole.a, RAP_REUSE_REBUILD);
}

/* One rank alone makes these calls, so any communication in them would hang or derail the rest. */
static void make_local_calls(rap_context *ctx, const rap_matrix *distributed)
{
    const char *cause = "distributed over ranks";
    rap_matrix *result = NULL;
    rap_csrgemm_terms terms = plain_terms(distributed, distributed);
    const rap_csr csr = csr_of(distributed);
    ASSERT_STATUS(ctx, rap_csrgemm(ctx, &terms, NULL, &result), RAP_ERROR_UNSUPPORTED, cause);
    ASSERT_STATUS(ctx, rap_matrix_transpose(distributed, RAP_OP_TRANSPOSE, &result),
                  RAP_ERROR_UNSUPPORTED, cause);
    ASSERT_STATUS(ctx, rap_matrix_export(distributed, &csr), RAP_ERROR_UNSUPPORTED, cause);

    const rap_matrix *whole = new_plain_matrix(ctx, grid(ROWS));
    terms = plain_terms(whole, new_plain_matrix(ctx, identity_matrix(ROWS)));
    ASSERT_OK(ctx, rap_csrgemm(ctx, &terms, NULL, &result));
    assert_matrix_near(read_matrix(keep_matrix(result)), grid(ROWS), 0);
}

START_TEST(local_calls_take_only_whole_matrices)
{
    if (!join_several_ranks())
        return;
    rap_context *ctx = new_team_context();
    const rap_matrix *distributed = new_dist_matrix(ctx, grid(ROWS), plain_form(UNEVEN));
    if (is_last_rank())
        make_local_calls(ctx, distributed);
    assert_team_works(ctx);
}

START_TEST(a_bad_context_fails_all)
{
    if (!join_several_ranks())
        return;
    rap_context *ctx = NULL;
    const rap_context_options options = {.struct_size = sizeof options,
                                         .backend =
                                             is_last_rank() ? (rap_backend)99 : test_backend()};
    ASSERT_STATUS(NULL, rap_mpi_context_create(MPI_COMM_NULL, NULL, &ctx),
                  RAP_ERROR_INVALID_ARGUMENT, "");
    ASSERT_STATUS(NULL, rap_mpi_context_create(team_communicator(), &options, &ctx),
                  RAP_ERROR_INVALID_ENUM, "");
    ck_assert_ptr_null(ctx);
    const rap_context_report report = context_report(new_team_context());
    ck_assert_int_eq(report.rank, team_rank());
    ck_assert_int_eq(report.ranks, team_size());
}

void add_error_tests(TCase *tests)
{
    tcase_add_loop_test(tests, bad_structure_names_the_global_row, 0, 2);
    tcase_add_test(tests, a_bad_description_of_rows_fails_all);
    tcase_add_loop_test(tests, a_bad_value_names_the_global_row, 0,
                        COUNT(BAD_VALUES) * MAIN_METHODS);
    tcase_add_test(tests, options_of_a_setup_must_agree);
    tcase_add_loop_test(tests, the_depth_of_an_update_must_agree, RAP_REUSE_WEIGHTS,
                        RAP_REUSE_AUTO + 1);
    tcase_add_test(tests, a_bad_solve_fails_all);
    tcase_add_test(tests, a_short_vector_fails_all);
    tcase_add_test(tests, partitions_must_agree);
    tcase_add_test(tests, a_node_must_not_be_split_between_ranks);
    tcase_add_test(tests, collective_calls_refuse_a_whole_matrix);
    tcase_add_test(tests, local_calls_take_only_whole_matrices);
    tcase_add_test(tests, a_bad_context_fails_all);
}

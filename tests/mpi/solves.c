/* Smoothers, cycles and Krylov methods across ranks. */
#include "amg/hard_matrices.h"
#include "mpi/matrices.h"
#include "mpi/suite.h"
#include "mpi/twins.h"
#include "support/reference.h"

static const rap_smoother SMOOTHERS[] = {RAP_SMOOTHER_L1_JACOBI, RAP_SMOOTHER_CHEBYSHEV,
                                         RAP_SMOOTHER_GAUSS_SEIDEL};
static const rap_cycle CYCLES[] = {RAP_CYCLE_V, RAP_CYCLE_W, RAP_CYCLE_F};

START_TEST(each_smoother_and_cycle_acts_as_on_one_rank)
{
    if (!join_team(_i % 2 ? USUAL_TEAM : 5))
        return;
    const rap_amg_options options = {.method = METHODS[_i % MAIN_METHODS],
                                     .smoother = SMOOTHERS[_i % COUNT(SMOOTHERS)],
                                     .cycle = CYCLES[_i / COUNT(SMOOTHERS)],
                                     .rank_rows = _i % 4 < 2 ? RAP_NONE : FEW_RANK_ROWS};
    const host_matrix a = _i % 4 == 1 ? with_one_way_links(rough_grid()) : shuffled_mesh();
    twins t = new_twins(new_team_context(), a, plain_form((dealing)(_i / 2 % DEALINGS)), options);
    assert_same_cycle(&t);
    update_twins(&t, drifted(a, 1), RAP_REUSE_GALERKIN);
    assert_same_cycle(&t);
    assert_same_solve(&t, (rap_solve_options){0});
}

START_TEST(identity_rows_get_cg_as_on_one_rank)
{
    if (!join_team(USUAL_TEAM))
        return;
    const region rim = {.side = 16, .has_rim = true};
    const host_matrix a = with_identity_rows(neumann_grid(rim.side * rim.side), rim, false);
    const twins t = new_twins(new_team_context(), a, plain_form(UNEVEN), (rap_amg_options){0});
    assert_same_solve(&t, (rap_solve_options){0});
    assert_same_solve(&t, (rap_solve_options){.krylov = RAP_KRYLOV_CG, .max_iterations = 15});
}

START_TEST(fsai_acts_as_on_one_rank)
{
    if (!join_team(_i % 2 ? USUAL_TEAM : 5))
        return;
    const rap_amg_options options = {.method = METHODS[_i % MAIN_METHODS],
                                     .smoother = RAP_SMOOTHER_FSAI,
                                     .mixed_precision = _i % 3 ? RAP_MIXED_OFF : RAP_MIXED_ON,
                                     .rank_rows = _i % 4 < 2 ? RAP_NONE : FEW_RANK_ROWS};
    const host_matrix a = shuffled_mesh();
    twins t = new_twins(new_team_context(), a, plain_form((dealing)(_i / 2)), options);
    assert_same_cycle(&t);
    update_twins(&t, scaled_matrix(a, 3), RAP_REUSE_GALERKIN);
    assert_same_cycle(&t);
    assert_same_solve(&t, (rap_solve_options){0});
}

/* With one or two levels, the last is too large for a dense solve. Of two, it is factorised. */
START_TEST(a_large_last_level_acts_as_on_one_rank)
{
    if (!join_team(USUAL_TEAM))
        return;
    const rap_amg_options options = {.max_levels = 1 + _i, .rank_rows = RAP_NONE};
    twins t = new_twins(new_team_context(), shifted_grid(1225, 0.1), plain_form(UNEVEN), options);
    ck_assert_int_eq(level_report(t.distributed.amg, _i).sweeps == 0, _i);
    assert_same_cycle(&t);
    update_twins(&t, shifted_grid(1225, 0.05), RAP_REUSE_GALERKIN);
    assert_same_cycle(&t);
}

static const rap_solve_options SOLVES[] = {{.krylov = RAP_KRYLOV_CG},
                                           {.krylov = RAP_KRYLOV_GMRES},
                                           {.krylov = RAP_KRYLOV_GMRES, .restart = 3},
                                           {.krylov = RAP_KRYLOV_BICGSTAB},
                                           {.krylov = RAP_KRYLOV_NONE},
                                           {.norm = RAP_NORM_PLAIN},
                                           {.norm = RAP_NORM_SCALED},
                                           {.norm = RAP_NORM_PRECONDITIONED},
                                           {.norm = RAP_NORM_L1, .min_iterations = 2},
                                           {.krylov = RAP_KRYLOV_GMRES, .norm = RAP_NORM_L1}};

START_TEST(each_krylov_method_converges_as_on_one_rank)
{
    if (!join_team(team_size_at(_i)))
        return;
    const twins t = new_twins(new_team_context(), shuffled_mesh(),
                              plain_form((dealing)(_i % DEALINGS)), (rap_amg_options){0});
    for (int k = 0; k < COUNT(SOLVES); k++) {
        describe("solve %d", k);
        assert_same_solve(&t, SOLVES[k]);
    }
}

START_TEST(a_solution_as_the_guess_needs_no_iteration)
{
    if (!join_team(USUAL_TEAM))
        return;
    const twins t = new_twins(new_team_context(), rough_grid(), plain_form(WITH_EMPTY_RANKS),
                              (rap_amg_options){0});
    const number *x = random_vector(&t);
    const rap_vector *b = dist_vector(&t, reference_spmv(t.whole.a, x));
    const rap_solve_options options = {.struct_size = sizeof options, .use_initial_guess = 1};
    rap_solve_report report = {.struct_size = sizeof report};
    ASSERT_OK(t.distributed.ctx,
              rap_amg_solve(t.distributed.amg, b, dist_vector(&t, x), &options, &report));
    ck_assert_int_eq(report.iterations, 0);
}

/* For each of `count` equal parts of the rows, a vector that is 1 there. */
static number *part_indicators(int64_t total, int count, range rows)
{
    number *vectors = new_array(rows.count * count, sizeof *vectors);
    for (int64_t i = 0; i < rows.count; i++)
        vectors[i + (rows.first + i) / (total / count) * rows.count] = 1;
    return vectors;
}

static rap_solve_options null_space_options(rap_context *ctx, int64_t total, int grids, range rows)
{
    if (grids == 1)
        return (rap_solve_options){.constant_null_space = 1};
    const rap_array shape = {.rows = rows.count, .cols = grids};
    return (rap_solve_options){
        .null_space = new_dense(ctx, shape, part_indicators(total, grids, rows), WRAP_NATIVE)};
}

START_TEST(a_null_space_is_taken_out)
{
    if (!join_team(USUAL_TEAM))
        return;
    const int grids = 1 + _i / MAIN_METHODS;
    const rap_amg_options options = {.method = METHODS[_i % MAIN_METHODS], .rank_rows = RAP_NONE};
    const twins t = new_twins(new_team_context(), floating_grids(test_size(18, 10), grids),
                              plain_form((dealing)(_i % DEALINGS)), options);
    const int64_t rows = t.whole.a.rows;
    const range all = {0, rows};
    const number *x = solve_twins(&t, reference_spmv(t.whole.a, random_vector(&t)),
                                  null_space_options(t.whole.ctx, rows, grids, all),
                                  null_space_options(t.distributed.ctx, rows, grids, t.rows));
    const number *null_vectors = part_indicators(rows, grids, all);
    for (int k = 0; k < grids; k++)
        ck_assert_double_le(cabs(reference_dot(null_vectors + k * rows, x, rows)), 1e-9);
}

typedef struct watcher {
    int64_t calls, last_iteration;
} watcher;

static int watch(void *user, int64_t iteration, double residual)
{
    watcher *seen = user;
    ck_assert_int_eq(iteration, seen->calls++);
    ck_assert_double_gt(residual, 0);
    return iteration == seen->last_iteration;
}

START_TEST(a_monitor_on_one_rank_stops_all)
{
    if (!join_team(USUAL_TEAM))
        return;
    rap_context *ctx = new_team_context();
    const twins t = new_twins(ctx, rough_grid(), plain_form(UNEVEN), (rap_amg_options){0});
    watcher seen = {.last_iteration = 3};
    const rap_solve_options options = {.struct_size = sizeof options,
                                       .krylov = (rap_krylov)(RAP_KRYLOV_CG + _i),
                                       .monitor = is_last_rank() ? watch : NULL,
                                       .monitor_user = &seen};
    rap_solve_report report = {.struct_size = sizeof report};
    const rap_vector *b = dist_vector(&t, random_vector(&t));
    ASSERT_SHARED_STATUS(
        ctx, rap_amg_solve(t.distributed.amg, b, dist_vector(&t, NULL), &options, &report),
        RAP_ERROR_NOT_CONVERGED, "monitor");
    ck_assert_int_eq(report.stop, RAP_STOP_MONITOR);
    ck_assert_int_eq(report.iterations, seen.last_iteration);
    ck_assert_int_eq(seen.calls, is_last_rank() ? seen.last_iteration + 1 : 0);
}

START_TEST(traffic_is_counted_by_level)
{
    if (!join_team(USUAL_TEAM))
        return;
    const rap_amg_options options = {.rank_rows = RAP_NONE};
    twins t = new_twins(new_team_context(), shuffled_mesh(), plain_form(UNEVEN), options);
    const int64_t neighbours = team_size() - 1;
    const rap_level_report built = level_report(t.distributed.amg, 0);
    assert_same_cycle(&t);
    const rap_level_report cycled = level_report(t.distributed.amg, 0);
    ck_assert_int_ge(cycled.vector_messages - built.vector_messages, 2 * neighbours);
    ck_assert_int_eq(cycled.vector_bytes > built.vector_bytes, neighbours > 0);
    ck_assert_int_eq(cycled.matrix_messages, built.matrix_messages);
    update_twins(&t, drifted(t.whole.a, 1), RAP_REUSE_GALERKIN);
    const rap_level_report updated = level_report(t.distributed.amg, 0);
    ck_assert_int_eq(updated.matrix_bytes > cycled.matrix_bytes, neighbours > 0);
    ck_assert_int_ge(context_report(t.distributed.ctx).messages,
                     updated.vector_messages + updated.matrix_messages);
    ck_assert_int_eq(context_report(t.whole.ctx).messages, 0);
}

void add_solve_tests(TCase *tests)
{
    tcase_add_test(tests, identity_rows_get_cg_as_on_one_rank);
    tcase_add_loop_test(tests, each_smoother_and_cycle_acts_as_on_one_rank, 0,
                        COUNT(SMOOTHERS) * COUNT(CYCLES));
    tcase_add_loop_test(tests, fsai_acts_as_on_one_rank, 0, 2 * DEALINGS);
    tcase_add_loop_test(tests, a_large_last_level_acts_as_on_one_rank, 0, 2);
    tcase_add_loop_test(tests, each_krylov_method_converges_as_on_one_rank, 0, team_count());
    tcase_add_test(tests, a_solution_as_the_guess_needs_no_iteration);
    tcase_add_loop_test(tests, a_null_space_is_taken_out, 0, 2 * MAIN_METHODS);
    tcase_add_loop_test(tests, a_monitor_on_one_rank_stops_all, 0, 4);
    tcase_add_test(tests, traffic_is_counted_by_level);
}

/* Barriers, mixed scales and lost entries, each beside its twin without MPI. */
#include "amg/contrast_matrices.h"
#include "amg/hard_matrices.h"
#include "mpi/suite.h"
#include "mpi/twins.h"

static layers square(double contrast)
{
    const int side = test_size(30, 20);
    return (layers){.length = side, .width = side, .contrast = contrast};
}

static twins twins_for(host_matrix a, int i)
{
    const rap_amg_options options = {.method = METHODS[i % MAIN_METHODS],
                                     .rank_rows = FEW_RANK_ROWS};
    return new_twins(new_team_context(), a, plain_form((dealing)(i % DEALINGS)), options);
}

static void assert_solves(const twins *t, solved_problem p)
{
    rap_vector *x = dist_vector(t, NULL);
    ASSERT_OK(t->distributed.ctx,
              rap_amg_solve(t->distributed.amg, dist_vector(t, p.b), x, NULL, NULL));
    assert_values_near(gather_vector(x), p.x, p.a.rows, 0.01);
}

START_TEST(a_barrier_that_appears_is_rebuilt_for_and_right)
{
    if (!join_team(team_size_at(_i)))
        return;
    const solved_problem p = layered_flow(square(1e12));
    twins t = twins_for(layered_flow(square(1)).a, _i);
    update_twins(&t, p.a, RAP_REUSE_AUTO);
    ck_assert_int_eq(amg_report(t.distributed.amg).reuse, RAP_REUSE_REBUILD);
    assert_solves(&t, p);
    update_twins(&t, scaled_matrix(p.a, 1), RAP_REUSE_GALERKIN);
    assert_solves(&t, p);
}

START_TEST(a_soft_layer_in_a_structure_is_right)
{
    if (!join_team(USUAL_TEAM))
        return;
    const layers shape = {.length = 30, .width = 8, .contrast = 1e12};
    const solved_problem p = layered_truss(shape);
    twins t = start_twins(new_team_context(), p.a, plain_form(UNEVEN), 2);
    rap_amg_options whole = {.block_size = 2, .coarse_rows = 32, .rank_rows = FEW_RANK_ROWS};
    rap_amg_options distributed = whole;
    whole.near_nullspace = truss_modes(t.whole.ctx, shape, 0, p.a.rows);
    distributed.near_nullspace = truss_modes(t.distributed.ctx, shape, t.rows.first, t.rows.count);
    set_up_twins(&t, whole, distributed);
    assert_solves(&t, p);
}

enum { SCALED_PROBLEMS = 8 };

static solved_problem scaled_problem(int i)
{
    const int side = square(1).length;
    const solved_problem flow = layered_flow(square(1e6));
    const solved_problem windy = manufactured(convection_grid(side * side));
    const solved_problem problems[SCALED_PROBLEMS] = {
        with_scales(flow, RANDOM_SCALES, UNSCALED),
        with_scales(flow, UNSCALED, TWO_UNITS),
        with_scales(manufactured(grid(side * side)), TWO_ROOTS, TWO_ROOTS),
        with_scales(windy, RANDOM_SCALES, UNSCALED),
        with_scales(manufactured(generated("upwind:%d", side)), UNSCALED, TWO_UNITS),
        manufactured(with_hanging_points(grid(side * side), side, 40)),
        with_scales(layered_flow(square(1e9)), RANDOM_SCALES, TWO_UNITS),
        with_scales(with_scales(flow, RANDOM_SCALES, RANDOM_SCALES), RANDOM_SCALES, RANDOM_SCALES)};
    return problems[i];
}

START_TEST(scales_do_not_depend_on_the_ranks)
{
    if (!join_team(_i % 2 ? USUAL_TEAM : 5))
        return;
    const solved_problem p = scaled_problem(_i);
    twins t = twins_for(p.a, _i == 4 ? 0 : _i);
    ck_assert(amg_report(t.distributed.amg).notes & RAP_NOTE_SCALED);
    update_twins(&t, p.a, RAP_REUSE_GALERKIN);
    assert_solves(&t, p);
}

/* Whole lines of links go, so some ranks lose ghosts and others nothing. */
static number cut_links(int64_t row, int64_t col, number value, const void *user)
{
    const int64_t side = *(const int *)user;
    return row / side != col / side && 2 * row < side * side && 2 * col < side * side ? 0 : value;
}

START_TEST(lost_entries_count_as_zeros)
{
    if (!join_team(team_size_at(_i)))
        return;
    const int side = square(1).length;
    const dist_form form = plain_form((dealing)(_i % DEALINGS));
    twins t = twins_for(grid(side * side), _i);
    const solved_problem p = manufactured(changed(t.whole.a, cut_links, &side));
    ASSERT_OK(t.whole.ctx, update_values(&t.whole, p.a, RAP_REUSE_GALERKIN));
    const rap_matrix *fewer = new_dist_matrix(t.distributed.ctx, without_zeros(p.a), form);
    ASSERT_OK(t.distributed.ctx, rap_amg_update(t.distributed.amg, fewer, RAP_REUSE_GALERKIN));
    assert_same_rows(level_report(t.distributed.amg, 1).a,
                     read_matrix(level_report(t.whole.amg, 1).a));
    assert_solves(&t, p);
    update_twins(&t, grid(side * side), RAP_REUSE_GALERKIN);
}

/* The jump is in the last row, and so on one rank alone. */
START_TEST(the_coarse_levels_lag_as_on_one_rank)
{
    if (!join_team(USUAL_TEAM))
        return;
    const host_matrix a = grid(usual_rows());
    const host_matrix jumped = with_entry(a, a.rows - 1, a.rows - 1, 8);
    const int64_t lags[] = {0, 1, 2, 0, 1};
    twins t = new_twins(new_team_context(), a, plain_form((dealing)_i), (rap_amg_options){0});
    for (int step = 0; step < COUNT(lags); step++) {
        assert_same_cycle(&t);
        update_twins(&t, scaled_matrix(step < 3 ? a : jumped, 1.01 + 0.01 * step), RAP_REUSE_AUTO);
        ck_assert_int_eq(amg_report(t.distributed.amg).coarse_lag, lags[step]);
    }
    assert_same_solve(&t, (rap_solve_options){0});
}

void add_contrast_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_barrier_that_appears_is_rebuilt_for_and_right, 0, team_count());
    tcase_add_test(tests, a_soft_layer_in_a_structure_is_right);
    tcase_add_loop_test(tests, scales_do_not_depend_on_the_ranks, 0, SCALED_PROBLEMS);
    tcase_add_loop_test(tests, lost_entries_count_as_zeros, 0, team_count());
    tcase_add_loop_test(tests, the_coarse_levels_lag_as_on_one_rank, 0, DEALINGS);
}

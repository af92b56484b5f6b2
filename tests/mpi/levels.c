/* The hierarchy has the same bits on any number of ranks, before and after updates. */
#include "amg/element_matrices.h"
#include "mpi/matrices.h"
#include "mpi/suite.h"
#include "mpi/twins.h"

static host_matrix one_way_grid(void)
{
    return with_one_way_links(rough_grid());
}

static host_matrix disordered_grid(void)
{
    return disordered(rough_grid());
}

static const struct {
    const char *name;
    host_matrix (*make)(void);
} PROBLEMS[] = {{"a grid", rough_grid},
                {"a randomly ordered mesh", shuffled_mesh},
                {"a nonsymmetric pattern", one_way_grid},
                {"unsorted rows with duplicates", disordered_grid}};

static void follow_updates(twins *t, rap_method method)
{
    const host_matrix first = t->whole.a;
    update_twins(t, drifted(first, 1), RAP_REUSE_GALERKIN);
    assert_same_cycle(t);
    if (method != RAP_METHOD_CLASSICAL)
        update_twins(t, drifted(first, 2), RAP_REUSE_WEIGHTS);
    update_twins(t, drifted(first, 3), RAP_REUSE_AUTO);
    assert_same_solve(t, (rap_solve_options){0});
    update_twins(t, drifted(first, 4), RAP_REUSE_REBUILD);
    update_twins(t, drifted(first, 5), RAP_REUSE_GALERKIN);
}

/* The variant picks the dealing, the merging and the form, whose periods differ. */
static void try_problem(int problem, rap_method method, int variant)
{
    const int64_t rank_rows[] = {RAP_NONE, FEW_RANK_ROWS, RAP_NONE, 0};
    const dist_form form = {.local = {.type = DOUBLE_32,
                                      .place = (placement)(variant % 5 % PLACEMENTS),
                                      .base = variant / 2 % 2},
                            .wide_columns = variant % 7 > 3,
                            .dealing = (dealing)(variant % DEALINGS)};
    const rap_amg_options options = {.method = method,
                                     .rank_rows = rank_rows[variant % COUNT(rank_rows)]};
    describe("%s, method %d, dealing %d, rank_rows %d, variant %d", PROBLEMS[problem].name,
             (int)method, (int)form.dealing, (int)options.rank_rows, variant);
    const size_t mark = keep_mark();
    twins t = new_twins(new_team_context(), PROBLEMS[problem].make(), form, options);
    ck_assert_int_ge(amg_report(t.distributed.amg).levels, 2 + !test_is_small());
    assert_same_solve(&t, (rap_solve_options){0});
    follow_updates(&t, method);
    release_to(mark);
}

START_TEST(levels_have_the_same_bits)
{
    if (!join_team(team_size_at(_i)))
        return;
    const int method = _i / team_count();
    for (int problem = 0; problem < COUNT(PROBLEMS); problem++)
        try_problem(problem, METHODS[method], problem + method + 5 * _i);
}

START_TEST(aggressive_and_mixed_levels_act_as_on_one_rank)
{
    if (!join_team(team_size_at(_i)))
        return;
    for (int problem = 0; problem < COUNT(PROBLEMS); problem += test_size(1, 3)) {
        const int variant = _i + problem;
        const rap_amg_options options = {.aggressive_levels = 1 + variant % 2,
                                         .mixed_precision =
                                             problem % 2 ? RAP_MIXED_ON : RAP_MIXED_SHORT,
                                         .plan_budget = variant % 4 == 3 ? RAP_NONE : 0,
                                         .rank_rows = variant % 3 ? RAP_NONE : FEW_RANK_ROWS};
        describe("%s, variant %d", PROBLEMS[problem].name, variant);
        twins t = new_twins(new_team_context(), PROBLEMS[problem].make(),
                            plain_form((dealing)(variant % DEALINGS)), options);
        ck_assert(level_report(t.distributed.amg, 0).is_aggressive);
        ck_assert(level_report(t.distributed.amg, 0).is_mixed);
        update_twins(&t, drifted(t.whole.a, 1), RAP_REUSE_GALERKIN);
        assert_same_cycle(&t);
        assert_same_solve(&t, (rap_solve_options){0});
    }
}

/* Each rank has panels of rows that wait for its halo, and others that do not. */
START_TEST(a_large_level_gets_the_same_defaults_on_any_ranks)
{
    if (!join_team(USUAL_TEAM))
        return;
    const host_matrix a = diffusion(116, 0);
    const rap_amg_options options = {.method = METHODS[_i], .rank_rows = RAP_NONE};
    twins t = new_twins(new_team_context(), a, plain_form(UNEVEN), options);
    ck_assert_int_eq(level_report(t.distributed.amg, 0).is_aggressive, _i == 0);
    update_twins(&t, drifted(a, 1), _i == 0 ? RAP_REUSE_GALERKIN : RAP_REUSE_WEIGHTS);
    assert_same_cycle(&t);
}

/* Each quarter of the cube is numbered at random, so that most rows have no ghosts. */
START_TEST(each_rank_reorders_its_own_rows)
{
    if (!join_team(2))
        return;
    const host_matrix cube = generated("poisson7:%d", 64);
    twins t = new_twins(new_team_context(), shuffled(cube, cube.rows / 4), plain_form(UNEVEN),
                        (rap_amg_options){0});
    ck_assert(amg_report(t.distributed.amg).notes & RAP_NOTE_REORDERED);
    assert_same_cycle(&t);
    const int64_t other = t.whole.a.columns[t.whole.a.offsets[1] - 1];
    const host_matrix cut = with_entry(with_entry(t.whole.a, 0, other, 0), other, 0, 0);
    const rap_matrix *fewer =
        new_dist_matrix(t.distributed.ctx, without_zeros(cut), plain_form(UNEVEN));
    ASSERT_OK(t.whole.ctx, update_values(&t.whole, cut, RAP_REUSE_GALERKIN));
    ASSERT_OK(t.distributed.ctx, rap_amg_update(t.distributed.amg, fewer, RAP_REUSE_GALERKIN));
    assert_same_cycle(&t);
}

START_TEST(high_order_elements_get_the_same_linear_space_on_any_ranks)
{
    if (!join_team(USUAL_TEAM))
        return;
    const host_matrix a = box_elements(
        (element_box){.dimensions = 2, .order = 2, .cells = LARGE_Q2_CELLS, .flat_layers = 3});
    twins t = new_twins(new_team_context(), _i == 0 ? a : with_rows_reversed(a),
                        plain_form((dealing)(_i % DEALINGS)), options_for_elements());
    ck_assert(level_report(t.distributed.amg, 0).is_low_order);
    update_twins(&t, scaled_matrix(t.whole.a, 3), RAP_REUSE_GALERKIN);
    assert_same_cycle(&t);
}

static int64_t ranks_of_level(const twins *t, int level)
{
    return level_report(t->distributed.amg, level).ranks;
}

START_TEST(small_levels_merge_onto_fewer_ranks)
{
    if (!join_team(WHOLE_LAUNCH))
        return;
    const rap_amg_options options = {.method = METHODS[_i], .rank_rows = FEW_RANK_ROWS};
    const twins t = new_twins(new_team_context(), rough_grid(), plain_form(UNEVEN), options);
    const int levels = amg_report(t.distributed.amg).levels;
    ck_assert_int_eq(ranks_of_level(&t, 0), team_size());
    ck_assert_int_eq(ranks_of_level(&t, levels - 1), 1);
    for (int level = 1; level < levels; level++) {
        const rap_rows_report mine = rows_report(level_report(t.distributed.amg, level).a);
        ck_assert_int_le(ranks_of_level(&t, level), ranks_of_level(&t, level - 1));
        ck_assert(mine.rows == 0 || mine.rows >= FEW_RANK_ROWS || mine.rows == mine.global_rows);
    }
}

/* Enough rows a rank for its threads to share them. The ranks' thread counts differ. */
START_TEST(threads_inside_ranks_keep_the_bits)
{
    if (test_backend() != RAP_BACKEND_CPU || !join_team(2))
        return;
    rap_context *ctx = new_team_context_with((rap_context_options){.threads = 2 + team_rank()});
    const host_matrix a = diffusion(test_size(200, 100), 0);
    twins t = new_twins(ctx, a, plain_form(UNEVEN), (rap_amg_options){.method = METHODS[_i]});
    update_twins(&t, drifted(a, 1), _i == 0 ? RAP_REUSE_GALERKIN : RAP_REUSE_WEIGHTS);
    assert_same_solve(&t, (rap_solve_options){0});
}

/* Rows that lose their diagonal dominance make a rebuild due. */
START_TEST(an_automatic_update_decides_as_one_rank_does)
{
    if (!join_team(USUAL_TEAM))
        return;
    const int side = test_size(24, 12);
    const host_matrix a = shifted_grid(side * side, 40);
    const rap_amg_options options = {.method = METHODS[_i], .rank_rows = RAP_NONE};
    twins t = new_twins(new_team_context(), a, plain_form(WITH_EMPTY_RANKS), options);
    update_twins(&t, drifted(a, 1), RAP_REUSE_AUTO);
    ck_assert_int_ne(amg_report(t.distributed.amg).reuse, RAP_REUSE_REBUILD);
    update_twins(&t, grid(side * side), RAP_REUSE_AUTO);
    ck_assert_int_eq(amg_report(t.distributed.amg).reuse, RAP_REUSE_REBUILD);
    assert_same_solve(&t, (rap_solve_options){0});
}

/* Only the last rank's pattern changes. */
START_TEST(a_new_pattern_on_one_rank_rebuilds_all)
{
    if (!join_team(USUAL_TEAM))
        return;
    rap_context *ctx = new_team_context();
    const host_matrix a = rough_grid();
    const host_matrix moved = with_moved_entry(a, a.offsets[a.rows - 1]);
    const rap_amg_options options = {.method = METHODS[_i]};
    const rap_matrix *next = new_dist_matrix(ctx, moved, plain_form(UNEVEN));
    twins t = new_twins(ctx, a, plain_form(UNEVEN), options);
    ASSERT_SHARED_STATUS(ctx, rap_amg_update(t.distributed.amg, next, RAP_REUSE_GALERKIN),
                         RAP_ERROR_PATTERN_MISMATCH, "pattern");
    ASSERT_OK(ctx, rap_amg_update(t.distributed.amg, next, RAP_REUSE_AUTO));
    t.whole = new_plain_hierarchy(
        moved, (rap_amg_options){.method = options.method, .coarse_rows = FEW_COARSE_ROWS});
    assert_same_levels(&t);
}

void add_level_tests(TCase *tests)
{
    tcase_add_loop_test(tests, small_levels_merge_onto_fewer_ranks, 0, MAIN_METHODS);
    tcase_add_loop_test(tests, threads_inside_ranks_keep_the_bits, 0, MAIN_METHODS);
    tcase_add_loop_test(tests, an_automatic_update_decides_as_one_rank_does, 0, MAIN_METHODS);
    tcase_add_loop_test(tests, a_new_pattern_on_one_rank_rebuilds_all, 0, MAIN_METHODS);
    tcase_add_loop_test(tests, aggressive_and_mixed_levels_act_as_on_one_rank, 0, team_count());
    tcase_add_loop_test(tests, each_rank_reorders_its_own_rows, 0, test_size(1, 0));
    tcase_add_loop_test(tests, a_large_level_gets_the_same_defaults_on_any_ranks, 0,
                        test_size(MAIN_METHODS, 1));
    tcase_add_loop_test(tests, high_order_elements_get_the_same_linear_space_on_any_ranks, 0,
                        test_size(DEALINGS, 1));
    tcase_add_loop_test(tests, levels_have_the_same_bits, 0, COUNT(METHODS) * team_count());
}

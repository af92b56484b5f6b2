/* The hierarchy has the same bits on any number of ranks, before and after updates. */
#include "mpi/matrices.h"
#include "mpi/suite.h"
#include "mpi/twins.h"

static host_matrix mesh(void)
{
    return generated("mesh:%d", test_size(9, 6));
}

/* The same graph in a random order, so that every rank neighbours every other. */
static host_matrix shuffled_mesh(void)
{
    return shuffled(mesh());
}

static host_matrix rough_grid(void)
{
    return diffusion(test_size(28, 14), 0);
}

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
    const spread_form form = {.local = {.type = DOUBLE_32,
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
    ck_assert_int_ge(amg_report(t.spread.amg).levels, 2 + !test_is_small());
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

void add_level_tests(TCase *tests)
{
    tcase_add_loop_test(tests, levels_have_the_same_bits, 0, COUNT(METHODS) * team_count());
}

/* Kinds of matrices and of options, each beside its twin without MPI. */
#include "amg/hard_matrices.h"
#include "mpi/matrices.h"
#include "mpi/suite.h"
#include "mpi/twins.h"
#include "support/reference.h"

static void update_and_solve(twins *t, rap_reuse reuse)
{
    update_twins(t, drifted(t->whole.a, 1), reuse);
    assert_same_cycle(t);
    assert_same_solve(t, (rap_solve_options){0});
}

START_TEST(every_type_has_the_same_bits)
{
    if (!join_team(USUAL_TEAM))
        return;
    const test_type type = type_at(_i);
    const bool has_phases = is_complex(type.value);
    const dist_form form = {.local = {.type = type, .base = _i % 2}, .wide_columns = _i % 3 == 1};
    for (int m = has_phases; m < MAIN_METHODS; m++) {
        const rap_amg_options options = {.method = METHODS[m], .rank_rows = FEW_RANK_ROWS};
        const host_matrix a = has_phases ? hermitian_grid(225) : grid(225);
        twins t = new_twins(new_team_context(), a, form, options);
        update_and_solve(&t, m == 0 ? RAP_REUSE_GALERKIN : RAP_REUSE_WEIGHTS);
    }
}

/* The rigid-body modes of some of the nodes. */
static const rap_dense *modes_of(rap_context *ctx, const rap_dense *coordinates, range nodes)
{
    const rap_array all = array_of(coordinates);
    const rap_array part = {.rows = nodes.count, .cols = all.cols};
    const number *from = read_dense(coordinates);
    number *values = new_array(array_extent(part), sizeof *values);
    for (int64_t i = 0; i < part.rows; i++)
        for (int64_t d = 0; d < part.cols; d++)
            values[array_index(part, i, d)] = from[array_index(all, nodes.first + i, d)];
    rap_dense *modes = NULL;
    ASSERT_OK(ctx, rap_rigid_body_modes(new_dense(ctx, part, values, WRAP_NATIVE), &modes));
    return keep_dense(modes);
}

START_TEST(elasticity_has_the_same_bits)
{
    if (!join_team(team_size_at(_i)))
        return;
    enum { BLOCK = 3 };
    const char *spec = test_is_small() ? "elasticity:6x2x2" : "elasticity:12x4x3";
    const dist_form form = plain_form((dealing)(_i % DEALINGS));
    twins t = start_twins(new_team_context(), generated("%s", spec), form, BLOCK);
    rap_dense *coordinates = NULL;
    ASSERT_OK(t.whole.ctx, rap_problem_coordinates(t.whole.ctx, spec, NULL, &coordinates));
    keep_dense(coordinates);

    rap_amg_options whole = {.block_size = BLOCK, .rank_rows = _i % 2 ? FEW_RANK_ROWS : RAP_NONE};
    rap_amg_options distributed = whole;
    whole.near_nullspace = modes_of(t.whole.ctx, coordinates, (range){0, t.whole.a.rows / BLOCK});
    distributed.near_nullspace = modes_of(t.distributed.ctx, coordinates,
                                          (range){t.rows.first / BLOCK, t.rows.count / BLOCK});
    set_up_twins(&t, whole, distributed);
    ck_assert_int_ge(amg_report(t.distributed.amg).levels, 2);
    update_and_solve(&t, RAP_REUSE_WEIGHTS);
}

/* Linear interpolation along the row numbers. */
static host_matrix halving(int64_t rows)
{
    host_matrix p = start_matrix(rows, rows / 2 + 1, 2 * rows);
    for (int64_t i = 0; i < rows; i++) {
        add_entry(&p, i / 2, i % 2 ? 0.5 : 1);
        if (i % 2)
            add_entry(&p, i / 2 + 1, 0.5);
        end_row(&p);
    }
    return p;
}

START_TEST(given_prolongators_have_the_same_levels)
{
    if (!join_team(team_size_at(_i)))
        return;
    const dist_form form = plain_form((dealing)(_i % DEALINGS));
    twins t = start_twins(new_team_context(), grid(test_size(625, 169)), form, 1);
    const host_matrix first = halving(t.whole.a.rows);
    const host_matrix second = halving(first.cols);
    const rap_matrix *whole_p[] = {new_plain_matrix(t.whole.ctx, first),
                                   new_plain_matrix(t.whole.ctx, second)};
    const rap_matrix *distributed_p[2];
    distributed_p[0] = new_dist_matrix(t.distributed.ctx, first, form);
    distributed_p[1] = new_dist_matrix(t.distributed.ctx, second, form);
    const rap_amg_options whole = {
        .method = METHODS[_i % MAIN_METHODS], .prolongators = whole_p, .prolongator_count = 2};
    rap_amg_options distributed = whole;
    distributed.prolongators = distributed_p;
    set_up_twins(&t, whole, distributed);
    ck_assert_int_gt(amg_report(t.distributed.amg).levels, 3);
    assert_same_rows(level_report(t.distributed.amg, 1).p, second);
    update_and_solve(&t, RAP_REUSE_GALERKIN);
}

START_TEST(zero_rows_are_left_out)
{
    if (!join_team(USUAL_TEAM))
        return;
    const region hole = {.side = test_size(24, 14), .radius = 0.2};
    const rap_amg_options options = {.method = METHODS[_i], .rank_rows = RAP_NONE};
    const twins t =
        new_twins(new_team_context(), with_inactive_cells(hole, 0.01), plain_form(UNEVEN), options);
    ck_assert(amg_report(t.distributed.amg).notes & RAP_NOTE_ZERO_ROWS);
    const number *b = reference_spmv(t.whole.a, random_vector(&t));
    const number *x = solve_twins(&t, b, (rap_solve_options){0}, (rap_solve_options){0});
    for (int64_t i = 0; i < t.whole.a.rows; i++)
        ck_assert(!is_in_region(hole, i) || x[i] == 0);
}

static host_matrix hubs(void)
{
    return grid_with_linked_hubs(test_size(24, 14), 3);
}

static host_matrix power_law(void)
{
    return power_law_graph(test_size(1500, 200));
}

static host_matrix windy_box(void)
{
    return multilinear(
        (box){.side = test_size(24, 12), .dimensions = 2, .sizes = {1, 1}, .wind = {1.5, 0.5}});
}

static host_matrix penalised_grid(void)
{
    const int side = test_size(24, 12);
    return with_penalty(neumann_grid(side * side), (region){.side = side, .has_rim = true}, 1e12);
}

static host_matrix islands(void)
{
    return disconnected_triples(test_size(300, 90));
}

static host_matrix two_rows(void)
{
    return chain(2);
}

/* These reach the heuristics, which must read global sizes. */
static host_matrix (*const HARD_MATRICES[])(void) = {hubs,           power_law, windy_box,
                                                     penalised_grid, islands,   two_rows};

START_TEST(hard_matrices_have_the_same_bits)
{
    if (!join_team(_i % 2 ? USUAL_TEAM : 5))
        return;
    const dist_form form = plain_form((dealing)(_i % DEALINGS));
    for (int m = 0; m < MAIN_METHODS; m++) {
        describe("method %d", (int)METHODS[m]);
        const rap_amg_options options = {.method = METHODS[m], .rank_rows = FEW_RANK_ROWS};
        twins t = new_twins(new_team_context(), HARD_MATRICES[_i](), form, options);
        update_and_solve(&t, RAP_REUSE_GALERKIN);
    }
}

void add_input_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_type_has_the_same_bits, 0, type_count());
    tcase_add_loop_test(tests, elasticity_has_the_same_bits, 0, team_count());
    tcase_add_loop_test(tests, given_prolongators_have_the_same_levels, 0, team_count());
    tcase_add_loop_test(tests, zero_rows_are_left_out, 0, MAIN_METHODS);
    tcase_add_loop_test(tests, hard_matrices_have_the_same_bits, 0, COUNT(HARD_MATRICES));
}

/* Assembly, several right-hand sides and other operators, across ranks. */
#include "amg/variety.h"
#include "mpi/matrices.h"
#include "mpi/suite.h"
#include "mpi/twins.h"
#include "support/columns.h"
#include "support/reference.h"
#include "support/triplets.h"

#include <string.h>

/* Each rank has a run of the triplets, which fall in any rank's rows. */
START_TEST(an_assembly_has_the_bits_of_one_rank)
{
    if (!join_team(team_size_at(_i)))
        return;
    generator random = {.state = (uint64_t)_i, .inexact = true};
    const triplets all = random_triplets(&random, 37, 23, 1500);
    const range given = own_range(all.count, 1, (dealing)((_i + 1) % DEALINGS));
    const int64_t cols = own_range(all.cols, 1, UNEVEN).count;
    const triplets mine = some_triplets(all, given.first, given.count);
    rap_triplets description = describe_triplets(
        mine, (rap_triplets){.rows = own_range(all.rows, 1, (dealing)(_i % DEALINGS)).count,
                             .cols = cols ? cols : RAP_NONE,
                             .value_memory = test_memory(),
                             .base = _i % 2});
    rap_context *ctx = new_team_context();
    rap_assembly *assembly = NULL;
    ASSERT_OK(ctx, rap_assembly_create(ctx, &description, &assembly));
    keep_assembly(assembly);
    const void *values = values_of_triplets(mine, description);
    const rap_context_report before = context_report(ctx);
    ASSERT_OK(ctx, rap_assembly_compute(assembly, values));
    assert_only_numeric_work(ctx, before);
    assert_same_rows(assembled_matrix(assembly), reference_assembly(all, RAP_VALUE_DOUBLE));

    const int32_t beyond = 38;
    description.count = is_last_rank();
    description.row_indices = description.column_indices = &beyond;
    ASSERT_SHARED_STATUS(ctx, rap_assembly_create(ctx, &description, &assembly),
                         RAP_ERROR_INVALID_STRUCTURE, "has row 38");
}

static columns whole_columns(const twins *t, int count)
{
    generator random = {.inexact = true};
    return (columns){.count = count, .values = random_numbers(&random, count * t->whole.a.rows)};
}

/* The ranks differ in their layouts. */
static columns own_rows(const twins *t, columns whole)
{
    number *mine = new_array(whole.count * t->rows.count, sizeof *mine);
    for (int column = 0; column < whole.count; column++)
        memcpy(mine + column * t->rows.count,
               whole.values + column * t->whole.a.rows + t->rows.first,
               (size_t)t->rows.count * sizeof *mine);
    return (columns){whole.count, mine, (rap_layout)(team_rank() % 2)};
}

static const number *gather_column(const twins *t, const number *mine, int column)
{
    return gather_values(mine + column * t->rows.count, t->rows.count);
}

static void assert_same_cycles(const twins *t, rap_op op, int count)
{
    const int64_t rows = t->whole.a.rows;
    const columns r = whole_columns(t, count);
    const number *expected = apply_to_columns(&t->whole, op, r);
    const number *found = apply_to_columns(&t->distributed, op, own_rows(t, r));
    for (int column = 0; column < count; column++)
        assert_values_near(gather_column(t, found, column), expected + column * rows, rows, 1e-10);
}

static void assert_solves(const twins *t, host_matrix a, int count, rap_solve_options options)
{
    const columns b = whole_columns(t, count);
    const solutions s = solve_columns(&t->distributed, own_rows(t, b), NULL, options);
    ASSERT_OK(t->distributed.ctx, s.status);
    for (int column = 0; column < count; column++)
        ck_assert_double_le(reference_residual(reference_op(a, options.op),
                                               gather_column(t, s.x, column),
                                               b.values + column * a.rows),
                            1e-8);
}

START_TEST(multivector_and_transposed_cycles_act_as_on_one_rank)
{
    if (!join_team(team_size_at(_i % team_count())))
        return;
    variety v = variety_at(_i, RAP_VALUE_DOUBLE);
    v.options.rank_rows = _i % 2 ? RAP_NONE : FEW_RANK_ROWS;
    twins t = new_twins(new_team_context(), v.a, plain_form((dealing)(_i % DEALINGS)), v.options);
    assert_same_cycles(&t, RAP_OP_NONE, 3 + _i % 6);
    assert_same_cycles(&t, RAP_OP_TRANSPOSE, 1);
    update_twins(&t, drifted(v.a, 1), RAP_REUSE_GALERKIN);
    assert_same_cycles(&t, RAP_OP_TRANSPOSE, 8 - _i % 6);
}

START_TEST(so_do_those_with_sparse_factors)
{
    if (!join_team(team_size_at(_i)))
        return;
    const rap_amg_options options = {.coarse_rows = 800, .rank_rows = 150};
    const twins t = new_twins(new_team_context(), convection_grid(1600),
                              plain_form((dealing)(_i % DEALINGS)), options);
    ck_assert_int_gt(level_report(t.distributed.amg, 1).rows, 128);
    ck_assert_int_eq(level_report(t.distributed.amg, 1).sweeps, 0);
    assert_same_cycles(&t, RAP_OP_NONE, 8);
    assert_same_cycles(&t, RAP_OP_TRANSPOSE, 1);
    assert_same_cycles(&t, RAP_OP_TRANSPOSE, 3);
}

START_TEST(so_do_those_with_fsai)
{
    if (!join_team(team_size_at(_i)))
        return;
    const rap_amg_options options = {.smoother = RAP_SMOOTHER_FSAI, .rank_rows = FEW_RANK_ROWS};
    const twins t = new_twins(new_team_context(), shuffled_mesh(),
                              plain_form((dealing)(_i % DEALINGS)), options);
    assert_same_cycles(&t, RAP_OP_NONE, 8);
    assert_same_cycles(&t, RAP_OP_TRANSPOSE, 1);
    assert_same_cycles(&t, RAP_OP_TRANSPOSE, 3);
}

typedef struct own_product {
    const twins *t;
    const rap_matrix *matrix;
    int calls, failing_call;
} own_product;

/* It makes a collective call of its own, in the middle of the solve. */
static int multiply(void *user, const void *x, void *y)
{
    own_product *p = user;
    rap_context *ctx = p->t->distributed.ctx;
    const double scalars[] = {1, 0};
    rap_vector *vectors[2] = {NULL, NULL};
    for (int k = 0; k < 2; k++)
        ASSERT_OK(ctx, rap_vector_wrap(ctx, RAP_VALUE_DOUBLE, p->t->rows.count, k ? y : (void *)x,
                                       RAP_MEMORY_HOST, &vectors[k]));
    ASSERT_OK(ctx, rap_spmv(p->matrix, &scalars[0], vectors[0], &scalars[1], vectors[1]));
    rap_vector_destroy(vectors[0]);
    rap_vector_destroy(vectors[1]);
    return ++p->calls == p->failing_call && is_last_rank();
}

/* The other matrix has other neighbours than the hierarchy's. */
START_TEST(other_operators_solve_across_ranks)
{
    if (!join_team(team_size_at(_i)))
        return;
    const dist_form form = plain_form((dealing)(_i % DEALINGS));
    const host_matrix a = grid(usual_rows());
    const host_matrix other = with_one_way_links(a);
    const rap_amg_options options = {.mixed_precision = (rap_mixed_precision)(_i % 2),
                                     .rank_rows = FEW_RANK_ROWS};
    const twins t = new_twins(new_team_context(), a, form, options);
    own_product p = {.t = &t, .matrix = new_dist_matrix(t.distributed.ctx, other, form)};
    const rap_solve_options by_function = {.function = multiply, .function_user = &p};
    assert_solves(&t, a, 9, (rap_solve_options){0});
    assert_solves(&t, a, 1, (rap_solve_options){.op = RAP_OP_TRANSPOSE});
    assert_solves(&t, other, 4, (rap_solve_options){.matrix = p.matrix, .op = (rap_op)(_i % 2)});
    assert_solves(&t, other, 1, by_function);
    p.failing_call = p.calls + 5;
    ASSERT_SHARED_STATUS(
        t.distributed.ctx,
        solve_columns(&t.distributed, own_rows(&t, whole_columns(&t, 1)), NULL, by_function).status,
        RAP_ERROR_CALLBACK, "returned 1");
    assert_same_solve(&t, (rap_solve_options){0});
}

START_TEST(the_ranks_must_have_the_same_columns)
{
    if (!join_team(USUAL_TEAM) || team_size() == 1)
        return;
    const twins t =
        new_twins(new_team_context(), grid(64), plain_form(UNEVEN), (rap_amg_options){0});
    const columns b = own_rows(&t, whole_columns(&t, 3 + is_last_rank()));
    ASSERT_SHARED_STATUS(t.distributed.ctx,
                         solve_columns(&t.distributed, b, NULL, (rap_solve_options){0}).status,
                         RAP_ERROR_INVALID_ARGUMENT, "numbers of columns");
}

void add_use_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_assembly_has_the_bits_of_one_rank, 0, team_count());
    tcase_add_loop_test(tests, multivector_and_transposed_cycles_act_as_on_one_rank, 0, VARIETIES);
    tcase_add_loop_test(tests, so_do_those_with_sparse_factors, 0, team_count());
    tcase_add_loop_test(tests, so_do_those_with_fsai, 0, team_count());
    tcase_add_loop_test(tests, other_operators_solve_across_ranks, 0, team_count());
    tcase_add_test(tests, the_ranks_must_have_the_same_columns);
}

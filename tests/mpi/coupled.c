/* The coupled methods, each beside its twin without MPI. */
#include "amg/matrices.h"
#include "coupled/direct.h"
#include "coupled/flows.h"
#include "mpi/suite.h"
#include "mpi/twins.h"
#include "support/allocator.h"
#include "support/columns.h"
#include "support/reference.h"

#include <math.h>

typedef struct dealt_rows {
    range of_a;
    dist_form form;
} dealt_rows;

/* An operand that is free in its partition gets another than A's. */
static range range_for(const operand_maker *self, int64_t total, bool is_like_a)
{
    const dealt_rows *dealt = self->user;
    return is_like_a ? dealt->of_a
                     : own_range(total, 1, (dealing)((dealt->form.dealing + 1) % DEALINGS));
}

static rap_matrix *deal_matrix(const operand_maker *self, host_matrix a, bool is_like_a)
{
    const dealt_rows *dealt = self->user;
    const host_matrix mine = rows_of(a, range_for(self, a.rows, is_like_a));
    return import_rows(self->ctx, new_rows(mine, range_for(self, a.cols, false).count, dealt->form),
                       self->form.place);
}

static rap_dense *deal_dense(const operand_maker *self, rap_array shape, const number *values,
                             bool is_like_a)
{
    const range mine = range_for(self, shape.rows, is_like_a);
    shape.rows = mine.count;
    return new_dense(self->ctx, shape, values + mine.first * shape.cols, self->form.place);
}

static twins start_coupled_twins(rap_context *ctx, coupled_problem problem, dealing how,
                                 rap_amg_options *distributed)
{
    const dist_form form = plain_form(how);
    const twins t = start_twins(ctx, problem.a, form, problem.node_rows);
    const dealt_rows dealt = {t.rows, form};
    const operand_maker maker = {ctx, form.local, t.rows.first, deal_matrix, deal_dense, &dealt};
    *distributed = options_for(&maker, problem);
    return t;
}

static void assert_same_transposed_columns(const twins *t)
{
    enum { WIDTH = 3 };
    const number *x = random_vector(t);
    number *r = new_array(WIDTH * t->rows.count, sizeof *r);
    for (int64_t k = 0; k < WIDTH * t->rows.count; k++)
        r[k] = x[t->rows.first + k % t->rows.count];
    const number *z =
        apply_to_columns(&t->distributed, RAP_OP_TRANSPOSE, (columns){.count = WIDTH, .values = r});
    assert_values_near(
        gather_values(z + t->rows.count, t->rows.count),
        apply_to_columns(&t->whole, RAP_OP_TRANSPOSE, (columns){.count = 1, .values = x}),
        t->whole.a.rows, 1e-9);
}

START_TEST(each_part_has_the_same_bits)
{
    const int variety = _i % coupled_count();
    if (!join_team(team_size_at(_i / coupled_count())))
        return;
    describe("variety %d", variety);
    coupled_problem problem = coupled_variety(variety, 0);
    problem.options.rank_rows = _i % 2 ? RAP_NONE : FEW_RANK_ROWS;
    rap_amg_options distributed;
    twins t =
        start_coupled_twins(new_team_context(), problem, (dealing)(_i % DEALINGS), &distributed);
    const operand_maker whole = whole_operands(t.whole.ctx, t.whole.form);
    set_up_twins(&t, options_for(&whole, problem), distributed);
    assert_same_transposed_columns(&t);
    update_twins(&t, coupled_variety(variety, 0.5).a, RAP_REUSE_GALERKIN);
    assert_same_transposed_columns(&t);
    update_twins(&t, coupled_variety(variety, 1).a, RAP_REUSE_AUTO);
    assert_same_cycle(&t);
    const number *b = random_vector(&t);
    const rap_solve_options options = {0};
    assert_values_near(solve_twins(&t, b, options, options), direct_solve(t.whole.a, b),
                       t.whole.a.rows, 1e-6);

    const host_matrix bad =
        with_entry(t.whole.a, 50, t.whole.a.columns[t.whole.a.offsets[50]], NAN);
    write_values(t.distributed.matrix, rows_of(bad, t.rows).values);
    ASSERT_SHARED_STATUS(t.distributed.ctx,
                         rap_amg_update(t.distributed.amg, t.distributed.matrix, RAP_REUSE_AUTO),
                         RAP_ERROR_NOT_FINITE, "row 50 ");
}

START_TEST(the_same_components_are_found)
{
    if (!join_team(USUAL_TEAM))
        return;
    const host_matrix whole = generated("elasticity:6");
    const host_matrix k = _i == 2 ? with_rollers(whole, 36, NULL) : without_zeros(whole);
    const coupled_problem problem = with_ties(_i == 1 ? by_component(k, 3) : k, 48);
    rap_amg_options options;
    twins t = start_coupled_twins(new_team_context(), problem, UNEVEN, &options);
    set_up_twins(&t, options, options);
    assert_same_cycle(&t);
}

START_TEST(all_ranks_must_ask_for_the_same_method)
{
    if (!join_team(USUAL_TEAM) || team_size() == 1)
        return;
    rap_amg_options options;
    const twins t =
        start_coupled_twins(new_team_context(), coupled_variety(0, 0), UNEVEN, &options);
    rap_amg *amg = NULL;
    options.method = is_last_rank() ? RAP_METHOD_CLASSICAL : options.method;
    ASSERT_SHARED_STATUS(t.distributed.ctx,
                         rap_amg_setup(t.distributed.ctx, t.distributed.matrix, &options, &amg),
                         RAP_ERROR_INVALID_ARGUMENT, "differ");
}

START_TEST(an_allocation_may_fail_on_one_rank)
{
    if (!join_team(USUAL_TEAM))
        return;
    test_allocator *allocator = new_allocator();
    rap_context *ctx = new_team_context_with(allocator_options(allocator));
    rap_amg_options options;
    const twins t = start_coupled_twins(ctx, coupled_variety(_i, 0), UNEVEN, &options);
    const rap_vector *r = dist_vector(&t, random_vector(&t));
    rap_vector *z = dist_vector(&t, NULL);
    options.method = options.method == RAP_METHOD_SCHUR ? RAP_METHOD_AUTO : options.method;
    const int64_t held = bytes_held(allocator);
    bool has_failed = true;
    for (int n = 1; has_failed; n += test_size(23, 97)) {
        rap_amg *amg = NULL;
        describe("variety %d, allocation %d", _i, n);
        allocator->refusals = 0;
        allocator->failing_request = team_rank() == _i % team_size() ? allocator->requests + n : 0;
        rap_status status = rap_amg_setup(ctx, t.distributed.matrix, &options, &amg);
        if (status == RAP_SUCCESS)
            status = rap_amg_apply_many(amg, RAP_OP_TRANSPOSE, r, z);
        allocator->failing_request = 0;
        has_failed = sum_of_team(allocator->refusals) > 0;
        ASSERT_STATUS(ctx, status, has_failed ? RAP_ERROR_OUT_OF_MEMORY : RAP_SUCCESS, "");
        rap_amg_destroy(amg);
        ck_assert_int_eq(bytes_held(allocator), held);
    }
}

void add_coupled_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_part_has_the_same_bits, 0, coupled_count() * team_count());
    tcase_add_loop_test(tests, the_same_components_are_found, 0, 3);
    tcase_add_test(tests, all_ranks_must_ask_for_the_same_method);
    tcase_add_loop_test(tests, an_allocation_may_fail_on_one_rank, 0, coupled_count());
}

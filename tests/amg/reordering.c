/* A mesh that is numbered at random, whose cycle works in another order. Under the smallest budget
 * it does not, which gives the results to compare with. */
#include "amg/cycle_checks.h"
#include "amg/matrices.h"
#include "amg/suite.h"
#include "support/reference.h"

/* Just enough for 2^17 rows. */
enum { SIDE = 51, ROWS = SIDE * SIDE * SIDE };

typedef struct pair {
    hierarchy reordered, plain;
} pair;

static bool is_reordered(const hierarchy *h)
{
    return amg_report(h->amg).notes & RAP_NOTE_REORDERED;
}

static host_matrix scattered_diffusion(double time)
{
    return shuffled(generated("diffusion3d:%d,time=%g", SIDE, time), ROWS);
}

static pair new_pair(host_matrix a, rap_amg_options options)
{
    pair both = {.reordered = new_plain_hierarchy(a, options)};
    options.plan_budget = RAP_NONE;
    both.plain = new_plain_hierarchy(a, options);
    ck_assert(is_reordered(&both.reordered) && !is_reordered(&both.plain));
    return both;
}

static void assert_same_solve(const pair *both)
{
    const number *expected = noise(&both->plain, 1, 1);
    const number *b = reference_spmv(both->plain.a, expected);
    const rap_solve_options options = {.tolerance = 1e-10};
    const solution s = try_solve(&both->reordered, b, NULL, options);
    ASSERT_OK(both->reordered.ctx, s.status);
    assert_values_near(s.x, expected, ROWS, 1e-5);
    assert_same_bits(s.x, try_solve(&both->plain, b, NULL, options).x, ROWS);
}

static const struct {
    rap_amg_options options;
    rap_reuse reuse;
} CASES[] = {{{0}, RAP_REUSE_GALERKIN},
             {{.method = RAP_METHOD_AGGREGATION}, RAP_REUSE_WEIGHTS},
             {{.cycle = RAP_CYCLE_W}, RAP_REUSE_GALERKIN}};

START_TEST(solves_keep_their_bits_through_an_update)
{
    pair both = new_pair(scattered_diffusion(0), CASES[_i].options);
    assert_same_solve(&both);
    const host_matrix later = scattered_diffusion(0.001);
    const rap_context_report before = context_report(both.reordered.ctx);
    ASSERT_OK(both.reordered.ctx, update_values(&both.reordered, later, CASES[_i].reuse));
    assert_only_numeric_work(both.reordered.ctx, before);
    ASSERT_OK(both.plain.ctx, update_values(&both.plain, later, CASES[_i].reuse));
    assert_same_solve(&both);
}

START_TEST(the_other_forms_of_the_cycle_agree)
{
    const hierarchy h = new_plain_hierarchy(scattered_diffusion(0), (rap_amg_options){0});
    ck_assert(is_reordered(&h));
    assert_cycles_as_alone(&h, 3, 1);
    assert_transposed_cycle(&h, RAP_OP_TRANSPOSE, 1);
}

START_TEST(a_later_matrix_may_lack_entries)
{
    pair both = new_pair(scattered_diffusion(0), (rap_amg_options){0});
    const host_matrix a = both.plain.a;
    const int64_t other = a.columns[a.offsets[1] - 1];
    const host_matrix cut = with_entry(with_entry(a, 0, other, 0), other, 0, 0);
    ASSERT_OK(both.plain.ctx, update_values(&both.plain, cut, RAP_REUSE_GALERKIN));
    hierarchy *h = &both.reordered;
    h->a = without_zeros(cut);
    h->matrix = new_plain_matrix(h->ctx, h->a);
    ASSERT_OK(h->ctx, rap_amg_update(h->amg, h->matrix, RAP_REUSE_GALERKIN));
    assert_same_solve(&both);
}

static host_matrix with_row_sums(host_matrix a, double sum)
{
    const number *sums = reference_spmv(a, ones(a.rows));
    a = scaled_matrix(a, 1);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            a.values[k] += a.columns[k] == i ? sum - sums[i] : 0;
    return a;
}

START_TEST(values_that_may_not_be_rounded_go_without_it)
{
    const host_matrix cube = shuffled(generated("poisson7:%d", SIDE), ROWS);
    pair both = new_pair(with_row_sums(cube, 0), (rap_amg_options){0});
    ck_assert(level_report(both.reordered.amg, 0).is_mixed);
    const host_matrix later = with_row_sums(cube, 1e-12);
    ASSERT_OK(both.reordered.ctx, update_values(&both.reordered, later, RAP_REUSE_GALERKIN));
    ASSERT_OK(both.plain.ctx, update_values(&both.plain, later, RAP_REUSE_GALERKIN));
    ck_assert(!level_report(both.reordered.amg, 0).is_mixed);
    assert_same_bits(apply(&both.reordered, ones(ROWS)), apply(&both.plain, ones(ROWS)), ROWS);
}

START_TEST(a_mesh_that_is_numbered_well_keeps_its_order)
{
    const hierarchy h = new_plain_hierarchy(generated("mesh:%d", SIDE), (rap_amg_options){0});
    ck_assert(!is_reordered(&h));
}

void add_reordering_tests(TCase *tests)
{
    if (test_is_small())
        return;
    tcase_add_loop_test(tests, solves_keep_their_bits_through_an_update, 0, COUNT(CASES));
    tcase_add_test(tests, the_other_forms_of_the_cycle_agree);
    tcase_add_test(tests, a_later_matrix_may_lack_entries);
    tcase_add_test(tests, values_that_may_not_be_rounded_go_without_it);
    tcase_add_test(tests, a_mesh_that_is_numbered_well_keeps_its_order);
}

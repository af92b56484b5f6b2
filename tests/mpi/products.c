/* Distributed matrices and their products, against plain serial ones. The values are small
 * integers, so that sums are exact in any order. */
#include "mpi/distributed.h"
#include "mpi/suite.h"
#include "support/allocator.h"
#include "support/plans.h"
#include "support/random.h"
#include "support/reference.h"

enum { MOST_ROWS = 60, LONGEST_ROW = 6 };

static int64_t random_size(generator *random)
{
    return 1 + random_below(random, MOST_ROWS);
}

static dist_form random_dist_form(generator *random, test_type type, dealing how)
{
    dist_form form = {.local = random_form(random, type), .dealing = how};
    form.wide_columns = random_below(random, 2);
    return form;
}

static void try_spmv(rap_context *ctx, generator *random, dist_form form)
{
    const int64_t rows = random_size(random);
    const host_matrix a =
        random_operand(random, RAP_OP_NONE, rows, random_size(random), LONGEST_ROW);
    const rap_matrix *matrix = new_dist_matrix(ctx, a, form);
    assert_same_rows(matrix, a);

    const number *x = random_numbers(random, a.cols);
    const number *y = random_numbers(random, a.rows);
    number *expected = reference_spmv(a, x);
    for (int64_t i = 0; i < a.rows; i++)
        expected[i] = 2 * expected[i] - 3 * y[i];

    const rap_rows_report mine = rows_report(matrix);
    const placement place = form.local.place;
    const rap_vector *input = new_vector(ctx, random->type, mine.cols, x + mine.first_col, place);
    rap_vector *output = new_vector(ctx, random->type, mine.rows, y + mine.first_row, place);
    const rap_context_report before = context_report(ctx);
    ASSERT_OK(ctx, rap_spmv(matrix, new_scalar(2, random->type, RAP_MEMORY_HOST), input,
                            new_scalar(-3, random->type, RAP_MEMORY_HOST), output));
    ck_assert_int_eq(context_report(ctx).bytes, before.bytes);
    ck_assert_int_eq(context_report(ctx).symbolic_passes, before.symbolic_passes);
    assert_values_near(gather_vector(output), expected, a.rows, 0);
}

typedef struct factor {
    host_matrix whole;
    rap_matrix *distributed;
} factor;

static factor random_factor(rap_context *ctx, generator *random, int64_t rows, int64_t cols,
                            dist_form form)
{
    const host_matrix a = random_operand(random, RAP_OP_NONE, rows, cols, LONGEST_ROW);
    return (factor){a, new_dist_matrix(ctx, a, form)};
}

static void change_values(generator *random, factor *f)
{
    f->whole = with_random_values(random, f->whole);
    write_values(f->distributed, expected_rows(f->distributed, f->whole).values);
}

static void assert_triple_product(const rap_matrix *ac, rap_value_type type, factor r, factor a,
                                  factor p)
{
    const host_matrix left =
        r.distributed ? r.whole : reference_op(p.whole, RAP_OP_CONJUGATE_TRANSPOSE);
    const host_matrix whole = reference_galerkin(type, left, a.whole, p.whole);
    assert_matrix_near(export_rows(ac), expected_rows(ac, whole), 0);
}

static void try_galerkin(rap_context *ctx, generator *random, dist_form form)
{
    const bool has_r = random_below(random, 2);
    const int64_t rows = random_size(random);
    const int64_t cols = has_r ? random_size(random) : rows;
    factor a = random_factor(ctx, random, rows, cols, form);
    factor p = random_factor(ctx, random, cols, random_size(random), form);
    factor r = has_r ? random_factor(ctx, random, random_size(random), rows, form) : (factor){0};
    rap_galerkin *galerkin = new_galerkin(ctx, BUDGETS[random_below(random, COUNT(BUDGETS))]);
    rap_matrix *ac = NULL;
    ASSERT_OK(ctx, rap_galerkin_setup(galerkin, r.distributed, a.distributed, p.distributed, &ac));
    assert_triple_product(keep_matrix(ac), random->type, r, a, p);

    change_values(random, &a);
    change_values(random, &p);
    if (has_r)
        change_values(random, &r);
    const rap_context_report before = context_report(ctx);
    ASSERT_OK(ctx, rap_galerkin_numeric(galerkin, r.distributed, a.distributed, p.distributed, ac));
    assert_only_numeric_work(ctx, before);
    assert_triple_product(ac, random->type, r, a, p);
}

static void run_trials(int seed, void (*trial)(rap_context *, generator *, dist_form))
{
    rap_context *ctx = new_team_context();
    for (int k = 0; k < test_size(24, 8); k++) {
        const size_t mark = keep_mark();
        const test_type type = type_at(k / 2);
        generator random = {.state = (uint64_t)(100 * seed + k), .type = type.value};
        describe("trial %d", k);
        trial(ctx, &random, random_dist_form(&random, type, (dealing)(k % DEALINGS)));
        release_to(mark);
    }
}

START_TEST(spmv_matches_a_serial_product)
{
    if (join_team(team_size_at(_i)))
        run_trials(_i, try_spmv);
}

START_TEST(galerkin_matches_a_serial_product)
{
    if (join_team(team_size_at(_i)))
        run_trials(_i, try_galerkin);
}

/* Each rank has one row, with an entry at both ends of every rank's columns. */
static host_matrix wide_matrix(int64_t cols_of_rank)
{
    const int64_t ranks = team_size();
    host_matrix a = start_matrix(ranks, ranks * cols_of_rank, 2 * ranks * ranks);
    for (int64_t i = 0; i < ranks; i++) {
        for (int64_t owner = 0; owner < ranks; owner++) {
            add_entry(&a, owner * cols_of_rank + i, (double)(1 + i));
            add_entry(&a, (owner + 1) * cols_of_rank - 1 - i, (double)(1 + owner));
        }
        end_row(&a);
    }
    return a;
}

START_TEST(global_columns_may_pass_32_bits)
{
    const int64_t cols_of_rank = 1500000000;
    if (!join_team(USUAL_TEAM) || team_size() == 1)
        return;
    /* An array with an item for each column would exhaust the machine. */
    test_allocator *allocator = new_allocator();
    allocator->byte_limit = cols_of_rank / 100;
    rap_context *ctx = new_team_context_with(allocator_options(allocator));
    const host_matrix a = wide_matrix(cols_of_rank);
    const dist_form form = {.local = {.type = DOUBLE_32, .base = _i}, .wide_columns = true};
    rap_rows rows = new_rows(rows_of(a, (range){team_rank(), 1}), cols_of_rank, form);
    const rap_matrix *matrix = import_rows(ctx, rows, WRAP_NATIVE);
    assert_same_rows(matrix, a);
    ck_assert_int_lt(context_report(ctx).peak_bytes, allocator->byte_limit);

    rows = new_rows(rows_of(a, (range){team_rank(), 1}), cols_of_rank, plain_form(UNEVEN));
    ASSERT_STATUS(ctx, rap_matrix_export_rows(matrix, &rows), RAP_ERROR_OVERFLOW, "wide_columns");
}

void add_product_tests(TCase *tests)
{
    tcase_add_loop_test(tests, spmv_matches_a_serial_product, 0, team_count());
    tcase_add_loop_test(tests, galerkin_matches_a_serial_product, 0, team_count());
    tcase_add_loop_test(tests, global_columns_may_pass_32_bits, 0, 2);
}

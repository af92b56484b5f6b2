/* The CPU's two schedules, and the columns that it saves between its stages. ctest repeats these
 * with narrower instruction sets. */
#include "spgemm/product.h"
#include "spgemm/suite.h"
#include "support/problems.h"

#include <math.h>
#include <stdlib.h>

enum { B_ROWS = 40 };

/* `length` of the `cols` columns, picked at random and sorted. */
static void add_sorted_row(generator *random, host_matrix *b, int64_t length)
{
    for (int64_t j = 0; j < b->cols; j++) {
        if (random_below(random, b->cols - j) < length) {
            add_entry(b, j, random_number(random));
            length--;
        }
    }
    end_row(b);
}

/* Rows of B have `b_length` entries, but for an empty, a shorter and a full one.  */
static product sorted_product(generator *random, test_type type, int64_t b_length, int64_t cols)
{
    host_matrix b = start_matrix(B_ROWS, cols, B_ROWS * cols);
    for (int i = 0; i < B_ROWS; i++)
        add_sorted_row(random, &b, i == 3 ? 0 : i == 7 ? b_length / 2 : i == 11 ? cols : b_length);
    const int rows = test_size(150, 20);
    return product_of(random, type, random_matrix(random, rows, B_ROWS, 30, ROWS_SHUFFLED), b);
}

static const int B_LENGTHS[] = {1, 3, 4, 5, 8, 9, 15, 16, 17, 33, 65, 130};

START_TEST(masks_of_every_length_and_density)
{
    static const int widths[] = {1,  7,  8,  9,  16, 17, 24,  32,  33,
                                 41, 48, 49, 57, 64, 65, 128, 129, 200};
    rap_context *ctx = new_threaded_context(2);
    const int64_t b_length = B_LENGTHS[_i];
    for (int w = 0; w < COUNT(widths); w += test_size(1, 5)) {
        for (int t = 0; b_length <= widths[w] && t < type_count(); t += test_size(1, 5)) {
            const size_t mark = keep_mark();
            generator random = {(uint64_t)w, type_at(t).value, true};
            const product p = sorted_product(&random, type_at(t), b_length, widths[w]);
            const host_matrix d = random_matrix(&random, p.a.rows, p.b.cols, 1, ROWS_SHUFFLED);
            check_product(ctx, &random, w % 4 == 3 ? with_d(&random, p, d) : p);
            release_to(mark);
        }
    }
}

START_TEST(rows_around_the_longest_that_has_masks)
{
    generator random = {.state = 1, .inexact = true};
    const host_matrix b = sorted_product(&random, DOUBLE_32, 900, 2048 + _i).b;
    const host_matrix a = random_matrix(&random, 6, B_ROWS, 30, ROWS_SHUFFLED);
    check_product(new_context(), &random, product_of(&random, DOUBLE_32, a, b));
}

/* Kernels multiply values beyond a row of B, and must drop those products, not scale them. */
START_TEST(an_infinity_reaches_only_its_own_entries)
{
    rap_context *ctx = new_context();
    generator random = {.state = 2};
    product p = sorted_product(&random, DOUBLE_32, B_LENGTHS[_i], 3 * B_LENGTHS[_i]);
    p.alpha = 1;
    p.a.values[p.a.nnz / 2] = p.b.values[p.b.nnz / 2] = (double)INFINITY;
    const host_matrix expected = expected_c(&p);
    for (int i = 0; i < COUNT(BUDGETS); i++) {
        const host_matrix c =
            read_matrix(take_route(ctx, &random, &p, new_plan(ctx, BUDGETS[i]), ROUTE_STAGES));
        assert_same_pattern(c, expected);
        for (int64_t k = 0; k < c.nnz; k++)
            ck_assert(isfinite(creal(expected.values[k])) ? c.values[k] == expected.values[k]
                                                          : !isfinite(creal(c.values[k])));
    }
}

/* One half of the rows has far more entries for each product than the other, and so overflows its
 * room in the buffer of saved columns. */
START_TEST(rows_whose_columns_were_not_saved_are_found_again)
{
    enum { ROWS = 1200, A_LENGTH = 12, B_LENGTH = 6 };
    const test_type type = sampled_type_at(_i / 2);
    generator random = {(uint64_t)_i, type.value, true};
    host_matrix a = start_matrix(ROWS, A_LENGTH, ROWS * A_LENGTH);
    host_matrix b = start_matrix(A_LENGTH, A_LENGTH * B_LENGTH, A_LENGTH * B_LENGTH);
    for (int i = 0; i < ROWS; i++) {
        for (int k = 0; k < A_LENGTH; k++)
            add_entry(&a, (i < ROWS / 2) == _i % 2 ? (i + k) % A_LENGTH : i % A_LENGTH,
                      random_number(&random));
        end_row(&a);
    }
    for (int i = 0; i < A_LENGTH; i++) {
        for (int k = 0; k < B_LENGTH; k++)
            add_entry(&b, k * A_LENGTH + i, random_number(&random));
        end_row(&b);
    }
    check_product(new_threaded_context(3), &random, product_of(&random, type, a, b));
}

/* B is like this where it gives each point a label. A few rows have no entry, or several. */
START_TEST(rows_of_b_with_single_entries)
{
    enum { ROWS = 700, LABELS = 90 };
    const test_type type = sampled_type_at(_i);
    generator random = {(uint64_t)_i, type.value, true};
    host_matrix b = start_matrix(ROWS, LABELS, 3 * ROWS);
    for (int i = 0; i < ROWS; i++)
        add_sorted_row(&random, &b, i % 200 == 5 ? 0 : i % 200 == 9 ? 3 : 1);
    const host_matrix a = random_matrix(&random, 30, ROWS, ROWS, ROWS_SHUFFLED);
    check_product(new_context(), &random, product_of(&random, type, a, b));
}

/* Listing and transposing both take 1024 entries at a time, whatever rows those are in. */
START_TEST(rows_that_end_around_the_edge_of_a_batch)
{
    const int lengths[] = {0, 1024 + _i, 0, 0, 1, 1020, 3, 0, 2500, 0};
    generator random = {.state = 4, .inexact = true};
    host_matrix wide = start_matrix(COUNT(lengths), 2500, 5000);
    for (int i = 0; i < COUNT(lengths); i++)
        add_sorted_row(&random, &wide, lengths[i]);
    rap_context *ctx = new_threaded_context(2);
    const host_matrix identity = identity_matrix(wide.rows);
    check_product(ctx, &random, product_of(&random, DOUBLE_32, identity, wide));
    product p = product_of(&random, DOUBLE_32, wide, identity);
    p.op_a = RAP_OP_TRANSPOSE;
    p.d.rows = wide.cols;
    check_product(ctx, &random, p);
}

static bool has_masks(void)
{
#ifdef __x86_64__
    return !getenv("GLIBC_TUNABLES") && __builtin_cpu_supports("avx2");
#else
    return false;
#endif
}

START_TEST(a_stencil_takes_less_than_a_byte_for_each_product)
{
    rap_context *ctx = new_context();
    generator random = {.state = 3};
    const host_matrix a = generated("poisson7:12");
    const product p = product_of(&random, DOUBLE_32, a, a);
    rap_csrgemm_info *info = new_plan(ctx, 0);
    (void)take_route(ctx, &random, &p, info, ROUTE_STAGES);
    ck_assert_int_gt(plan_report(info).schedule_bytes, 0);
    ck_assert_int_lt(plan_report(info).schedule_bytes, plan_report(info).products);
}

void add_schedule_tests(TCase *tests)
{
    if (test_backend() != RAP_BACKEND_CPU)
        return;
    tcase_add_loop_test(tests, masks_of_every_length_and_density, 0, COUNT(B_LENGTHS));
    tcase_add_loop_test(tests, rows_around_the_longest_that_has_masks, -1, 2);
    tcase_add_loop_test(tests, an_infinity_reaches_only_its_own_entries, 0, COUNT(B_LENGTHS));
    tcase_add_loop_test(tests, rows_whose_columns_were_not_saved_are_found_again, 0,
                        2 * sampled_type_count());
    tcase_add_loop_test(tests, rows_of_b_with_single_entries, 0, sampled_type_count());
    tcase_add_loop_test(tests, rows_that_end_around_the_edge_of_a_batch, -1, 2);
    if (has_masks())
        tcase_add_test(tests, a_stencil_takes_less_than_a_byte_for_each_product);
}

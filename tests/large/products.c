/* Products at size, most past 2^31. The largest result takes 17 GB, and its plan comes on top. */
#include "support/buffers.h"
#include "support/objects.h"
#include "support/plans.h"
#include "support/problems.h"
#include "support/random.h"
#include "support/reference.h"

#include <inttypes.h>

/* The small sizes only check this file's own arithmetic. */
#define OUTER_SIDE test_size(46400, 70) /* 46400^2 = 2^31 + 5476352 */
#define CUBE_SIDE test_size(1300, 30)   /* 1300^3 = 2^31 + 49516352 */

static const test_type FLOAT_MIXED = {RAP_VALUE_FLOAT, RAP_INDEX_MIXED};

static int64_t row_factor(int64_t i)
{
    return 1 + i % 7;
}

static int64_t column_factor(int64_t j)
{
    return 1 + j % 11;
}

/* Every entry is row_factor * column_factor, so a product of two has a closed form. */
static rap_matrix *full_matrix(rap_context *ctx, test_type type, int64_t rows, int64_t cols)
{
    host_matrix a = start_matrix(rows, cols, rows * cols);
    for (int64_t i = 0; i < rows; i++) {
        for (int64_t j = 0; j < cols; j++)
            add_entry(&a, j, (double)(row_factor(i) * column_factor(j)));
        end_row(&a);
    }
    return new_matrix(ctx, a, (matrix_form){.type = type});
}

static rap_csrgemm_terms full_terms(rap_context *ctx, test_type type, int64_t side, int64_t inner)
{
    const rap_matrix *a = full_matrix(ctx, type, side, inner);
    rap_csrgemm_terms terms = plain_terms(a, full_matrix(ctx, type, inner, side));
    terms.alpha = new_scalar(1, type.value, RAP_MEMORY_HOST);
    return terms;
}

static void assert_row(rap_csr c, int64_t i, int64_t inner_sum)
{
    const size_t first = (size_t)(i * c.cols);
    const size_t count = (size_t)c.cols;
    const size_t mark = keep_mark();
    const int32_t *columns =
        read_buffer((int32_t *)c.columns + first, count * sizeof *columns, c.memory);
    const float *values = read_buffer((float *)c.values + first, count * sizeof *values, c.memory);
    for (int64_t j = 0; j < c.cols; j++)
        if (columns[j] != j || values[j] != (float)(row_factor(i) * inner_sum * column_factor(j)))
            ck_abort_msg("entry %" PRId64 " of row %" PRId64 " is %g in column %d", j, i,
                         (double)values[j], columns[j]);
    release_to(mark);
}

static void assert_full_product(const rap_matrix *product, int64_t side, int64_t inner,
                                int64_t alpha)
{
    const rap_csr c = csr_of(product);
    const size_t width = rap_offset_size(c.index_type);
    const int64_t *offsets = unpack_indices(
        read_buffer(c.row_offsets, (size_t)(side + 1) * width, c.memory), side + 1, width, 0);
    int64_t inner_sum = 0;
    for (int64_t k = 0; k < inner; k++)
        inner_sum += alpha * column_factor(k) * row_factor(k);
    ck_assert_int_eq(c.nnz, side * side);
    for (int64_t i = 0; i < side; i++) {
        ck_assert_int_eq(offsets[i + 1], (i + 1) * side);
        assert_row(c, i, inner_sum);
    }
}

static void check_full_product(test_type type, int64_t side, int64_t inner, int64_t budget)
{
    rap_context *ctx = new_context();
    rap_csrgemm_terms terms = full_terms(ctx, type, side, inner);
    rap_csrgemm_info *info = new_plan(ctx, budget);
    rap_matrix *c = NULL;
    if (budget == RAP_NONE) {
        ASSERT_OK(ctx, rap_csrgemm(ctx, &terms, NULL, &c));
        assert_full_product(c, side, inner, 1);
        rap_matrix_destroy(c);
    }
    ASSERT_OK(ctx, rap_csrgemm(ctx, &terms, info, &c));
    keep_matrix(c);
    ck_assert_int_eq(plan_report(info).products, side * side * inner);
    assert_full_product(c, side, inner, 1);

    terms.alpha = new_scalar(2, type.value, RAP_MEMORY_HOST);
    ASSERT_OK(ctx, rap_csrgemm_numeric(info, &terms, c));
    assert_full_product(c, side, inner, 2);
}

START_TEST(more_than_2_31_products_with_32_bit_offsets)
{
    check_full_product((test_type){RAP_VALUE_FLOAT, RAP_INDEX_32}, CUBE_SIDE, CUBE_SIDE,
                       BUDGETS[_i]);
}

START_TEST(more_than_2_31_entries_with_64_bit_offsets)
{
    check_full_product(FLOAT_MIXED, OUTER_SIDE, 1, BUDGETS[_i]);
}

START_TEST(more_than_2_31_entries_with_32_bit_offsets_name_the_wider_type)
{
    rap_context *ctx = new_context();
    const rap_csrgemm_terms terms = full_terms(ctx, DOUBLE_32, OUTER_SIDE, 1);
    rap_matrix *c = NULL;
    ASSERT_STATUS(ctx, rap_csrgemm(ctx, &terms, NULL, &c), RAP_ERROR_OVERFLOW, "RAP_INDEX_MIXED");
    ck_assert_ptr_null(c);

    rap_csr csr = new_csr(empty_matrix(OUTER_SIDE, OUTER_SIDE), (matrix_form){.type = DOUBLE_32});
    ASSERT_STATUS(ctx, rap_csrgemm_nnz(new_plan(ctx, 0), &terms, NULL, &csr, &csr.nnz),
                  RAP_ERROR_OVERFLOW, "RAP_INDEX_MIXED");
}

/* Enough short rows for the largest tiles. The reference checks C through C * x = A * (A * x). */
START_TEST(millions_of_short_rows_with_and_without_a_schedule)
{
    rap_context *ctx = new_context();
    generator random = {.state = 1, .inexact = true};
    const host_matrix pattern =
        _i ? generated("mesh:%d", test_size(80, 6)) : generated("poisson7:%d", test_size(140, 6));
    const host_matrix a = with_random_values(&random, pattern);
    const number *x = random_numbers(&random, a.cols);
    const number *expected = reference_spmv(a, reference_spmv(a, x));
    const rap_matrix *matrix = new_plain_matrix(ctx, a);
    const rap_csrgemm_terms terms = plain_terms(matrix, matrix);
    host_matrix results[COUNT(BUDGETS)];
    for (int i = 0; i < COUNT(BUDGETS); i++) {
        rap_matrix *c = NULL;
        ASSERT_OK(ctx, rap_csrgemm(ctx, &terms, new_plan(ctx, BUDGETS[i]), &c));
        results[i] = read_matrix(keep_matrix(c));
    }
    assert_matrix_near(results[1], results[0], 0);
    assert_values_near(reference_spmv(results[0], x), expected, a.rows, 1e-13);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("large");
    if (has_type((test_type){RAP_VALUE_FLOAT, RAP_INDEX_32}))
        tcase_add_loop_test(add_case(suite, "products"),
                            more_than_2_31_products_with_32_bit_offsets, 0, COUNT(BUDGETS));
    if (has_type(FLOAT_MIXED))
        tcase_add_loop_test(add_case(suite, "entries"), more_than_2_31_entries_with_64_bit_offsets,
                            0, COUNT(BUDGETS));
    tcase_add_loop_test(add_case(suite, "tiles"),
                        millions_of_short_rows_with_and_without_a_schedule, 0, 2);
    if (!test_is_small())
        tcase_add_test(add_case(suite, "overflow"),
                       more_than_2_31_entries_with_32_bit_offsets_name_the_wider_type);
    return suite;
}

/* Outputs that overlap an input, and those that only interleave with one. */
#include "core/suite.h"
#include "support/buffers.h"
#include "support/random.h"

enum { POOL = 128, MOST = 5, N = 4 };

static const rap_status REFUSED = RAP_ERROR_INVALID_ARGUMENT;
static const double ONE = 1;
static const double ZERO = 0;

static rap_dense *wrap(rap_context *ctx, rap_array array)
{
    rap_dense *dense = NULL;
    array.struct_size = sizeof array;
    array.memory = test_memory();
    ASSERT_OK(ctx, rap_dense_wrap(ctx, &array, &dense));
    return keep_dense(dense);
}

static rap_spmm_terms product_terms(const rap_matrix *a, const rap_dense *b)
{
    return (rap_spmm_terms){
        .struct_size = sizeof(rap_spmm_terms), .alpha = &ONE, .a = a, .b = b, .beta = &ZERO};
}

/* A pool whose values are their own positions. */
static double *new_pool(void)
{
    double positions[POOL];
    for (int i = 0; i < POOL; i++)
        positions[i] = i;
    return new_buffer(positions, sizeof positions, test_memory());
}

static rap_array random_window(generator *random, double *pool, int64_t rows, int64_t cols)
{
    const bool by_row = random_below(random, 2);
    return (rap_array){.rows = rows,
                       .cols = cols,
                       .leading_dimension = (by_row ? cols : rows) + random_below(random, 12),
                       .values = pool + random_below(random, 30),
                       .layout = by_row ? RAP_LAYOUT_ROW_MAJOR : RAP_LAYOUT_COLUMN_MAJOR};
}

static int64_t position_of(const double *pool, rap_array array, int64_t element)
{
    return (const double *)array.values - pool +
           array_index(array, element / array.cols, element % array.cols);
}

/* C = I * B for two windows of a pool. Returns whether they share an element. */
static bool check_copy(rap_context *ctx, const double *pool, rap_array b, rap_array c)
{
    bool in_b[POOL] = {false};
    bool shared = false;
    double expected[POOL];
    for (int i = 0; i < POOL; i++)
        expected[i] = i;
    for (int64_t k = 0; k < b.rows * b.cols; k++)
        in_b[position_of(pool, b, k)] = true;
    for (int64_t k = 0; k < c.rows * c.cols; k++)
        shared = shared || in_b[position_of(pool, c, k)];
    for (int64_t k = 0; !shared && k < c.rows * c.cols; k++)
        expected[position_of(pool, c, k)] = (double)position_of(pool, b, k);
    const rap_spmm_terms terms =
        product_terms(new_plain_matrix(ctx, identity_matrix(b.rows)), wrap(ctx, b));
    ASSERT_STATUS(ctx, rap_spmm(ctx, &terms, wrap(ctx, c)), shared ? REFUSED : RAP_SUCCESS,
                  shared ? "C shares memory with B" : "");
    ck_assert_mem_eq(read_buffer(pool, sizeof expected, test_memory()), expected, sizeof expected);
    return shared;
}

START_TEST(spmm_refuses_exactly_the_arrays_that_share_an_element)
{
    rap_context *ctx = new_context();
    generator random = {.state = 1};
    const int trials = test_size(4000, 100);
    int refused = 0;
    for (int trial = 0; trial < trials; trial++) {
        const size_t mark = keep_mark();
        double *pool = new_pool();
        const int64_t rows = 1 + random_below(&random, MOST);
        const int64_t cols = 1 + random_below(&random, MOST);
        const rap_array b = random_window(&random, pool, rows, cols);
        refused += check_copy(ctx, pool, b, random_window(&random, pool, rows, cols));
        release_to(mark);
    }
    ck_assert_int_gt(refused, trials / 5);
    ck_assert_int_lt(refused, trials - trials / 5);
}

START_TEST(products_do_not_write_into_a)
{
    rap_context *ctx = new_context();
    const rap_matrix *a = new_plain_matrix(ctx, identity_matrix(N));
    const rap_array column = {.rows = N, .cols = 1, .values = csr_of(a).values};
    rap_dense *on_a = wrap(ctx, column);
    const rap_spmm_terms terms =
        product_terms(a, new_vector(ctx, RAP_VALUE_DOUBLE, N, NULL, WRAP_NATIVE));
    ASSERT_STATUS(ctx, rap_spmv(a, &ONE, terms.b, &ZERO, on_a), REFUSED,
                  "y shares memory with A.values");
    ASSERT_STATUS(ctx, rap_spmm(ctx, &terms, on_a), REFUSED, "C shares memory with A.values");
    assert_matrix_near(read_matrix(a), identity_matrix(N), 0);
}

static void release_info(void *info)
{
    rap_spmm_info_destroy(info);
}

START_TEST(the_workspace_of_spmm_is_an_output_too)
{
    rap_context *ctx = new_context();
    rap_spmm_info *info = NULL;
    ASSERT_OK(ctx, rap_spmm_info_create(ctx, &info));
    keep(info, release_info);
    rap_dense *apart = new_vector(ctx, RAP_VALUE_DOUBLE, N, NULL, WRAP_NATIVE);
    rap_spmm_terms terms = product_terms(new_plain_matrix(ctx, identity_matrix(N)), apart);
    terms.op_a = RAP_OP_TRANSPOSE;
    ASSERT_STATUS(ctx, rap_spmm_preprocess(info, &terms, csr_of(terms.a).values), REFUSED,
                  "workspace shares memory with A.");

    int64_t bytes = 0;
    ASSERT_OK(ctx, rap_spmm_buffer_size(info, &terms, &bytes));
    void *workspace = new_buffer(NULL, (size_t)bytes, test_memory());
    rap_dense *inside = wrap(ctx, (rap_array){.rows = N, .cols = 1, .values = workspace});
    ASSERT_OK(ctx, rap_spmm_preprocess(info, &terms, workspace));
    ASSERT_STATUS(ctx, rap_spmm_compute(info, &terms, inside), REFUSED,
                  "C shares memory with workspace");
    terms.b = inside;
    ASSERT_STATUS(ctx, rap_spmm_compute(info, &terms, apart), REFUSED,
                  "workspace shares memory with B");
    assert_matrix_near(read_matrix(terms.a), identity_matrix(N), 0);
}

START_TEST(export_onto_the_matrix_must_change_nothing)
{
    rap_context *ctx = new_context();
    const host_matrix expected = with_moved_entry(scaled_matrix(identity_matrix(N), 3), 0);
    const matrix_form form = {DOUBLE_32, (placement)(_i / 2), _i % 2};
    rap_matrix *a = new_matrix(ctx, expected, form);
    const rap_csr own = csr_of(a);
    ASSERT_OK(ctx, rap_matrix_export(a, &own));
    ASSERT_OK(ctx, rap_matrix_set_values(a, own.values, own.memory));

    rap_csr wrong[] = {own, own, own, own};
    wrong[0].base = !own.base;
    wrong[1].columns = own.row_offsets;
    wrong[2].columns = own.values;
    wrong[3].values = (double *)own.values + 1;
    for (int i = 0; i < COUNT(wrong); i++)
        ASSERT_STATUS(ctx, rap_matrix_export(a, &wrong[i]), REFUSED, "shares memory with matrix.");
    ASSERT_STATUS(ctx, rap_matrix_set_values(a, wrong[3].values, own.memory), REFUSED, "shares");
    assert_matrix_near(read_matrix(a), expected, 0);
}

START_TEST(dense_values_are_not_copied_over_themselves)
{
    rap_context *ctx = new_context();
    double *pool = new_pool();
    const rap_memory memory = test_memory();
    rap_dense *packed = wrap(ctx, (rap_array){.rows = 2, .cols = 2, .values = pool});
    rap_dense *padded =
        wrap(ctx, (rap_array){.rows = 2, .cols = 2, .leading_dimension = 6, .values = pool});
    ASSERT_OK(ctx, rap_dense_set_values(packed, pool, memory));
    ASSERT_STATUS(ctx, rap_dense_set_values(packed, pool + 3, memory), REFUSED, "shares memory");
    ASSERT_STATUS(ctx, rap_dense_get_values(padded, pool, memory), REFUSED, "shares memory");
    ASSERT_OK(ctx, rap_dense_get_values(padded, pool + 2, memory));
    const double expected[] = {0, 1, 0, 1, 6, 7, 6, 7};
    ck_assert_mem_eq(read_buffer(pool, sizeof expected, memory), expected, sizeof expected);
}

void add_overlap_tests(TCase *tests)
{
    tcase_add_test(tests, spmm_refuses_exactly_the_arrays_that_share_an_element);
    tcase_add_test(tests, products_do_not_write_into_a);
    tcase_add_test(tests, the_workspace_of_spmm_is_an_output_too);
    tcase_add_loop_test(tests, export_onto_the_matrix_must_change_nothing, 0, 2 * PLACEMENTS);
    tcase_add_test(tests, dense_values_are_not_copied_over_themselves);
}

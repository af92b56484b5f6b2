/* SpMV and SpMM against the reference. Integer values make the comparison exact. */
#include "core/suite.h"
#include "support/buffers.h"
#include "support/random.h"
#include "support/reference.h"

#include <math.h>

/* op(A) is m x k, with up to `longest` entries in a stored row; C is m x n. */
typedef struct shape {
    int m, k, n, longest;
} shape;

typedef struct spmm_problem {
    rap_spmm_terms terms;
    number alpha;
    number beta;
    rap_dense *c;
} spmm_problem;

static rap_dense *random_dense(rap_context *ctx, generator *random, int64_t rows, int64_t cols,
                               bool is_vector)
{
    rap_array array = {.rows = rows, .cols = cols, .value_type = random->type};
    if (!is_vector) {
        array.layout = (rap_layout)random_below(random, 2);
        array.leading_dimension = (array.layout ? cols : rows) + random_below(random, 3);
    }
    const number *values = random_numbers(random, array_extent(array));
    return new_dense(ctx, array, values, random_placement(random));
}

/* With beta = 0, C starts as NaN, which shows if it is read. */
static void choose_scalars(generator *random, spmm_problem *problem)
{
    rap_spmm_terms *terms = &problem->terms;
    problem->alpha = random_number(random);
    problem->beta = random_below(random, 3) ? random_number(random) : 0;
    terms->alpha = new_scalar(problem->alpha, random->type, terms->scalar_memory);
    terms->beta = new_scalar(problem->beta, random->type, terms->scalar_memory);
    const rap_array c = array_of(problem->c);
    if (problem->beta == 0)
        scramble_buffer(c.values, (size_t)array_extent(c) * rap_value_size(c.value_type), c.memory);
}

static spmm_problem random_problem(rap_context *ctx, generator *random, test_type type, shape size,
                                   bool is_spmv)
{
    rap_spmm_terms terms = {.struct_size = sizeof terms};
    if (!is_spmv) {
        terms.op_a = random_op(random);
        terms.op_b = random_op(random);
        terms.scalar_memory = memory_of(random_placement(random));
    }
    const host_matrix a = random_operand(random, terms.op_a, size.m, size.k, size.longest);
    terms.a = new_matrix(ctx, a, random_form(random, type));
    terms.b = random_dense(ctx, random, terms.op_b ? size.n : size.k, terms.op_b ? size.k : size.n,
                           is_spmv);
    spmm_problem problem = {.terms = terms,
                            .c = random_dense(ctx, random, size.m, size.n, is_spmv)};
    choose_scalars(random, &problem);
    return problem;
}

static number *expected_c(const spmm_problem *problem)
{
    const rap_op op_b = problem->terms.op_b;
    const host_matrix a = reference_op(read_matrix(problem->terms.a), problem->terms.op_a);
    const rap_array b_array = array_of(problem->terms.b);
    const rap_array c_array = array_of(problem->c);
    const number *b = read_dense(problem->terms.b);
    number *c = read_dense(problem->c);
    number *x = new_array(a.cols, sizeof *x);
    for (int64_t j = 0; j < c_array.cols; j++) {
        for (int64_t k = 0; k < a.cols; k++) {
            const number value = b[op_b ? array_index(b_array, j, k) : array_index(b_array, k, j)];
            x[k] = op_b == RAP_OP_CONJUGATE_TRANSPOSE ? conj(value) : value;
        }
        const number *y = reference_spmv(a, x);
        for (int64_t i = 0; i < a.rows; i++) {
            number *entry = &c[array_index(c_array, i, j)];
            *entry = problem->alpha * y[i] + (problem->beta == 0 ? 0 : problem->beta * *entry);
        }
    }
    return c;
}

static void assert_c_is(const spmm_problem *problem, const number *expected)
{
    assert_values_near(read_dense(problem->c), expected, array_extent(array_of(problem->c)), 0);
}

static rap_status run_spmv(const spmm_problem *problem)
{
    const rap_spmm_terms *terms = &problem->terms;
    return rap_spmv(terms->a, terms->alpha, terms->b, terms->beta, problem->c);
}

static void check_spmv(rap_context *ctx, generator *random, test_type type, shape size)
{
    const spmm_problem problem = random_problem(ctx, random, type, size, true);
    const number *expected = expected_c(&problem);
    const rap_context_report before = context_report(ctx);
    ASSERT_OK(ctx, run_spmv(&problem));
    assert_only_numeric_work(ctx, before);
    assert_c_is(&problem, expected);
}

START_TEST(spmv_matches_the_reference)
{
    static const shape empty[] = {{0, 0, 1, 0}, {0, 4, 1, 0}, {4, 0, 1, 0}, {4, 5, 1, 0}};
    rap_context *ctx = new_context();
    generator random = {.state = (uint64_t)_i, .type = type_at(_i).value};
    for (int i = 0; i < COUNT(empty); i++)
        check_spmv(ctx, &random, type_at(_i), empty[i]);
    /* The GPU chooses its lanes for a row by the mean length. */
    for (int longest = 1; longest <= 512; longest *= 2)
        check_spmv(ctx, &random, type_at(_i), (shape){test_size(301, 11), 700, 1, longest});
    const int wide = test_size(250000, 5000);
    check_spmv(ctx, &random, type_at(_i), (shape){3, wide, 1, wide});
}

static void release_info(void *info)
{
    rap_spmm_info_destroy(info);
}

static rap_spmm_info *preprocessed(rap_context *ctx, const rap_spmm_terms *terms,
                                   bool own_workspace)
{
    rap_spmm_info *info = NULL;
    int64_t bytes = -1;
    ASSERT_OK(ctx, rap_spmm_info_create(ctx, &info));
    keep(info, release_info);
    ASSERT_OK(ctx, rap_spmm_buffer_size(info, terms, &bytes));
    ck_assert_int_ge(bytes, 0);
    void *workspace = own_workspace ? new_buffer(NULL, (size_t)bytes, test_memory()) : NULL;
    ASSERT_OK(ctx, rap_spmm_preprocess(info, terms, workspace));
    return info;
}

static void check_spmm(rap_context *ctx, generator *random, test_type type, shape size)
{
    const size_t mark = keep_mark();
    spmm_problem problem = random_problem(ctx, random, type, size, false);
    const number *expected = expected_c(&problem);
    ASSERT_OK(ctx, rap_spmm(ctx, &problem.terms, problem.c));
    assert_c_is(&problem, expected);

    /* The plan serves another matrix with the pattern, another C and other scalars. */
    rap_spmm_info *info = preprocessed(ctx, &problem.terms, random_below(random, 2));
    const host_matrix a = with_random_values(random, read_matrix(problem.terms.a));
    problem.terms.a = new_matrix(ctx, a, random_form(random, type));
    problem.c = random_dense(ctx, random, size.m, size.n, false);
    choose_scalars(random, &problem);
    expected = expected_c(&problem);
    const rap_context_report before = context_report(ctx);
    ASSERT_OK(ctx, rap_spmm_compute(info, &problem.terms, problem.c));
    assert_only_numeric_work(ctx, before);
    assert_c_is(&problem, expected);
    release_to(mark);
}

START_TEST(spmm_matches_the_reference)
{
    static const int widths[] = {1, 2, 3, 4, 5, 7, 8, 9, 13, 16, 17, 32, 33, 64, 65, 129};
    rap_context *ctx = new_context();
    generator random = {.state = (uint64_t)_i, .type = type_at(_i).value};
    for (int i = 0; i < test_size(6, 1) * COUNT(widths); i++) {
        const int m = 1 + (int)random_below(&random, test_size(150, 20));
        const int k = 1 + (int)random_below(&random, test_size(150, 50));
        check_spmm(ctx, &random, type_at(_i),
                   (shape){m, k, widths[i % COUNT(widths)], 2 << random_below(&random, 6)});
    }
}

START_TEST(spmm_takes_every_empty_shape)
{
    rap_context *ctx = new_context();
    generator random = {.state = (uint64_t)_i, .type = sampled_type_at(_i).value};
    for (int zeros = 1; zeros < 16; zeros++)
        check_spmm(
            ctx, &random, sampled_type_at(_i),
            (shape){zeros & 1 ? 0 : 3, zeros & 2 ? 0 : 4, zeros & 4 ? 0 : 5, zeros & 8 ? 0 : 2});
}

START_TEST(nan_reaches_only_the_rows_that_use_it)
{
    rap_context *ctx = new_context();
    generator random = {.state = 5};
    const spmm_problem problem =
        random_problem(ctx, &random, DOUBLE_32, (shape){70, 40, _i ? 6 : 1, 9}, _i == 0);
    const rap_array b = array_of(problem.terms.b);
    const double nan = NAN;
    write_buffer(b.values, &nan, sizeof nan, b.memory);
    const number *expected = expected_c(&problem);
    ASSERT_OK(ctx, _i ? rap_spmm(ctx, &problem.terms, problem.c) : run_spmv(&problem));
    assert_c_is(&problem, expected);
}

START_TEST(thread_count_does_not_change_the_bits)
{
    const bool is_spmv = _i % 3 == 0;
    const shape size = {test_size(3000, 300), test_size(2000, 300), is_spmv ? 1 : 5, 40};
    const number *first = NULL;
    for (int i = 0; i < COUNT(THREAD_COUNTS); i++) {
        rap_context *ctx = new_threaded_context(THREAD_COUNTS[i]);
        generator random = {(uint64_t)_i, type_at(_i).value, true};
        const spmm_problem problem = random_problem(ctx, &random, type_at(_i), size, is_spmv);
        ASSERT_OK(ctx, is_spmv ? run_spmv(&problem) : rap_spmm(ctx, &problem.terms, problem.c));
        first = first ? first : read_dense(problem.c);
        assert_same_bits(read_dense(problem.c), first, array_extent(array_of(problem.c)));
    }
}

/* Runs of rows of one length, each followed by some of any length. */
static host_matrix partly_regular_matrix(generator *random, int runs)
{
    enum { RUN_ROWS = 130, REGULAR_ROWS = 90, LONGEST = 13, COLS = 400 };
    host_matrix a = start_matrix(runs * RUN_ROWS, COLS, runs * RUN_ROWS * LONGEST);
    for (int i = 0; i < runs * RUN_ROWS; i++)
        add_random_row(random, &a,
                       i % RUN_ROWS < REGULAR_ROWS ? i / RUN_ROWS % LONGEST
                                                   : random_below(random, LONGEST),
                       ROWS_SHUFFLED);
    return a;
}

/* The CPU sums such runs in another order, and reads on past the end of the other rows. */
START_TEST(regular_rows_keep_their_bits_and_their_nans_at_any_thread_count)
{
    const test_type type = sampled_type_at(_i);
    generator random = {(uint64_t)_i, type.value, true};
    const host_matrix a = partly_regular_matrix(&random, 27);
    for (int64_t k = 0; k < a.nnz; k += 97)
        a.values[k] = NAN;
    const number *x = random_numbers(&random, a.cols);
    const number *first = NULL;
    for (int i = 0; i < COUNT(THREAD_COUNTS); i++) {
        rap_context *ctx = new_threaded_context(THREAD_COUNTS[i]);
        rap_vector *y = new_vector(ctx, type.value, a.rows, NULL, COPY_HOST);
        ASSERT_OK(ctx, rap_spmv(new_matrix(ctx, a, (matrix_form){.type = type}),
                                new_scalar(1, type.value, RAP_MEMORY_HOST),
                                new_vector(ctx, type.value, a.cols, x, COPY_HOST),
                                new_scalar(0, type.value, RAP_MEMORY_HOST), y));
        first = first ? first : read_dense(y);
        assert_same_bits(read_dense(y), first, a.rows);
    }
    assert_values_near(first, reference_spmv(a, x), a.rows, 1e-5);
}

static void check_sddmm(rap_context *ctx, generator *random, test_type type, shape size)
{
    const host_matrix pattern = random_operand(random, RAP_OP_NONE, size.m, size.k, size.longest);
    const rap_matrix *a = new_matrix(ctx, pattern, random_form(random, type));
    rap_vector *entries = random_dense(ctx, random, pattern.nnz, 1, true);
    const rap_dense *u = random_dense(ctx, random, size.m, size.n, false);
    const rap_dense *v = random_dense(ctx, random, size.k, size.n, false);
    const number *left = read_dense(u);
    const number *right = read_dense(v);
    number *expected = scaled_matrix(pattern, 0).values;
    for (int64_t i = 0; i < size.m; i++)
        for (int64_t k = pattern.offsets[i]; k < pattern.offsets[i + 1]; k++)
            for (int64_t l = 0; l < size.n; l++)
                expected[k] += left[array_index(array_of(u), i, l)] *
                               conj(right[array_index(array_of(v), pattern.columns[k], l)]);
    const rap_context_report before = context_report(ctx);
    ASSERT_OK(ctx, rap_sddmm(a, u, v, entries));
    assert_only_numeric_work(ctx, before);
    assert_values_near(read_dense(entries), expected, pattern.nnz, 0);
    ASSERT_STATUS(ctx, rap_sddmm(a, v, u, entries), RAP_ERROR_SHAPE_MISMATCH, "U is");
    ASSERT_STATUS(ctx, rap_sddmm(a, u, NULL, entries), RAP_ERROR_NULL_HANDLE, "V");
}

START_TEST(sddmm_matches_the_reference)
{
    static const shape shapes[] = {{37, 90, 1, 80}, {70, 9, 3, 5}, {5, 6, 0, 4}, {0, 3, 2, 0}};
    const test_type type = sampled_type_at(_i);
    generator random = {(uint64_t)_i, type.value, false};
    rap_context *ctx = new_context();
    for (int i = 0; i < COUNT(shapes); i++)
        check_sddmm(ctx, &random, type, shapes[i]);
}

void add_spmm_tests(TCase *tests)
{
    tcase_add_loop_test(tests, sddmm_matches_the_reference, 0, sampled_type_count());
    tcase_add_loop_test(tests, spmv_matches_the_reference, 0, type_count());
    tcase_add_loop_test(tests, spmm_matches_the_reference, 0, type_count());
    tcase_add_loop_test(tests, spmm_takes_every_empty_shape, 0, sampled_type_count());
    tcase_add_loop_test(tests, nan_reaches_only_the_rows_that_use_it, 0, 2);
    tcase_add_loop_test(tests, regular_rows_keep_their_bits_and_their_nans_at_any_thread_count, 0,
                        sampled_type_count());
    tcase_add_loop_test(tests, thread_count_does_not_change_the_bits, 0, test_size(12, 3));
}

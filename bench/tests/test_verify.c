/* The benchmark's checks accept right results, and notice one wrong entry. */
#include "bench.h"
#include "support/harness.h"
#include "support/objects.h"
#include "support/reference.h"

#include <math.h>

static const double ROUNDING = 1e-13, NOTICED = 1e-6;

static void close_verifier(void *verifier)
{
    bench_verifier_close(verifier);
}

static void close_check(void *check)
{
    bench_dense_check_close(check);
}

static const bench_verifier *new_verifier(rap_context *ctx, int64_t size)
{
    bench_verifier *verifier = keep(new_array(1, sizeof *verifier), close_verifier);
    ASSERT_OK(ctx, bench_verifier_open(verifier, ctx, size));
    return verifier;
}

static rap_matrix *generate(rap_context *ctx, const char *spec)
{
    rap_matrix *a = NULL;
    ASSERT_OK(ctx, rap_problem_generate(ctx, spec, NULL, &a));
    return keep_matrix(a);
}

static double error_of(const bench_verifier *verifier, host_matrix c, bench_digest expected)
{
    const rap_csr csr = csr_of(new_plain_matrix(verifier->ctx, c));
    return bench_matrix_error(verifier, &csr, expected);
}

START_TEST(a_sparse_product_is_checked)
{
    rap_context *ctx = new_context();
    const bench_verifier *verifier = new_verifier(ctx, 90);
    const rap_matrix *a = generate(ctx, "random:70x90,density=0.1");
    const rap_matrix *b = generate(ctx, "random:90x50,density=0.1");
    const rap_csr factors[] = {csr_of(a), csr_of(b)};
    const bench_digest expected = bench_digest_of(verifier, factors, 2);
    const host_matrix c = reference_product(RAP_VALUE_DOUBLE, read_matrix(a), read_matrix(b));
    ck_assert_double_lt(error_of(verifier, c, expected), ROUNDING);
    ck_assert_double_gt(error_of(verifier, with_moved_entry(c, c.nnz / 2), expected), NOTICED);
    c.values[c.nnz - 1] += 0.01;
    ck_assert_double_gt(error_of(verifier, c, expected), NOTICED);
    c.values[0] = NAN;
    ck_assert_double_nan(bench_worse(bench_worse(0, error_of(verifier, c, expected)), 1));
}
END_TEST

static rap_dense *new_zeros(rap_context *ctx, int64_t rows, rap_layout layout)
{
    const rap_array shape = {
        .struct_size = sizeof shape, .rows = rows, .cols = 5, .layout = layout};
    rap_dense *dense = NULL;
    ASSERT_OK(ctx, rap_dense_copy(ctx, &shape, &dense));
    return keep_dense(dense);
}

START_TEST(a_dense_product_is_checked_and_cleared)
{
    rap_context *ctx = new_context();
    const bench_verifier *verifier = new_verifier(ctx, 600);
    rap_matrix *a = generate(ctx, "random:600x40,density=0.2");
    const rap_csr csr = csr_of(a);
    bench_dense_check *check = keep(new_array(1, sizeof *check), close_check);
    ASSERT_OK(ctx, bench_dense_check_open(check, verifier, &csr));
    rap_dense *b = new_zeros(ctx, csr.cols, (rap_layout)_i);
    rap_dense *c = new_zeros(ctx, csr.rows, (rap_layout)_i);
    ASSERT_OK(ctx, bench_fill_dense(ctx, b));
    ASSERT_OK(ctx, bench_multiply_dense(ctx, a, b, c));
    ck_assert_double_lt(bench_dense_error(check, ctx, c), ROUNDING);
    ck_assert_double_eq_tol(bench_dense_error(check, ctx, c), 1, ROUNDING);

    const host_matrix changed = read_matrix(a);
    changed.values[changed.nnz - 1] += 0.01;
    write_values(a, changed.values);
    ASSERT_OK(ctx, bench_multiply_dense(ctx, a, b, c));
    ck_assert_double_gt(bench_dense_error(check, ctx, c), NOTICED);
}
END_TEST

START_TEST(a_residual_is_the_true_one)
{
    rap_context *ctx = new_context();
    const bench_verifier *verifier = new_verifier(ctx, 4);
    const rap_csr a = csr_of(new_plain_matrix(ctx, scaled_matrix(identity_matrix(4), 2)));
    const number values[] = {0.5, 0.5, 0.5, 0};
    const rap_array x = array_of(new_vector(ctx, RAP_VALUE_DOUBLE, 4, values, WRAP_NATIVE));
    ck_assert_double_eq(bench_residual(verifier, &a, &x), 0.5);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("bench_verify");
    TCase *checks = add_case(suite, "checks");
    tcase_add_test(checks, a_sparse_product_is_checked);
    tcase_add_loop_test(checks, a_dense_product_is_checked_and_cleared, RAP_LAYOUT_COLUMN_MAJOR,
                        RAP_LAYOUT_ROW_MAJOR + 1);
    tcase_add_test(checks, a_residual_is_the_true_one);
    return suite;
}

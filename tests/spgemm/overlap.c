/* Results whose arrays overlap those of an operand. */
#include "spgemm/product.h"
#include "spgemm/suite.h"
#include "support/buffers.h"

enum { N = 40, ROW_LENGTH = 12 };

static const rap_status REFUSED = RAP_ERROR_INVALID_ARGUMENT;

/* C = I * M + M, which has M's pattern. M is both B and D. */
typedef struct doubling {
    rap_context *ctx;
    rap_csrgemm_info *info;
    host_matrix m;
    rap_csrgemm_terms terms;
    rap_csr of_m, of_c;
} doubling;

/* Both bases, with both ways to borrow. */
enum { FORMS = 4 };

/* `variant` is below FORMS. One thread keeps the workspace smaller than M's arrays. */
static doubling new_doubling(row_order order, int variant)
{
    const matrix_form form = {DOUBLE_32, variant / 2 ? WRAP_HOST : WRAP_NATIVE, variant % 2};
    generator random = {.state = 1};
    doubling d = {.ctx = new_threaded_context(1), .m = start_matrix(N, N, N * ROW_LENGTH)};
    for (int i = 0; i < N; i++)
        add_random_row(&random, &d.m, ROW_LENGTH, order);
    d.info = new_plan(d.ctx, 0);
    d.terms =
        plain_terms(new_plain_matrix(d.ctx, identity_matrix(N)), new_matrix(d.ctx, d.m, form));
    d.terms.beta = d.terms.alpha;
    d.terms.d = d.terms.b;
    d.of_m = csr_of(d.terms.d);
    d.of_c = new_csr(d.m, form);
    return d;
}

static rap_status count(doubling *d)
{
    return rap_csrgemm_nnz(d->info, &d->terms, NULL, &d->of_c, &d->of_c.nnz);
}

static rap_status compute(const doubling *d, void *workspace)
{
    rap_matrix *c = NULL;
    const rap_status status =
        rap_csrgemm_symbolic_numeric(d->info, &d->terms, workspace, &d->of_c, &c);
    keep_matrix(c);
    return status;
}

static void assert_operand_whole(const doubling *d)
{
    assert_matrix_near(read_csr(d->of_m), d->m, 0);
}

static void assert_doubled(const doubling *d)
{
    const host_matrix two = scaled_matrix(identity_matrix(N), 2);
    assert_matrix_near(read_csr(d->of_c), reference_product(RAP_VALUE_DOUBLE, two, d->m), 0);
    assert_operand_whole(d);
}

START_TEST(c_may_share_the_indices_of_a_sorted_operand)
{
    doubling d = new_doubling(ROWS_SORTED, _i);
    d.of_c.row_offsets = d.of_m.row_offsets;
    d.of_c.columns = d.of_m.columns;
    ASSERT_OK(d.ctx, count(&d));
    ASSERT_OK(d.ctx, compute(&d, NULL));
    assert_doubled(&d);
}

START_TEST(c_may_share_the_offsets_of_an_unsorted_operand)
{
    doubling d = new_doubling(ROWS_SHUFFLED, _i);
    d.of_c.row_offsets = d.of_m.row_offsets;
    ASSERT_OK(d.ctx, count(&d));
    ASSERT_OK(d.ctx, compute(&d, NULL));
    assert_doubled(&d);
}

START_TEST(c_cannot_sort_the_columns_of_an_operand)
{
    doubling d = new_doubling(ROWS_SHUFFLED, _i % FORMS);
    const bool only_d = _i >= FORMS;
    if (only_d)
        d.terms.alpha = NULL;
    d.of_c.columns = d.of_m.columns;
    ASSERT_OK(d.ctx, count(&d));
    ASSERT_STATUS(d.ctx, compute(&d, NULL), REFUSED,
                  only_d ? "C.columns shares memory with D.columns, and would change"
                         : "C.columns shares memory with B.columns, and would change");
    assert_operand_whole(&d);
}

START_TEST(counting_cannot_change_an_operand)
{
    doubling merged = new_doubling(ROWS_REPEATING, _i);
    merged.of_c.row_offsets = merged.of_m.row_offsets;
    ASSERT_STATUS(merged.ctx, count(&merged), REFUSED, "B.row_offsets");
    assert_operand_whole(&merged);

    doubling d = new_doubling(ROWS_SORTED, _i);
    d.of_c.row_offsets = d.of_m.values;
    ASSERT_STATUS(d.ctx, count(&d), REFUSED, "B.values");
    d.of_c.row_offsets = d.of_m.row_offsets;
    d.of_c.base = !d.of_m.base;
    ASSERT_STATUS(d.ctx, count(&d), REFUSED, "B.row_offsets");
    assert_operand_whole(&d);
}

START_TEST(no_array_of_c_lands_on_another)
{
    doubling d = new_doubling(ROWS_SORTED, _i);
    void *offsets = d.of_c.row_offsets;
    void *columns = d.of_c.columns;
    void *values = d.of_c.values;
    const struct {
        void *offsets, *columns, *values;
        const char *cause;
    } cases[] = {
        {offsets, d.of_m.values, values, "C.columns shares memory with B.values"},
        {(int32_t *)d.of_m.columns + 1, columns, values,
         "C.row_offsets shares memory with B.columns"},
        {columns, columns, values, "C.columns shares memory with C.row_offsets"},
        {offsets, columns, d.of_m.values, "C.values shares memory with B.values"},
        {offsets, values, values, "C.values shares memory with C.columns"},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        d.of_c.row_offsets = offsets;
        ASSERT_OK(d.ctx, count(&d));
        d.of_c.row_offsets = cases[i].offsets;
        d.of_c.columns = cases[i].columns;
        d.of_c.values = cases[i].values;
        ASSERT_STATUS(d.ctx, compute(&d, NULL), REFUSED, cases[i].cause);
        assert_operand_whole(&d);
    }
}

START_TEST(a_workspace_may_be_the_values_of_c_alone)
{
    doubling d = new_doubling(ROWS_SORTED, 0);
    int64_t bytes = 0;
    ASSERT_OK(d.ctx, rap_csrgemm_buffer_size(d.info, &d.terms, &bytes));
    ASSERT_STATUS(d.ctx, rap_csrgemm_nnz(d.info, &d.terms, d.of_m.values, &d.of_c, &d.of_c.nnz),
                  REFUSED, "workspace shares memory with B.");
    ASSERT_OK(d.ctx, count(&d));
    ASSERT_STATUS(d.ctx, compute(&d, d.of_m.columns), REFUSED, "workspace shares memory with B.");
    ASSERT_STATUS(d.ctx, compute(&d, d.of_c.columns), REFUSED, "workspace shares memory with C.");
    d.of_c.values =
        new_buffer(NULL, (size_t)bytes + N * ROW_LENGTH * sizeof(double), test_memory());
    ASSERT_OK(d.ctx, compute(&d, d.of_c.values));
    assert_doubled(&d);
}

/* An identity matrix, and a second one whose values lie on the first one's columns. */
static void wrap_overlapping_pair(rap_context *ctx, rap_matrix **operand, rap_matrix **result)
{
    rap_csr first = new_csr(identity_matrix(N), (matrix_form){.type = DOUBLE_32});
    rap_csr second = new_csr(identity_matrix(N), (matrix_form){.type = DOUBLE_32});
    const size_t bytes = N * sizeof(int32_t);
    write_buffer(second.values, read_buffer(first.columns, bytes, first.memory), bytes,
                 first.memory);
    first.columns = second.values;
    ASSERT_OK(ctx, rap_matrix_wrap(ctx, &first, operand));
    keep_matrix(*operand);
    ASSERT_OK(ctx, rap_matrix_wrap(ctx, &second, result));
    keep_matrix(*result);
}

START_TEST(new_values_do_not_land_on_the_indices_of_an_operand)
{
    rap_context *ctx = new_context();
    rap_matrix *a = NULL;
    rap_matrix *c = NULL;
    rap_matrix *first = NULL;
    wrap_overlapping_pair(ctx, &a, &c);
    const rap_csrgemm_terms terms = plain_terms(a, a);
    rap_csrgemm_info *info = new_plan(ctx, 0);
    ASSERT_OK(ctx, rap_csrgemm(ctx, &terms, info, &first));
    keep_matrix(first);
    ASSERT_STATUS(ctx, rap_csrgemm_numeric(info, &terms, c), REFUSED,
                  "C.values shares memory with A.columns");

    rap_galerkin *galerkin = new_galerkin(ctx, 0);
    rap_matrix *ac = NULL;
    ASSERT_OK(ctx, rap_galerkin_setup(galerkin, NULL, first, a, &ac));
    keep_matrix(ac);
    ASSERT_STATUS(ctx, rap_galerkin_numeric(galerkin, NULL, first, a, c), REFUSED,
                  "Ac.values shares memory with P.columns");
    assert_matrix_near(read_matrix(a), identity_matrix(N), 0);
}

START_TEST(a_scalar_may_lie_in_c_only_on_the_host)
{
    doubling d = new_doubling(ROWS_SORTED, 0);
    write_buffer(d.of_c.values, d.terms.alpha, sizeof(double), test_memory());
    ASSERT_OK(d.ctx, count(&d));
    d.terms.alpha = d.terms.beta = d.of_c.values;
    d.terms.scalar_memory = test_memory();
    if (test_backend() == RAP_BACKEND_GPU) {
        ASSERT_STATUS(d.ctx, compute(&d, NULL), REFUSED, "C.values shares memory with alpha");
        return;
    }
    ASSERT_OK(d.ctx, compute(&d, NULL));
    assert_doubled(&d);
}

void add_overlap_tests(TCase *tests)
{
    tcase_add_loop_test(tests, c_may_share_the_indices_of_a_sorted_operand, 0, FORMS);
    tcase_add_loop_test(tests, c_may_share_the_offsets_of_an_unsorted_operand, 0, FORMS);
    tcase_add_loop_test(tests, c_cannot_sort_the_columns_of_an_operand, 0, 2 * FORMS);
    tcase_add_loop_test(tests, counting_cannot_change_an_operand, 0, FORMS);
    tcase_add_loop_test(tests, no_array_of_c_lands_on_another, 0, FORMS);
    tcase_add_test(tests, a_workspace_may_be_the_values_of_c_alone);
    tcase_add_test(tests, new_values_do_not_land_on_the_indices_of_an_operand);
    tcase_add_test(tests, a_scalar_may_lie_in_c_only_on_the_host);
}

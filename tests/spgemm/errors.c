#include "spgemm/product.h"
#include "spgemm/suite.h"

enum { N = 4 };

/* I * I, with arrays for the result. */
typedef struct fixture {
    rap_context *ctx;
    rap_csrgemm_info *info;
    rap_csrgemm_terms terms;
    rap_csr csr;
} fixture;

static rap_matrix *new_identity(rap_context *ctx, int64_t rows)
{
    return new_plain_matrix(ctx, identity_matrix(rows));
}

static fixture new_fixture(void)
{
    fixture f = {.ctx = new_context()};
    f.info = new_plan(f.ctx, 0);
    f.terms = plain_terms(new_identity(f.ctx, N), new_identity(f.ctx, N));
    f.csr = new_csr(identity_matrix(N), (matrix_form){.type = DOUBLE_32});
    return f;
}

static rap_status run_nnz(const fixture *f, const rap_csrgemm_terms *terms, const rap_csr *csr)
{
    int64_t nnz = 0;
    return rap_csrgemm_nnz(f->info, terms, NULL, csr, &nnz);
}

static void assert_terms_refused(const fixture *f, rap_csrgemm_terms terms, rap_status status,
                                 const char *cause)
{
    rap_matrix *c = (void *)&terms;
    ASSERT_STATUS(f->ctx, rap_csrgemm(f->ctx, &terms, NULL, &c), status, cause);
    ck_assert_ptr_null(c);
    ASSERT_STATUS(f->ctx, run_nnz(f, &terms, &f->csr), status, cause);
}

START_TEST(bad_terms_are_refused)
{
    const fixture f = new_fixture();
    const size_t size = sizeof f.terms;
    const void *one = f.terms.alpha;
    const rap_matrix *a = f.terms.a;
    const rap_matrix *larger = new_identity(f.ctx, N + 1);
    const rap_matrix *foreign = new_identity(new_context(), N);
    const struct {
        rap_csrgemm_terms terms;
        rap_status status;
        const char *cause;
    } cases[] = {
        {{0, one, a, .b = a}, RAP_ERROR_INVALID_SIZE, "struct_size"},
        {{size, one, NULL, .b = a}, RAP_ERROR_NULL_HANDLE, "A"},
        {{size, one, a, .b = NULL}, RAP_ERROR_NULL_HANDLE, "B"},
        {{size, one, a, a, one, .d = NULL}, RAP_ERROR_NULL_HANDLE, "D"},
        {{size, one, a, a, .op_a = 3}, RAP_ERROR_INVALID_ENUM, "op_a"},
        {{size, one, a, a, .op_b = 3}, RAP_ERROR_INVALID_ENUM, "op_b"},
        {{size, one, a, a, .scalar_memory = 2}, RAP_ERROR_INVALID_ENUM, "scalar_memory"},
        {{size, one, a, a, .scalar_memory = 1}, RAP_ERROR_MEMORY_MISMATCH, "device"},
        {{size, one, a, .b = larger}, RAP_ERROR_SHAPE_MISMATCH, "5 x 5"},
        {{size, one, a, a, one, .d = larger}, RAP_ERROR_SHAPE_MISMATCH, "5 x 5"},
        {{size, one, a, .b = foreign}, RAP_ERROR_INVALID_ARGUMENT, "another context"},
    };
    for (int i = 0; i < COUNT(cases); i++)
        assert_terms_refused(&f, cases[i].terms, cases[i].status, cases[i].cause);
}

START_TEST(types_must_agree)
{
    const fixture f = new_fixture();
    const matrix_form form = {.type = type_at(_i)};
    const rap_csr csr = new_csr(identity_matrix(N), form);
    rap_csrgemm_terms terms = f.terms;
    terms.d = new_matrix(f.ctx, identity_matrix(N), form);
    terms.beta = terms.alpha;
    assert_terms_refused(&f, terms, RAP_ERROR_TYPE_MISMATCH, "type");
    assert_terms_refused(&f, plain_terms(terms.a, terms.d), RAP_ERROR_TYPE_MISMATCH, "type");
    ASSERT_STATUS(f.ctx, run_nnz(&f, &f.terms, &csr), RAP_ERROR_TYPE_MISMATCH, "type");
}

START_TEST(a_matrix_of_the_other_back_end_is_refused)
{
    const fixture f = new_fixture();
    rap_context *cpu = new_context_with((rap_context_options){.backend = RAP_BACKEND_CPU});
    const rap_matrix *b = new_matrix(cpu, identity_matrix(N), (matrix_form){.place = WRAP_HOST});
    assert_terms_refused(&f, plain_terms(f.terms.a, b), RAP_ERROR_MEMORY_MISMATCH, "back end");

    int64_t nnz = 0;
    void *on_host = new_array(1 << 16, 1);
    ASSERT_STATUS(f.ctx, rap_csrgemm_nnz(f.info, &f.terms, on_host, &f.csr, &nnz),
                  RAP_ERROR_MEMORY_MISMATCH, "workspace");
}

START_TEST(null_handles_are_refused)
{
    const fixture f = new_fixture();
    rap_csrgemm_report report = {.struct_size = sizeof report};
    rap_csrgemm_info *info = NULL;
    rap_matrix *c = NULL;
    int64_t count = 0;
    const rap_status statuses[] = {
        rap_csrgemm_info_create(NULL, NULL, &info),
        rap_csrgemm_get_report(NULL, &report),
        rap_csrgemm(NULL, &f.terms, NULL, &c),
        rap_csrgemm_buffer_size(NULL, &f.terms, &count),
        rap_csrgemm_nnz(NULL, &f.terms, NULL, &f.csr, &count),
        rap_csrgemm_symbolic(NULL, &f.terms, NULL, &f.csr, &c),
        rap_csrgemm_symbolic_numeric(NULL, &f.terms, NULL, &f.csr, &c),
        rap_csrgemm_numeric(NULL, &f.terms, c),
    };
    for (int i = 0; i < COUNT(statuses); i++)
        ck_assert_int_eq(statuses[i], RAP_ERROR_NULL_HANDLE);
    rap_csrgemm_info_destroy(NULL);
}

START_TEST(null_pointers_are_refused)
{
    const fixture f = new_fixture();
    rap_context *ctx = f.ctx;
    const rap_status null = RAP_ERROR_NULL_POINTER;
    rap_matrix *c = NULL;
    ASSERT_STATUS(ctx, rap_csrgemm_info_create(ctx, NULL, NULL), null, "info");
    ASSERT_STATUS(ctx, rap_csrgemm(ctx, NULL, NULL, &c), null, "terms");
    ASSERT_STATUS(ctx, rap_csrgemm(ctx, &f.terms, NULL, NULL), null, "NULL");
    ASSERT_STATUS(ctx, rap_csrgemm_buffer_size(f.info, &f.terms, NULL), null, "bytes");
    ASSERT_STATUS(ctx, rap_csrgemm_nnz(f.info, &f.terms, NULL, &f.csr, NULL), null, "nnz");
    ASSERT_STATUS(ctx, run_nnz(&f, &f.terms, NULL), null, "csr");
    rap_csr csr = f.csr;
    csr.row_offsets = NULL;
    ASSERT_STATUS(ctx, run_nnz(&f, &f.terms, &csr), null, "row_offsets");

    ASSERT_OK(ctx, run_nnz(&f, &f.terms, &f.csr));
    csr = f.csr;
    csr.columns = NULL;
    ASSERT_STATUS(ctx, rap_csrgemm_symbolic(f.info, &f.terms, NULL, &csr, &c), null, "columns");
}

START_TEST(the_description_of_c_must_match)
{
    const fixture f = new_fixture();
    rap_csr csr = f.csr;
    rap_matrix *c = NULL;
    csr.rows = -1;
    ASSERT_STATUS(f.ctx, run_nnz(&f, &f.terms, &csr), RAP_ERROR_INVALID_SIZE, "rows");
    csr.rows = N - 1;
    ASSERT_STATUS(f.ctx, run_nnz(&f, &f.terms, &csr), RAP_ERROR_SHAPE_MISMATCH, "4 x 4");

    ASSERT_OK(f.ctx, run_nnz(&f, &f.terms, &f.csr));
    csr = f.csr;
    csr.nnz = N - 1;
    ASSERT_STATUS(f.ctx, rap_csrgemm_symbolic(f.info, &f.terms, NULL, &csr, &c),
                  RAP_ERROR_SHAPE_MISMATCH, "4");
}

START_TEST(a_negative_budget_is_refused)
{
    rap_context *ctx = new_context();
    const rap_csrgemm_options options = {sizeof options, -2};
    rap_csrgemm_info *info = (void *)ctx;
    ASSERT_STATUS(ctx, rap_csrgemm_info_create(ctx, &options, &info), RAP_ERROR_INVALID_SIZE,
                  "plan_budget");
    ck_assert_ptr_null(info);
}

START_TEST(stages_run_in_order)
{
    const fixture f = new_fixture();
    rap_context *ctx = f.ctx;
    const rap_status order = RAP_ERROR_STAGE_ORDER;
    rap_csrgemm_report report = {.struct_size = sizeof report};
    rap_matrix *identity = new_identity(ctx, N);
    rap_matrix *c = NULL;
    ASSERT_STATUS(ctx, rap_csrgemm_get_report(f.info, &report), order, "nnz");
    ASSERT_STATUS(ctx, rap_csrgemm_symbolic(f.info, &f.terms, NULL, &f.csr, &c), order, "nnz");
    ASSERT_STATUS(ctx, rap_csrgemm_symbolic_numeric(f.info, &f.terms, NULL, &f.csr, &c), order,
                  "nnz");
    ASSERT_STATUS(ctx, rap_csrgemm_numeric(f.info, &f.terms, identity), order, "symbolic");
    for (int pass = 0; pass < 2; pass++) {
        ASSERT_OK(ctx, run_nnz(&f, &f.terms, &f.csr));
        ASSERT_STATUS(ctx, rap_csrgemm_numeric(f.info, &f.terms, identity), order, "symbolic");
        ASSERT_OK(ctx, rap_csrgemm_symbolic(f.info, &f.terms, NULL, &f.csr, &c));
        keep_matrix(c);
        ASSERT_STATUS(ctx, rap_csrgemm_symbolic(f.info, &f.terms, NULL, &f.csr, &c), order, "nnz");
        ASSERT_OK(ctx, rap_csrgemm_numeric(f.info, &f.terms, identity));
    }
}

START_TEST(a_plan_refuses_other_patterns_ops_and_terms)
{
    const fixture f = new_fixture();
    const size_t size = sizeof f.terms;
    const void *one = f.terms.alpha;
    const rap_matrix *a = f.terms.a;
    const rap_matrix *moved = new_plain_matrix(f.ctx, with_moved_entry(identity_matrix(N), 2));
    const rap_matrix *empty = new_plain_matrix(f.ctx, empty_matrix(N, N));
    const rap_csrgemm_terms planned = {size, one, a, a, one, .d = a};
    const rap_csrgemm_terms others[] = {
        {size, one, moved, a, one, .d = a},   {size, one, a, moved, one, .d = a},
        {size, one, a, a, one, .d = moved},   {size, one, a, empty, one, .d = a},
        {size, one, a, a, NULL, .d = a},      {size, NULL, a, a, one, .d = a},
        {size, one, a, a, one, a, .op_a = 1}, {size, one, a, a, one, a, .op_b = 1}};
    const rap_status mismatch = RAP_ERROR_PATTERN_MISMATCH;
    rap_matrix *c = NULL;
    ASSERT_OK(f.ctx, run_nnz(&f, &planned, &f.csr));
    ASSERT_STATUS(f.ctx, rap_csrgemm_symbolic(f.info, &others[_i], NULL, &f.csr, &c), mismatch, "");

    ASSERT_OK(f.ctx, rap_csrgemm(f.ctx, &planned, f.info, &c));
    ASSERT_STATUS(f.ctx, rap_csrgemm_numeric(f.info, &others[_i], keep_matrix(c)), mismatch,
                  _i < 4 ? "pattern" : "plan");
    assert_matrix_near(read_matrix(c), scaled_matrix(identity_matrix(N), 2), 0);
    ASSERT_OK(f.ctx, rap_csrgemm_numeric(f.info, &planned, c));
}

START_TEST(the_same_entries_in_another_order_are_another_pattern)
{
    rap_context *ctx = new_context();
    int64_t offsets[] = {0, 2, 2};
    int64_t columns[] = {0, 1, 0};
    const rap_matrix *a = new_plain_matrix(ctx, (host_matrix){2, 2, 2, offsets, columns, NULL});
    const rap_matrix *b = new_plain_matrix(ctx, (host_matrix){2, 2, 2, offsets, columns + 1, NULL});
    const rap_csrgemm_terms planned = plain_terms(a, a);
    const rap_csrgemm_terms reordered = plain_terms(a, b);
    rap_csrgemm_info *info = new_plan(ctx, 0);
    rap_matrix *c = NULL;
    ASSERT_OK(ctx, rap_csrgemm(ctx, &planned, info, &c));
    ASSERT_STATUS(ctx, rap_csrgemm_numeric(info, &reordered, keep_matrix(c)),
                  RAP_ERROR_PATTERN_MISMATCH, "pattern");
}

START_TEST(numeric_refuses_a_wrong_or_aliased_c)
{
    const fixture f = new_fixture();
    rap_matrix *c = NULL;
    ASSERT_OK(f.ctx, rap_csrgemm(f.ctx, &f.terms, f.info, &c));
    keep_matrix(c);
    const rap_csr of_b = csr_of(f.terms.b);
    ASSERT_OK(f.ctx, rap_matrix_wrap(f.ctx, &of_b, &c));
    const struct {
        const rap_matrix *c;
        rap_status status;
        const char *cause;
    } cases[] = {
        {NULL, RAP_ERROR_NULL_HANDLE, "NULL"},
        {f.terms.a, RAP_ERROR_INVALID_ARGUMENT, "shares"},
        {keep_matrix(c), RAP_ERROR_INVALID_ARGUMENT, "shares"},
        {new_plain_matrix(f.ctx, with_moved_entry(identity_matrix(N), 0)),
         RAP_ERROR_PATTERN_MISMATCH, "pattern"},
    };
    for (int i = 0; i < COUNT(cases); i++)
        ASSERT_STATUS(f.ctx, rap_csrgemm_numeric(f.info, &f.terms, (rap_matrix *)cases[i].c),
                      cases[i].status, cases[i].cause);
}

void add_error_tests(TCase *tests)
{
    tcase_add_test(tests, bad_terms_are_refused);
    tcase_add_loop_test(tests, types_must_agree, 1, type_count());
    if (test_backend() == RAP_BACKEND_GPU)
        tcase_add_test(tests, a_matrix_of_the_other_back_end_is_refused);
    tcase_add_test(tests, null_handles_are_refused);
    tcase_add_test(tests, null_pointers_are_refused);
    tcase_add_test(tests, the_description_of_c_must_match);
    tcase_add_test(tests, a_negative_budget_is_refused);
    tcase_add_test(tests, stages_run_in_order);
    tcase_add_loop_test(tests, a_plan_refuses_other_patterns_ops_and_terms, 0, 8);
    tcase_add_test(tests, the_same_entries_in_another_order_are_another_pattern);
    tcase_add_test(tests, numeric_refuses_a_wrong_or_aliased_c);
}

/* C = A * A for many sets of values on one pattern, in the caller's own arrays and workspace. */
#include "example.h"

enum { N = 1000, STEPS = 5 };

/* A has `diagonal` on its diagonal and 1 to the right of it, wrapping round. */
static int32_t a_offsets[N + 1], a_columns[2 * N];
static double a_values[2 * N];

static void assemble(double diagonal)
{
    for (int32_t i = 0; i < N; i++) {
        a_offsets[i + 1] = 2 * (i + 1);
        a_columns[2 * i] = i;
        a_values[2 * i] = diagonal;
        a_columns[2 * i + 1] = (i + 1) % N;
        a_values[2 * i + 1] = 1;
    }
}

/* The work on patterns, done once. It makes a matrix that borrows the arrays put into `csr`. */
static rap_matrix *plan(rap_context *ctx, rap_csrgemm_info *info, const rap_csrgemm_terms *terms,
                        rap_csr *csr)
{
    int64_t bytes = 0;
    check(ctx, rap_csrgemm_buffer_size(info, terms, &bytes));
    void *workspace = allocate(bytes, 1);

    int64_t nnz = 0;
    csr->row_offsets = allocate(csr->rows + 1, sizeof(int32_t));
    check(ctx, rap_csrgemm_nnz(info, terms, workspace, csr, &nnz));

    rap_matrix *c = NULL;
    csr->nnz = nnz;
    csr->columns = allocate(nnz, sizeof(int32_t));
    csr->values = allocate(nnz, sizeof(double));
    check(ctx, rap_csrgemm_symbolic(info, terms, workspace, csr, &c));
    free(workspace);
    return c;
}

int main(void)
{
    rap_context *ctx = NULL;
    check(NULL, rap_context_create(RAP_BACKEND_CPU, &ctx));

    assemble(0);
    const rap_csr a_csr = {.struct_size = sizeof a_csr,
                           .rows = N,
                           .cols = N,
                           .nnz = 2 * N,
                           .row_offsets = a_offsets,
                           .columns = a_columns,
                           .values = a_values};
    rap_matrix *a = NULL;
    check(ctx, rap_matrix_wrap(ctx, &a_csr, &a));

    const double one = 1;
    const rap_csrgemm_terms terms = {.struct_size = sizeof terms, .alpha = &one, .a = a, .b = a};
    rap_csrgemm_info *info = NULL;
    check(ctx, rap_csrgemm_info_create(ctx, NULL, &info));
    rap_csr c_csr = {.struct_size = sizeof c_csr, .rows = N, .cols = N};
    rap_matrix *c = plan(ctx, info, &terms, &c_csr);

    for (int d = 1; d <= STEPS; d++) {
        assemble(d);
        check(ctx, rap_csrgemm_numeric(info, &terms, c));
        const double *row = c_csr.values;
        printf("diagonal %d: the first row of C is %g %g %g\n", d, row[0], row[1], row[2]);
        require(row[0] == d * d && row[1] == 2 * d && row[2] == 1, "C is wrong");
    }

    rap_matrix_destroy(c);
    rap_matrix_destroy(a);
    rap_csrgemm_info_destroy(info);
    rap_context_destroy(ctx);
    free(c_csr.row_offsets);
    free(c_csr.columns);
    free(c_csr.values);
    return 0;
}

#include "calls.h"

static const double one = 1, zero = 0;

static rap_context_report report_of(rap_context *ctx)
{
    rap_context_report report = {.struct_size = sizeof report};
    (void)rap_context_get_report(ctx, &report);
    return report;
}

int64_t bench_peak_bytes(rap_context *ctx)
{
    return report_of(ctx).peak_bytes;
}

int64_t bench_held_bytes(rap_context *ctx)
{
    return report_of(ctx).bytes;
}

const char *bench_failure(const rap_context *ctx, rap_status status)
{
    if (status == RAP_SUCCESS)
        return NULL;
    return ctx && *rap_context_message(ctx) ? rap_context_message(ctx) : rap_status_string(status);
}

rap_csr bench_csr_of(const rap_matrix *matrix)
{
    rap_csr csr = {.struct_size = sizeof csr};
    (void)rap_matrix_get_csr(matrix, &csr);
    return csr;
}

rap_array bench_array_of(const rap_dense *dense)
{
    rap_array array = {.struct_size = sizeof array};
    (void)rap_dense_get_array(dense, &array);
    return array;
}

rap_csrgemm_terms bench_product_terms(const rap_matrix *a, const rap_matrix *b)
{
    return (rap_csrgemm_terms){
        .struct_size = sizeof(rap_csrgemm_terms), .alpha = &one, .a = a, .b = b};
}

rap_spmm_terms bench_spmm_terms(const rap_matrix *a, const rap_dense *b)
{
    return (rap_spmm_terms){
        .struct_size = sizeof(rap_spmm_terms), .alpha = &one, .a = a, .b = b, .beta = &zero};
}

rap_status bench_multiply_dense(rap_context *ctx, const rap_matrix *a, const rap_dense *b,
                                rap_dense *c)
{
    const rap_spmm_terms terms = bench_spmm_terms(a, b);
    return rap_spmm(ctx, &terms, c);
}

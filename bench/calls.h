/* Short forms of rapamg's calls. */
#ifndef BENCH_CALLS_H
#define BENCH_CALLS_H

#include <rapamg/rapamg.h>

/* Returns a status that is not zero, which is success for rapamg, CUDA and cuSPARSE alike. */
#define BENCH_TRY(call)                                                                            \
    do {                                                                                           \
        const __typeof__(call) tried = (call);                                                     \
        if (tried)                                                                                 \
            return tried;                                                                          \
    } while (0)

int64_t bench_peak_bytes(rap_context *ctx);
int64_t bench_held_bytes(rap_context *ctx);

/* Why `status` was returned, or NULL for success. `ctx` may be NULL. */
const char *bench_failure(const rap_context *ctx, rap_status status);

rap_csr bench_csr_of(const rap_matrix *matrix);
rap_array bench_array_of(const rap_dense *dense);
rap_csrgemm_terms bench_product_terms(const rap_matrix *a, const rap_matrix *b);

/* C = A * B, in one call. */
rap_status bench_multiply_dense(rap_context *ctx, const rap_matrix *a, const rap_dense *b,
                                rap_dense *c);
rap_spmm_terms bench_spmm_terms(const rap_matrix *a, const rap_dense *b);

#endif

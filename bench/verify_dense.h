/* Makes the dense operand of a product, and checks the dense result. */
#ifndef BENCH_VERIFY_DENSE_H
#define BENCH_VERIFY_DENSE_H

#include "verify.h"

/* A dense operand is B = x w', which takes no host copy to make. Then A B = (A x) w', and what is
 * compared is the sums over groups of its rows, weighted by y. */
typedef struct bench_dense_check {
    rap_matrix *grouping;
    double *group_sums; /* of A x */
} bench_dense_check;

rap_status bench_fill_dense(rap_context *ctx, rap_dense *b);

/* Close it even after a failure. */
rap_status bench_dense_check_open(bench_dense_check *check, const bench_verifier *verifier,
                                  const rap_csr *a);
void bench_dense_check_close(bench_dense_check *check);

/* Also clears `c`, so that the next library cannot pass on this one's result. */
double bench_dense_error(const bench_dense_check *check, rap_context *ctx, rap_dense *c);

#endif

/* Checks results for the price of products with a vector.
 *
 * The digest of a matrix C is y' C x, for two fixed vectors with entries of size about 1 and random
 * signs. A wrong C changes it by about the 2-norm of the change in C x, and any library can compute
 * it from its own storage. Every error here is relative, and NaN if it could not be computed. */
#ifndef BENCH_VERIFY_H
#define BENCH_VERIFY_H

#include <rapamg/rapamg.h>
#include <stdbool.h>

/* Entry i of x and of y. */
double bench_right_probe(int64_t i);
double bench_left_probe(int64_t i);

typedef struct bench_digest {
    double value;
    double scale; /* the 2-norm of C x */
} bench_digest;

typedef struct bench_verifier {
    rap_context *ctx;
    rap_vector *probe;
    rap_vector *work[2];
    double *host;
} bench_verifier;

/* For matrices of up to `size` rows and columns. Close it even after a failure. */
rap_status bench_verifier_open(bench_verifier *verifier, rap_context *ctx, int64_t size);
void bench_verifier_close(bench_verifier *verifier);

/* Of the product of the factors, which is not formed. */
bench_digest bench_digest_of(const bench_verifier *verifier, const rap_csr *factors, int count);

double bench_digest_error(double value, bench_digest expected);
double bench_matrix_error(const bench_verifier *verifier, const rap_csr *c, bench_digest expected);

/* Whether y' A x equals x' A y. */
bool bench_is_symmetric(const bench_verifier *verifier, const rap_csr *a);

/* Of A x = b, for b all ones. */
double bench_residual(const bench_verifier *verifier, const rap_csr *a, const rap_array *x);

/* The larger error, or NaN if either is. */
double bench_worse(double error, double other);

/* Puts the product of the factors and x into verifier->host. */
rap_status bench_apply_to_probe(const bench_verifier *verifier, const rap_csr *factors, int count);

#endif

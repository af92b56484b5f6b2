/* Checks of sparse products and of solutions. */
#include "verify.h"
#include "calls.h"

#include <math.h>
#include <stdlib.h>

/* Of size 0.5 to 1.5, so that no entry hides an error. */
static double probe(uint64_t key)
{
    uint64_t bits = (key + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 32) * 0xD6E8FEB86659FD93U;
    bits ^= bits >> 32;
    const double size = 0.5 + (double)(int64_t)(bits >> 11) * 0x1p-53;
    return size * (double)((int)(bits & 2) - 1);
}

double bench_right_probe(int64_t i)
{
    return probe(2 * (uint64_t)i);
}

double bench_left_probe(int64_t i)
{
    return probe(2 * (uint64_t)i + 1);
}

rap_status bench_verifier_open(bench_verifier *verifier, rap_context *ctx, int64_t size)
{
    *verifier = (bench_verifier){.ctx = ctx, .host = calloc((size_t)size + 1, sizeof(double))};
    if (!verifier->host)
        return RAP_ERROR_OUT_OF_MEMORY;
    BENCH_TRY(rap_vector_create(ctx, RAP_VALUE_DOUBLE, size, &verifier->probe));
    BENCH_TRY(rap_vector_create(ctx, RAP_VALUE_DOUBLE, size, &verifier->work[0]));
    BENCH_TRY(rap_vector_create(ctx, RAP_VALUE_DOUBLE, size, &verifier->work[1]));
    for (int64_t i = 0; i < size; i++)
        verifier->host[i] = bench_right_probe(i);
    return rap_dense_set_values(verifier->probe, verifier->host, RAP_MEMORY_HOST);
}

void bench_verifier_close(bench_verifier *verifier)
{
    rap_vector_destroy(verifier->probe);
    rap_vector_destroy(verifier->work[0]);
    rap_vector_destroy(verifier->work[1]);
    free(verifier->host);
}

/* to = A * from, on the first entries of each, and into `host` too unless that is NULL. */
static rap_status multiply(rap_context *ctx, const rap_csr *a, void *from, void *to, double *host)
{
    const double one = 1, zero = 0;
    rap_matrix *matrix = NULL;
    rap_vector *x = NULL, *y = NULL;
    rap_status status = rap_matrix_wrap(ctx, a, &matrix);
    if (status == RAP_SUCCESS)
        status = rap_vector_wrap(ctx, RAP_VALUE_DOUBLE, a->cols, from, a->memory, &x);
    if (status == RAP_SUCCESS)
        status = rap_vector_wrap(ctx, RAP_VALUE_DOUBLE, a->rows, to, a->memory, &y);
    if (status == RAP_SUCCESS)
        status = rap_spmv(matrix, &one, x, &zero, y);
    if (status == RAP_SUCCESS && host)
        status = rap_dense_get_values(y, host, RAP_MEMORY_HOST);
    rap_vector_destroy(y);
    rap_vector_destroy(x);
    rap_matrix_destroy(matrix);
    return status;
}

static rap_status apply(const bench_verifier *verifier, const rap_csr *factors, int count,
                        void *from)
{
    for (int i = count - 1; i >= 0; i--) {
        void *to = bench_array_of(verifier->work[i % 2]).values;
        BENCH_TRY(multiply(verifier->ctx, &factors[i], from, to, i == 0 ? verifier->host : NULL));
        from = to;
    }
    return RAP_SUCCESS;
}

rap_status bench_apply_to_probe(const bench_verifier *verifier, const rap_csr *factors, int count)
{
    return apply(verifier, factors, count, bench_array_of(verifier->probe).values);
}

bench_digest bench_digest_of(const bench_verifier *verifier, const rap_csr *factors, int count)
{
    if (bench_apply_to_probe(verifier, factors, count) != RAP_SUCCESS)
        return (bench_digest){NAN, NAN};
    double value = 0, squares = 0;
#pragma omp parallel for reduction(+ : value, squares)
    for (int64_t i = 0; i < factors[0].rows; i++) {
        value += bench_left_probe(i) * verifier->host[i];
        squares += verifier->host[i] * verifier->host[i];
    }
    return (bench_digest){value, sqrt(squares)};
}

double bench_digest_error(double value, bench_digest expected)
{
    return value == expected.value ? 0 : fabs(value - expected.value) / expected.scale;
}

double bench_matrix_error(const bench_verifier *verifier, const rap_csr *c, bench_digest expected)
{
    return bench_digest_error(bench_digest_of(verifier, c, 1).value, expected);
}

bool bench_is_symmetric(const bench_verifier *verifier, const rap_csr *a)
{
    const double rounding = 1e-10;
    if (a->rows != a->cols)
        return false;
    const bench_digest plain = bench_digest_of(verifier, a, 1);
    for (int64_t i = 0; i < a->rows; i++)
        verifier->host[i] = bench_left_probe(i);
    if (rap_dense_set_values(verifier->work[1], verifier->host, RAP_MEMORY_HOST) != RAP_SUCCESS ||
        apply(verifier, a, 1, bench_array_of(verifier->work[1]).values) != RAP_SUCCESS)
        return false;
    double mirrored = 0;
    for (int64_t i = 0; i < a->rows; i++)
        mirrored += bench_right_probe(i) * verifier->host[i];
    return bench_digest_error(mirrored, plain) <= rounding;
}

double bench_residual(const bench_verifier *verifier, const rap_csr *a, const rap_array *x)
{
    if (apply(verifier, a, 1, x->values) != RAP_SUCCESS)
        return NAN;
    double squares = 0;
#pragma omp parallel for reduction(+ : squares)
    for (int64_t i = 0; i < a->rows; i++)
        squares += (1 - verifier->host[i]) * (1 - verifier->host[i]);
    return a->rows ? sqrt(squares / (double)a->rows) : 0;
}

double bench_worse(double error, double other)
{
    return isnan(error) || error > other ? error : other;
}

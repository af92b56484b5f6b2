/* rapamg as the preconditioner in the caller's own conjugate gradients. */
#include "example.h"

#include <math.h>

enum { N = 64 * 64, MAX_ITERATIONS = 30 };

static const char PROBLEM[] = "diffusion2d:64";
static const double TOLERANCE = 1e-8;

static double b[N], x[N], r[N], z[N], p[N], q[N];

static double dot(const double *u, const double *v)
{
    double sum = 0;
    for (int i = 0; i < N; i++)
        sum += u[i] * v[i];
    return sum;
}

/* to = u + factor * v */
static void add(double *to, const double *u, double factor, const double *v)
{
    for (int i = 0; i < N; i++)
        to[i] = u[i] + factor * v[i];
}

static void multiply(const rap_csr *a, const double *v, double *product)
{
    const int32_t *offsets = a->row_offsets;
    const int32_t *columns = a->columns;
    const double *values = a->values;
    for (int i = 0; i < N; i++) {
        product[i] = 0;
        for (int32_t k = offsets[i]; k < offsets[i + 1]; k++)
            product[i] += values[k] * v[columns[k]];
    }
}

static int conjugate_gradients(rap_context *ctx, rap_amg *amg, const rap_csr *a)
{
    /* These borrow r and z, so applying the preconditioner copies nothing. */
    rap_vector *r_vector = NULL;
    rap_vector *z_vector = NULL;
    check(ctx, rap_vector_wrap(ctx, RAP_VALUE_DOUBLE, N, r, RAP_MEMORY_HOST, &r_vector));
    check(ctx, rap_vector_wrap(ctx, RAP_VALUE_DOUBLE, N, z, RAP_MEMORY_HOST, &z_vector));
    double old_rz = 1;
    int iterations = 0;
    for (; dot(r, r) > TOLERANCE * TOLERANCE * dot(b, b); iterations++) {
        require(iterations < MAX_ITERATIONS, "not converged");
        check(ctx, rap_amg_apply(amg, r_vector, z_vector));
        const double rz = dot(r, z);
        add(p, z, rz / old_rz, p);
        old_rz = rz;
        multiply(a, p, q);
        const double alpha = rz / dot(p, q);
        add(x, x, alpha, p);
        add(r, r, -alpha, q);
    }
    /* RAP_REUSE_AUTO chooses the depth of later updates from the rate of convergence. */
    check(ctx, rap_amg_record_reduction(amg, iterations, sqrt(dot(r, r) / dot(b, b))));
    rap_vector_destroy(z_vector);
    rap_vector_destroy(r_vector);
    return iterations;
}

int main(void)
{
    rap_context *ctx = NULL;
    rap_matrix *a = NULL;
    rap_amg *amg = NULL;
    rap_csr csr = {.struct_size = sizeof csr};
    check(NULL, rap_context_create(RAP_BACKEND_CPU, &ctx));
    check(ctx, rap_problem_generate(ctx, PROBLEM, NULL, &a));
    check(ctx, rap_matrix_get_csr(a, &csr));
    check(ctx, rap_amg_setup(ctx, a, NULL, &amg));

    for (int i = 0; i < N; i++)
        r[i] = b[i] = 1;
    const int iterations = conjugate_gradients(ctx, amg, &csr);

    multiply(&csr, x, q);
    add(r, b, -1, q);
    const double residual = sqrt(dot(r, r) / dot(b, b));
    printf("%s: %d iterations, true residual %.2e\n", PROBLEM, iterations, residual);
    require(residual < 2 * TOLERANCE, "the solution is wrong");

    rap_amg_destroy(amg);
    rap_matrix_destroy(a);
    rap_context_destroy(ctx);
    return 0;
}

/* A user's program: solves a 1D Poisson problem whose solution is known, and prints the library's
 * log. With the argument "gpu" it insists on the GPU. */
#include <rapamg/rapamg.h>

#include <stdio.h>
#include <string.h>

enum { N = 200 };

static void print_log(void *user, rap_log_level level, const char *message)
{
    (void)user;
    (void)level;
    puts(message);
}

static rap_status make_laplacian(rap_context *ctx, rap_matrix **a)
{
    int32_t offsets[N + 1] = {0};
    int32_t columns[3 * N];
    double values[3 * N];
    int32_t nnz = 0;
    for (int32_t i = 0; i < N; i++) {
        for (int32_t j = i > 0 ? i - 1 : 0; j <= i + 1 && j < N; j++) {
            columns[nnz] = j;
            values[nnz++] = j == i ? 2 : -1;
        }
        offsets[i + 1] = nnz;
    }
    const rap_csr csr = {.struct_size = sizeof csr,
                         .rows = N,
                         .cols = N,
                         .nnz = nnz,
                         .row_offsets = offsets,
                         .columns = columns,
                         .values = values};
    return rap_matrix_copy(ctx, &csr, a);
}

static rap_status solve(rap_context *ctx, double *rhs, double *solution)
{
    rap_matrix *a = NULL;
    rap_vector *b = NULL;
    rap_vector *x = NULL;
    rap_amg *amg = NULL;
    rap_status status = make_laplacian(ctx, &a);
    if (status == RAP_SUCCESS)
        status = rap_vector_wrap(ctx, RAP_VALUE_DOUBLE, N, rhs, RAP_MEMORY_HOST, &b);
    if (status == RAP_SUCCESS)
        status = rap_vector_wrap(ctx, RAP_VALUE_DOUBLE, N, solution, RAP_MEMORY_HOST, &x);
    if (status == RAP_SUCCESS)
        status = rap_amg_setup(ctx, a, NULL, &amg);
    if (status == RAP_SUCCESS)
        status = rap_amg_solve(amg, b, x, NULL, NULL);
    rap_amg_destroy(amg);
    rap_vector_destroy(x);
    rap_vector_destroy(b);
    rap_matrix_destroy(a);
    return status;
}

int main(int argc, char **argv)
{
    const rap_context_options options = {
        .struct_size = sizeof options,
        .backend = argc > 1 && strcmp(argv[1], "gpu") == 0 ? RAP_BACKEND_GPU : RAP_BACKEND_AUTO,
        .log = print_log,
        .log_level = RAP_LOG_INFO};
    double b[N] = {[0] = 1, [N - 1] = 1}; /* A times a vector of ones */
    double x[N] = {0};
    rap_context *ctx = NULL;
    rap_status status = rap_context_create_with(&options, &ctx);
    if (status == RAP_SUCCESS)
        status = solve(ctx, b, x);
    rap_context_destroy(ctx);

    int right = 0;
    for (int i = 0; i < N; i++)
        right += x[i] > 0.9999 && x[i] < 1.0001;
    printf("%s; %d of %d unknowns are right\n", rap_status_string(status), right, N);
    return status != RAP_SUCCESS || right != N;
}

/* Setup, updates and solves on arrays that stay on the GPU, in the order of the caller's stream. */
#include "example.h"

#include <math.h>

#ifdef RAP_GPU_CUDA
#include <cuda_runtime_api.h>
#define GPU(name) cuda##name
#else
#include <hip/hip_runtime_api.h>
#define GPU(name) hip##name
#endif

enum { N = 2000, STEPS = 3, EXIT_SKIPPED = 77 };

static void check_gpu(GPU(Error_t) error)
{
    require(error == GPU(Success), GPU(GetErrorString)(error));
}

static void *to_device(const void *host, size_t bytes, GPU(Stream_t) stream)
{
    void *device = NULL;
    check_gpu(GPU(Malloc)(&device, bytes));
    check_gpu(GPU(MemcpyAsync)(device, host, bytes, GPU(MemcpyHostToDevice), stream));
    return device;
}

/* A ring with (-1, 2.125, -1) in each row, so that A times ones is 1/8. */
static rap_csr ring_on_device(GPU(Stream_t) stream)
{
    static int32_t offsets[N + 1];
    static int32_t columns[3 * N];
    static double values[3 * N];
    for (int32_t k = 0; k < 3 * N; k++) {
        offsets[k / 3 + 1] = k + 1;
        columns[k] = (k / 3 + k % 3 - 1 + N) % N;
        values[k] = k % 3 == 1 ? 2.125 : -1;
    }
    return (rap_csr){.struct_size = sizeof(rap_csr),
                     .rows = N,
                     .cols = N,
                     .nnz = 3 * N,
                     .row_offsets = to_device(offsets, sizeof offsets, stream),
                     .columns = to_device(columns, sizeof columns, stream),
                     .values = to_device(values, sizeof values, stream),
                     .memory = RAP_MEMORY_DEVICE};
}

/* Stands for your assembly kernel, which would be launched on the stream and need no wait. */
static void double_the_values(rap_context *ctx, rap_matrix *a)
{
    const double two = 2;
    const rap_csrgemm_terms terms = {.struct_size = sizeof terms, .beta = &two, .d = a};
    rap_csrgemm_info *info = NULL;
    check(ctx, rap_csrgemm_info_create(ctx, NULL, &info));
    check(ctx, rap_csrgemm_numeric(info, &terms, a));
    rap_csrgemm_info_destroy(info);
}

static void run(rap_context *ctx, const rap_csr *csr, void *b_values, void *x_values,
                GPU(Stream_t) stream)
{
    rap_matrix *a = NULL;
    rap_vector *b = NULL;
    rap_vector *x = NULL;
    rap_amg *amg = NULL;
    check(ctx, rap_matrix_wrap(ctx, csr, &a));
    check(ctx, rap_vector_wrap(ctx, RAP_VALUE_DOUBLE, N, b_values, RAP_MEMORY_DEVICE, &b));
    check(ctx, rap_vector_wrap(ctx, RAP_VALUE_DOUBLE, N, x_values, RAP_MEMORY_DEVICE, &x));
    check(ctx, rap_amg_setup(ctx, a, NULL, &amg));
    for (int step = 1; step <= STEPS; step++) {
        double_the_values(ctx, a);
        check(ctx, rap_amg_update(amg, a, RAP_REUSE_GALERKIN));
        check(ctx, rap_amg_solve(amg, b, x, NULL, NULL));

        double first = 0;
        check_gpu(
            GPU(MemcpyAsync)(&first, x_values, sizeof first, GPU(MemcpyDeviceToHost), stream));
        check_gpu(GPU(StreamSynchronize)(stream));
        printf("step %d: x[0] = %.6f\n", step, first);
        require(fabs(first - ldexp(8, -step)) < 1e-5, "the solution is wrong");
    }
    rap_amg_destroy(amg);
    rap_vector_destroy(x);
    rap_vector_destroy(b);
    rap_matrix_destroy(a);
}

int main(void)
{
    int devices = 0;
    if (GPU(GetDeviceCount)(&devices) != GPU(Success) || devices == 0) {
        printf("skipped: there is no GPU\n");
        return EXIT_SKIPPED;
    }
    GPU(Stream_t) stream = NULL;
    check_gpu(GPU(StreamCreate)(&stream));
    const rap_context_options options = {
        .struct_size = sizeof options, .backend = RAP_BACKEND_GPU, .stream = stream};
    rap_context *ctx = NULL;
    check(NULL, rap_context_create_with(&options, &ctx));

    static double ones[N];
    for (int i = 0; i < N; i++)
        ones[i] = 1;
    const rap_csr csr = ring_on_device(stream);
    void *b = to_device(ones, sizeof ones, stream);
    void *x = to_device(ones, sizeof ones, stream);
    run(ctx, &csr, b, x, stream);

    rap_context_destroy(ctx);
    void *const arrays[] = {csr.row_offsets, csr.columns, csr.values, b, x};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        check_gpu(GPU(Free)(arrays[i]));
    check_gpu(GPU(StreamDestroy)(stream));
    return 0;
}

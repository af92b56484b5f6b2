#include "krylov/symmetry.h"

#include <math.h>

static void fill_noise(const rap_symmetry_test *test, uint64_t seed, rap_vec x)
{
    rap_vec_kernels(test->ctx, x)
        ->fill_noise(&test->ctx->queue, x.length, x.first, seed, test->scales, NULL, x.values);
}

/* y^H A x */
static double complex form(const rap_symmetry_test *test, rap_vec y, rap_vec x)
{
    const rap_fused_spmv product = rap_product_spmv(test->image, test->is_rounded);
    if (!test->callback)
        return rap_run_spmv_with_dot(test->ctx, test->a, x, product, y).of[0];
    rap_call_back(test->ctx, test->callback, x, test->image);
    return rap_dot(test->ctx, y, test->image);
}

double rap_sample_asymmetry(const rap_symmetry_test *test)
{
    fill_noise(test, 1, test->x);
    fill_noise(test, 0, test->y);
    const double complex plain = form(test, test->y, test->x);
    const double complex mirrored = form(test, test->x, test->y);
    return cabs(plain - conj(mirrored)) / sqrt(fmax(1, (double)test->a->rows.total));
}

bool rap_passes_as_hermitian(const rap_symmetry_test *test)
{
    return rap_sample_asymmetry(test) <= rap_symmetry_tolerance(test->x.type);
}

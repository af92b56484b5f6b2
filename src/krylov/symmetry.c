#include "krylov/symmetry.h"

#include "krylov/kernels.h"

#include <math.h>

/* y^H A x */
static double complex form(const rap_symmetry_test *test, rap_vec y, rap_vec x)
{
    const rap_fused_spmv product = rap_product_spmv(test->image, test->is_rounded);
    if (!test->callback)
        return rap_run_spmv_with_dot(test->ctx, test->a, x, product, y).of[0];
    rap_call_back(test->ctx, test->callback, x, test->image);
    return rap_dot(test->ctx, y, test->image);
}

double rap_sample_asymmetry(const rap_symmetry_test *test, uint64_t sample)
{
    const rap_partition rows = test->a->rows;
    RAP_VALUE_KERNELS(rap_krylov_value_tables, test->ctx, test->a->csr)
        ->fill_probes(&test->ctx->queue, rows.count, rows.first, sample, test->scales, test->mask,
                      test->x.values, test->y.values);
    const double complex plain = form(test, test->y, test->x);
    const double complex mirrored = form(test, test->x, test->y);
    return cabs(plain - conj(mirrored)) / sqrt(fmax(1, (double)rows.total));
}

bool rap_passes_as_hermitian(const rap_symmetry_test *test)
{
    return rap_sample_asymmetry(test, 0) <= rap_symmetry_tolerance(test->x.type);
}

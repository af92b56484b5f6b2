#include "krylov/symmetry.h"

#include <math.h>

static void fill_noise(const rap_symmetry_test *test, uint64_t seed)
{
    const rap_vec x = test->x;
    rap_vec_kernels(test->ctx, x)
        ->fill_noise(&test->ctx->queue, x.length, x.first, seed, test->scales, test->mask,
                     x.values);
}

double rap_sample_asymmetry(const rap_symmetry_test *test, uint64_t sample)
{
    double complex forms[2];
    fill_noise(test, 2 * sample + 1);
    for (uint64_t side = 0; side < 2; side++) {
        test->multiply(test->self, test->x, test->image);
        fill_noise(test, 2 * sample + side);
        forms[side] = rap_dot(test->ctx, test->x, test->image);
    }
    return cabs(forms[0] - conj(forms[1])) / sqrt(fmax(1, (double)test->rows));
}

bool rap_passes_as_hermitian(const rap_symmetry_test *test)
{
    return rap_sample_asymmetry(test, 0) <= rap_symmetry_tolerance(test->x.type);
}

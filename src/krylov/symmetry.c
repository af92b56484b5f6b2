#include "krylov/symmetry.h"

#include <math.h>

static void fill_noise(const rap_symmetry_test *test, uint64_t seed, rap_vec x)
{
    rap_vec_kernels(test->ctx, x)
        ->fill_noise(&test->ctx->queue, x.length, x.first, seed, test->scales, test->mask,
                     x.values);
}

double rap_sample_asymmetry(const rap_symmetry_test *test, uint64_t sample)
{
    fill_noise(test, 2 * sample + 1, test->x);
    fill_noise(test, 2 * sample, test->y);
    const double complex form = test->form(test->self, test->y, test->x, test->image);
    const double complex mirrored = test->form(test->self, test->x, test->y, test->image);
    return cabs(form - conj(mirrored)) / sqrt(fmax(1, (double)test->rows));
}

bool rap_passes_as_hermitian(const rap_symmetry_test *test)
{
    return rap_sample_asymmetry(test, 0) <= rap_symmetry_tolerance(test->x.type);
}

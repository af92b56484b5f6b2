#include "amg/operator/symmetry.h"

#include "krylov/symmetry.h"

#include <math.h>

/* The fraction by which entries differ from their mirror images, on the whole. Upwind convection
 * alone gives about 0.17, so this is a cell Peclet number near 1/2. */
static const double SKEW_FRACTION = 0.04;
enum { SKEW_SAMPLES = 4 };

static double complex form(const void *self, rap_vec y, rap_vec x, rap_vec image)
{
    const rap_operator *op = self;
    return rap_run_spmv_with_dot(op->ctx, &op->matrix, x, rap_product_spmv(image, false), y).of[0];
}

static double complex rounded_form(const void *self, rap_vec y, rap_vec x, rap_vec image)
{
    const rap_operator *op = self;
    return rap_run_spmv_with_dot(op->ctx, &op->matrix, x, rap_product_spmv(image, true), y).of[0];
}

static rap_symmetry_test test_of(const rap_operator *op, rap_scratch scratch)
{
    return (rap_symmetry_test){.ctx = op->ctx,
                               .form = form,
                               .self = op,
                               .rows = op->matrix.rows.total,
                               .scales = rap_l1_inverse(op),
                               .x = rap_work_vec(op, scratch, 0),
                               .y = rap_work_vec(op, scratch, 1),
                               .image = rap_work_vec(op, scratch, 2)};
}

/* Rounded entries take half the time to read, and hide no asymmetry that CG would notice. But they
 * can magnify one, so only the exact entries can fail the test. */
bool rap_operator_is_hermitian(const rap_operator *op, rap_scratch scratch)
{
    const rap_symmetry_test test = test_of(op, scratch);
    rap_symmetry_test rounded = test;
    rounded.form = rounded_form;
    return (op->is_mixed && rap_passes_as_hermitian(&rounded)) || rap_passes_as_hermitian(&test);
}

bool rap_operator_is_skew(const rap_operator *op, rap_scratch scratch)
{
    rap_symmetry_test test = test_of(op, scratch);
    test.mask = rap_own_values(op, op->diagonal.balance).values;
    double squares = 0;
    for (uint64_t sample = 0; sample < SKEW_SAMPLES; sample++)
        squares += pow(rap_sample_asymmetry(&test, sample), 2);
    return squares > (double)SKEW_SAMPLES * SKEW_FRACTION * SKEW_FRACTION;
}

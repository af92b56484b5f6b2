/* Kernels on several vectors of a basis at once. */
#ifndef RAP_KRYLOV_KERNELS_BASIS_H
#define RAP_KRYLOV_KERNELS_BASIS_H

#include "backend/kernel.h"
#include "krylov/kernels.h"

/* Each pass of the sum over the parts adds up so many. */
enum { FAN_IN = 32 };

/* On the CPU a part's rows are consecutive, and x and y stay in the cache for its next group. On
 * the GPU neighbouring threads read neighbouring values. */
RAP_FN void dot_group_in_part(const rap_basis_dots *job, int64_t item)
{
    const bool is_cpu = RAP_ROW_LANES == 1;
    const int64_t part = is_cpu ? item / job->groups : item % job->parts;
    const int64_t group = is_cpu ? item % job->groups : item / job->parts;
    const int64_t begin = is_cpu ? job->n * part / job->parts : part;
    const int64_t end = is_cpu ? job->n * (part + 1) / job->parts : job->n;
    const rap_value *v[RAP_DOT_GROUP];
    rap_wide sums[2 * RAP_DOT_GROUP];
    for (int j = 0; j < RAP_DOT_GROUP; j++) {
        v[j] = (const rap_value *)job->vectors[group * RAP_DOT_GROUP + j];
        sums[2 * j] = sums[2 * j + 1] = make_wide(0, 0);
    }
    for (int64_t i = begin; i < end; i += is_cpu ? 1 : job->parts) {
        const rap_wide x = widen(((const rap_value *)job->x)[i]);
        const rap_wide y = widen(((const rap_value *)job->y)[i]);
        for (int j = 0; j < RAP_DOT_GROUP; j++) {
            const rap_wide factor = widen(conjugate(v[j][i]));
            sums[2 * j] = sums[2 * j] + factor * x;
            sums[2 * j + 1] = sums[2 * j + 1] + factor * y;
        }
    }
    for (int j = 0; j < 2 * RAP_DOT_GROUP; j++)
        ((rap_wide *)job->sums)[(part * job->groups + group) * 2 * RAP_DOT_GROUP + j] = sums[j];
}

RAP_FN void add_up_stride(rap_wide *sums, int64_t count, int64_t stride, int64_t first)
{
    rap_wide sum = sums[first];
    for (int64_t k = first + stride; k < count; k += stride)
        sum = sum + sums[k];
    sums[first] = sum;
}

static void dot_basis(rap_queue *queue, rap_basis_dots job)
{
    const int64_t of_part = job.groups * 2 * RAP_DOT_GROUP;
    rap_wide *sums = (rap_wide *)job.sums;
    RAP_FOR_EACH_LARGE(queue, item, job.parts * job.groups, dot_group_in_part(&job, item));
    for (int64_t parts = job.parts; parts > 1;) {
        const int64_t count = parts * of_part;
        parts = (parts + FAN_IN - 1) / FAN_IN;
        const int64_t stride = parts * of_part;
        RAP_FOR_EACH(queue, k, stride, add_up_stride(sums, count, stride, k));
    }
}

/* Returns the square of the new value. */
RAP_FN double add_basis_in_row(const rap_basis_terms *terms, rap_value *x, int64_t i)
{
    rap_wide sums[2] = {widen(x[i]), make_wide(0, 0)};
    for (int j = 0; j < RAP_WIDE_MULTIVECTOR; j++)
        if (j < terms->count)
            sums[j % 2] = sums[j % 2] + make_wide(terms->factors.re[j], terms->factors.im[j]) *
                                            widen(((const rap_value *)terms->vectors[j])[i]);
    const rap_value sum = narrow(sums[0] + sums[1]);
    x[i] = sum;
    return squared_magnitude(widen(sum));
}

static double add_basis(rap_queue *queue, int64_t n, rap_basis_terms terms, void *x, bool measures)
{
    double square = 0;
    if (measures)
        RAP_SUM(queue, double, square, i, n, add_basis_in_row(&terms, (rap_value *)x, i));
    else
        RAP_FOR_EACH(queue, i, n, (void)add_basis_in_row(&terms, (rap_value *)x, i));
    return square;
}

#endif

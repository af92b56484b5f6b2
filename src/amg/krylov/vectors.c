/* The Krylov methods' vector operations, on the finest level. */
#include "amg/krylov/krylov.h"

#include <math.h>

static const rap_core_value_kernels *kernels_of(const rap_amg *amg)
{
    return rap_core_values(amg->ctx, amg->levels[0].a);
}

static rap_scalar scalar_of(double complex value)
{
    return (rap_scalar){.re = creal(value), .im = cimag(value)};
}

double complex rap_dot(const rap_amg *amg, const void *x, const void *y)
{
    const rap_scalar sum = kernels_of(amg)->dot(&amg->ctx->queue, amg->levels[0].a.rows, x, y);
    return sum.re + sum.im * (double complex)I;
}

double rap_norm(const rap_amg *amg, const void *x)
{
    const double safe = 0x1p+900;
    const int64_t n = amg->levels[0].a.rows;
    const double sum = kernels_of(amg)->sum_of_squares(&amg->ctx->queue, n, x, 1);
    if (sum > 1 / safe && sum < safe)
        return sqrt(sum);
    const double scale = sum < 1 ? 0x1p+600 : 0x1p-600;
    return sqrt(kernels_of(amg)->sum_of_squares(&amg->ctx->queue, n, x, scale)) / scale;
}

void rap_combine(const rap_amg *amg, double complex alpha, const void *x, double complex beta,
                 const void *y, void *to)
{
    kernels_of(amg)->combine(&amg->ctx->queue, amg->levels[0].a.rows, scalar_of(alpha), x,
                             scalar_of(beta), y, to);
}

void rap_multiply(const rap_amg *amg, const void *x, void *to)
{
    rap_multiply_add(amg->ctx, amg->levels[0].a, 1, x, 0, NULL, to);
}

double rap_advance(const rap_round *round, double complex step, const void *p, const void *q)
{
    rap_context *ctx = round->amg->ctx;
    const rap_view a = round->amg->levels[0].a;
    return sqrt(rap_amg_values(ctx, a)->advance(&ctx->queue, a.rows, scalar_of(step), p, q,
                                                round->e, round->r));
}

#include "core/vec.h"

#include <math.h>

/* Vector kernels use no indices, so the table of any index type in the build serves. */
static const rap_core_value_kernels *kernels_for(const rap_context *ctx, rap_vec x)
{
    const rap_core_value_kernels *const *table = rap_core_value_tables[ctx->on_gpu][x.type];
    while (!*table)
        table++;
    return *table;
}

rap_vec rap_new_vec(rap_arena *arena, rap_view a)
{
    return rap_vec_for(a, rap_allocate(arena, a.rows, rap_value_size(a.value_type)));
}

void rap_zero(rap_context *ctx, rap_vec x)
{
    rap_fill(ctx, x.values, 0, rap_vec_bytes(x));
}

void rap_assign(rap_context *ctx, rap_vec x, rap_vec to)
{
    rap_copy_within(ctx, to.values, x.values, rap_vec_bytes(x));
}

void rap_fill_noise(rap_context *ctx, uint64_t seed, rap_vec x)
{
    kernels_for(ctx, x)->fill_noise(&ctx->queue, x.length, seed, NULL, NULL, x.values);
}

void rap_combine(rap_context *ctx, double complex alpha, rap_vec x, double complex beta, rap_vec y,
                 rap_vec to)
{
    kernels_for(ctx, x)->combine(&ctx->queue, x.length, rap_complex_scalar(alpha), x.values,
                                 rap_complex_scalar(beta), y.values, to.values);
}

void rap_scale(rap_context *ctx, double complex alpha, rap_vec x, rap_vec to)
{
    rap_combine(ctx, alpha, x, 0, (rap_vec){0}, to);
}

double complex rap_dot(rap_context *ctx, rap_vec x, rap_vec y)
{
    const rap_scalar sum = kernels_for(ctx, x)->dot(&ctx->queue, x.length, x.values, y.values);
    return sum.re + sum.im * (double complex)I;
}

double rap_squared_norm(rap_context *ctx, rap_vec x)
{
    return kernels_for(ctx, x)->sum_of_squares(&ctx->queue, x.length, x.values,
                                               (rap_row_weights){0}, 1);
}

double rap_weighted_norm(rap_context *ctx, rap_row_weights weights, rap_vec x)
{
    const rap_core_value_kernels *kernels = kernels_for(ctx, x);
    const double safe = 0x1p+900;
    const double sum = kernels->sum_of_squares(&ctx->queue, x.length, x.values, weights, 1);
    if (sum > 1 / safe && sum < safe)
        return sqrt(sum);
    const double scale = sum < 1 ? 0x1p+600 : 0x1p-600;
    return sqrt(kernels->sum_of_squares(&ctx->queue, x.length, x.values, weights, scale)) / scale;
}

double rap_norm(rap_context *ctx, rap_vec x)
{
    return rap_weighted_norm(ctx, (rap_row_weights){0}, x);
}

/* to = alpha * A * x + y, where y may be NULL. */
static void spmv(rap_context *ctx, rap_view a, double alpha, rap_vec x, const void *y, rap_vec to)
{
    rap_core_values(ctx, a)->spmv(&ctx->queue, a, rap_complex_scalar(alpha), x.values,
                                  rap_complex_scalar(y ? 1 : 0), y, to.values);
}

void rap_apply_matrix(rap_context *ctx, rap_view a, rap_vec x, rap_vec to)
{
    spmv(ctx, a, 1, x, NULL, to);
}

void rap_add_applied(rap_context *ctx, rap_view a, rap_vec x, rap_vec y)
{
    spmv(ctx, a, 1, x, y.values, y);
}

void rap_residual(rap_context *ctx, rap_view a, rap_vec x, rap_vec b, rap_vec r)
{
    spmv(ctx, a, -1, x, b.values, r);
}

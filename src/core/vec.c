#include "core/vec.h"

#include "core/ranks.h"

#include <math.h>
#include <string.h>

const rap_core_value_kernels *rap_vec_kernels(const rap_context *ctx, rap_vec x)
{
    const rap_core_value_kernels *const *table = rap_core_value_tables[ctx->on_gpu][x.type];
    while (!*table)
        table++;
    return *table;
}

rap_vec rap_new_vec(rap_arena *arena, rap_vec shape)
{
    const size_t size = rap_row_bytes(shape);
    char *buffer = rap_allocate(arena, shape.room_before + shape.length + shape.room_after, size);
    shape.values = buffer ? buffer + (size_t)shape.room_before * size : NULL;
    return shape;
}

rap_vec rap_widened(rap_vec x, rap_vec other)
{
    x.values = NULL;
    x.room_before = x.room_before > other.room_before ? x.room_before : other.room_before;
    x.room_after = x.room_after > other.room_after ? x.room_after : other.room_after;
    return x;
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
    rap_vec_kernels(ctx, x)->fill_noise(&ctx->queue, x.length, x.first, seed, NULL, NULL, x.values);
}

void rap_combine(rap_context *ctx, double complex alpha, rap_vec x, double complex beta, rap_vec y,
                 rap_vec to)
{
    rap_vec_kernels(ctx, x)->combine(&ctx->queue, x.length, rap_complex_scalar(alpha), x.values,
                                     rap_complex_scalar(beta), y.values, to.values);
}

void rap_scale(rap_context *ctx, double complex alpha, rap_vec x, rap_vec to)
{
    rap_combine(ctx, alpha, x, 0, (rap_vec){0}, to);
}

double complex rap_scalar_of_ranks(rap_context *ctx, rap_scalar sum)
{
    const rap_reduction all = rap_reduce(ctx, (rap_reduction){.sums = {sum.re, sum.im}});
    return all.sums[0] + all.sums[1] * (double complex)I;
}

double complex rap_dot(rap_context *ctx, rap_vec x, rap_vec y)
{
    return rap_scalar_of_ranks(
        ctx, rap_vec_kernels(ctx, x)->dot(&ctx->queue, x.length, x.values, y.values));
}

/* Over this rank's rows. */
static double own_squares(rap_context *ctx, rap_weighted_vec v, double scale)
{
    return rap_vec_kernels(ctx, v.x)->sum_of_squares(&ctx->queue, v.x.length, v.x.values, v.weights,
                                                     scale);
}

double rap_squared_norm(rap_context *ctx, rap_vec x)
{
    return rap_sum_of_ranks(ctx, own_squares(ctx, (rap_weighted_vec){.x = x}, 1));
}

/* A sum of squares that may have overflowed or underflowed is taken again, scaled. */
static double norm_from_squares(rap_context *ctx, rap_weighted_vec v, double sum)
{
    const double safe = 0x1p+900;
    if (sum > 1 / safe && sum < safe)
        return sqrt(sum);
    const double scale = sum < 1 ? 0x1p+600 : 0x1p-600;
    return sqrt(rap_sum_of_ranks(ctx, own_squares(ctx, v, scale))) / scale;
}

void rap_norms_together(rap_context *ctx, const rap_weighted_vec *vectors, size_t count,
                        double *norms)
{
    for (size_t k = 0; k < count; k++)
        norms[k] = own_squares(ctx, vectors[k], 1);
    rap_sums_of_ranks(ctx, norms, count);
    for (size_t k = 0; k < count; k++)
        norms[k] = norm_from_squares(ctx, vectors[k], norms[k]);
}

double rap_weighted_norm(rap_context *ctx, rap_row_weights weights, rap_vec x)
{
    double norm = 0;
    rap_norms_together(ctx, &(rap_weighted_vec){x, weights}, 1, &norm);
    return norm;
}

double rap_norm(rap_context *ctx, rap_vec x)
{
    return rap_weighted_norm(ctx, (rap_row_weights){0}, x);
}

double rap_size_in_cell(uint64_t cell)
{
    double size = 0;
    memcpy(&size, &cell, sizeof size);
    return size;
}

double rap_reported_size(rap_context *ctx)
{
    uint64_t cell = 0;
    rap_read_cells(ctx, &cell, 1);
    return rap_size_in_cell(rap_max_of_ranks(ctx, cell));
}

double rap_largest_size(rap_context *ctx, rap_vec x)
{
    rap_vec_kernels(ctx, x)->find_largest(&ctx->queue, x.length, x.values, rap_clear_cells(ctx));
    return rap_reported_size(ctx);
}

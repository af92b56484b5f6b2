#include "core/multivector.h"

#include "core/ranks.h"

#include <math.h>

rap_scalars rap_negated(rap_scalars numbers)
{
    for (int col = 0; col < RAP_WIDE_MULTIVECTOR; col++)
        numbers.of[col] = -numbers.of[col];
    return numbers;
}

rap_by_place rap_place_scalars(rap_scalars numbers, int width)
{
    rap_by_place placed;
    for (int place = 0; place < RAP_WIDE_MULTIVECTOR; place++) {
        placed.re[place] = creal(numbers.of[place % width]);
        placed.im[place] = cimag(numbers.of[place % width]);
    }
    return placed;
}

unsigned rap_place_columns(rap_column_set set, int width)
{
    return width == RAP_WIDE_MULTIVECTOR ? set : set | set << width;
}

static rap_scalars add_up_places(rap_by_place sums, int width)
{
    rap_scalars mine = {0};
    for (int place = 0; place < RAP_WIDE_MULTIVECTOR; place++)
        mine.of[place % width] += sums.re[place] + sums.im[place] * (double complex)I;
    return mine;
}

enum { MOST_SETS = 2 };

/* Sums `count` sets of scalars over the ranks together. Real vectors send no imaginary parts. */
static void add_up_ranks(rap_context *ctx, rap_vec like, rap_scalars *sets, int count)
{
    const int cols = rap_column_count(like);
    const bool is_complex = rap_is_complex(like.type);
    double sums[MOST_SETS * RAP_WIDE_MULTIVECTOR * 2] = {0};
    size_t n = 0;
    for (int k = 0; k < count * cols; k++) {
        sums[n++] = creal(sets[k / cols].of[k % cols]);
        if (is_complex)
            sums[n++] = cimag(sets[k / cols].of[k % cols]);
    }
    rap_sums_of_ranks(ctx, sums, n);
    n = 0;
    for (int k = 0; k < count * cols; k++) {
        const double re = sums[n++];
        sets[k / cols].of[k % cols] = is_complex ? re + sums[n++] * (double complex)I : re;
    }
}

rap_scalars rap_sums_of_columns(rap_context *ctx, rap_by_place sums, rap_vec like)
{
    rap_scalars result = add_up_places(sums, like.width);
    add_up_ranks(ctx, like, &result, 1);
    return result;
}

void rap_add_each(rap_context *ctx, rap_column_set chosen, rap_vec x, rap_scalars beta, rap_vec y,
                  rap_vec to)
{
    if (!chosen)
        return;
    if (!x.width)
        rap_combine(ctx, 1, x, beta.of[0], y, to);
    else
        rap_vec_kernels(ctx, x)->combine_by_place(
            &ctx->queue, x.length * x.width, rap_place_columns(chosen, x.width), x.values,
            rap_place_scalars(beta, x.width), y.values, to.values);
}

void rap_scale_each(rap_context *ctx, rap_scalars alpha, rap_vec x)
{
    if (!x.width)
        rap_scale(ctx, alpha.of[0], x, x);
    else
        rap_vec_kernels(ctx, x)->scale_by_place(&ctx->queue, x.length * x.width,
                                                rap_place_scalars(alpha, x.width), x.values);
}

/* Over this rank's rows. */
static rap_scalars own_dots(rap_context *ctx, rap_vec x, rap_vec y)
{
    const rap_core_value_kernels *kernels = rap_vec_kernels(ctx, x);
    if (x.width)
        return add_up_places(
            kernels->dot_by_place(&ctx->queue, x.length * x.width, x.values, y.values), x.width);
    const rap_scalar dot = kernels->dot(&ctx->queue, x.length, x.values, y.values);
    return (rap_scalars){{dot.re + dot.im * (double complex)I}};
}

rap_scalars rap_dot_each(rap_context *ctx, rap_vec x, rap_vec y)
{
    rap_scalars dots = own_dots(ctx, x, y);
    add_up_ranks(ctx, x, &dots, 1);
    return dots;
}

void rap_two_dots_each(rap_context *ctx, rap_vec x, rap_vec y, rap_vec z, rap_scalars dots[2])
{
    dots[0] = own_dots(ctx, x, y);
    dots[1] = own_dots(ctx, x, z);
    add_up_ranks(ctx, x, dots, 2);
}

rap_scalars rap_norm_each(rap_context *ctx, rap_vec x)
{
    if (!x.width)
        return (rap_scalars){{rap_norm(ctx, x)}};
    rap_scalars norms = rap_dot_each(ctx, x, x);
    for (int col = 0; col < x.width; col++)
        norms.of[col] = sqrt(creal(norms.of[col]));
    return norms;
}

rap_column_arrays rap_columns_of(rap_strided dense, rap_value_type type, int64_t first,
                                 int64_t count, bool is_conjugated)
{
    rap_column_arrays columns = {.stride = dense.row_stride, .is_conjugated = is_conjugated};
    for (int64_t k = 0; k < count && dense.rows > 0; k++)
        columns.values[k] =
            (char *)dense.values + (size_t)((first + k) * dense.col_stride) * rap_value_size(type);
    return columns;
}

static bool is_plain_copy(rap_column_arrays vectors, rap_vec multivector)
{
    return !multivector.width && vectors.values[0] && vectors.stride == 1 && !vectors.is_conjugated;
}

void rap_interleave(rap_context *ctx, rap_column_arrays from, rap_vec multivector)
{
    if (is_plain_copy(from, multivector))
        rap_assign(ctx, rap_vec_at(multivector, from.values[0]), multivector);
    else
        rap_vec_kernels(ctx, multivector)
            ->interleave(&ctx->queue, multivector.length, rap_column_count(multivector), from,
                         multivector.values);
}

void rap_deinterleave(rap_context *ctx, rap_vec multivector, rap_column_arrays to)
{
    if (is_plain_copy(to, multivector))
        rap_assign(ctx, multivector, rap_vec_at(multivector, to.values[0]));
    else
        rap_vec_kernels(ctx, multivector)
            ->deinterleave(&ctx->queue, multivector.length, rap_column_count(multivector),
                           multivector.values, to);
}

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

/* A reduction carries two sums: a complex one, or those of two real members. */
rap_scalars rap_sums_of_columns(rap_context *ctx, rap_by_place sums, rap_vec like)
{
    rap_scalars mine = {0};
    rap_scalars all = {0};
    for (int place = 0; place < RAP_WIDE_MULTIVECTOR; place++)
        mine.of[place % like.width] += sums.re[place] + sums.im[place] * (double complex)I;
    for (int col = 0; col < like.width; col++) {
        if (rap_is_complex(like.type)) {
            all.of[col] = rap_scalar_of_ranks(ctx, rap_complex_scalar(mine.of[col]));
        } else if (col % 2 == 1) {
            const rap_reduction pair = rap_reduce(
                ctx, (rap_reduction){.sums = {creal(mine.of[col - 1]), creal(mine.of[col])}});
            all.of[col - 1] = pair.sums[0];
            all.of[col] = pair.sums[1];
        }
    }
    return all;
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

rap_scalars rap_dot_each(rap_context *ctx, rap_vec x, rap_vec y)
{
    if (!x.width)
        return (rap_scalars){{rap_dot(ctx, x, y)}};
    return rap_sums_of_columns(
        ctx,
        rap_vec_kernels(ctx, x)->dot_by_place(&ctx->queue, x.length * x.width, x.values, y.values),
        x);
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

#include "core/bundle.h"

#include "core/ranks.h"

#include <math.h>

rap_scalars rap_negated(rap_scalars numbers)
{
    for (int member = 0; member < RAP_WIDE_BUNDLE; member++)
        numbers.of[member] = -numbers.of[member];
    return numbers;
}

rap_by_place rap_place_scalars(rap_scalars numbers, int width)
{
    rap_by_place placed;
    for (int place = 0; place < RAP_WIDE_BUNDLE; place++) {
        placed.re[place] = creal(numbers.of[place % width]);
        placed.im[place] = cimag(numbers.of[place % width]);
    }
    return placed;
}

unsigned rap_place_members(rap_members set, int width)
{
    return width == RAP_WIDE_BUNDLE ? set : set | set << width;
}

/* A reduction carries two sums: a complex one, or those of two real members. */
rap_scalars rap_sums_of_members(rap_context *ctx, rap_by_place sums, rap_vec like)
{
    rap_scalars mine = {0};
    rap_scalars all = {0};
    for (int place = 0; place < RAP_WIDE_BUNDLE; place++)
        mine.of[place % like.width] += sums.re[place] + sums.im[place] * (double complex)I;
    for (int member = 0; member < like.width; member++) {
        if (rap_is_complex(like.type)) {
            all.of[member] = rap_scalar_of_ranks(ctx, rap_complex_scalar(mine.of[member]));
        } else if (member % 2 == 1) {
            const rap_reduction pair = rap_reduce(
                ctx, (rap_reduction){.sums = {creal(mine.of[member - 1]), creal(mine.of[member])}});
            all.of[member - 1] = pair.sums[0];
            all.of[member] = pair.sums[1];
        }
    }
    return all;
}

void rap_add_each(rap_context *ctx, rap_members chosen, rap_vec x, rap_scalars beta, rap_vec y,
                  rap_vec to)
{
    if (!chosen)
        return;
    if (!x.width)
        rap_combine(ctx, 1, x, beta.of[0], y, to);
    else
        rap_vec_kernels(ctx, x)->combine_by_place(
            &ctx->queue, x.length * x.width, rap_place_members(chosen, x.width), x.values,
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
    return rap_sums_of_members(
        ctx,
        rap_vec_kernels(ctx, x)->dot_by_place(&ctx->queue, x.length * x.width, x.values, y.values),
        x);
}

rap_scalars rap_norm_each(rap_context *ctx, rap_vec x)
{
    if (!x.width)
        return (rap_scalars){{rap_norm(ctx, x)}};
    rap_scalars norms = rap_dot_each(ctx, x, x);
    for (int member = 0; member < x.width; member++)
        norms.of[member] = sqrt(creal(norms.of[member]));
    return norms;
}

rap_member_vectors rap_columns_of(rap_strided dense, rap_value_type type, int64_t first,
                                  int64_t count, bool is_conjugated)
{
    rap_member_vectors columns = {.stride = dense.row_stride, .is_conjugated = is_conjugated};
    for (int64_t k = 0; k < count && dense.rows > 0; k++)
        columns.values[k] =
            (char *)dense.values + (size_t)((first + k) * dense.col_stride) * rap_value_size(type);
    return columns;
}

static bool is_plain_copy(rap_member_vectors vectors, rap_vec bundle)
{
    return !bundle.width && vectors.values[0] && vectors.stride == 1 && !vectors.is_conjugated;
}

void rap_bundle_up(rap_context *ctx, rap_member_vectors from, rap_vec bundle)
{
    if (is_plain_copy(from, bundle))
        rap_assign(ctx, rap_vec_at(bundle, from.values[0]), bundle);
    else
        rap_vec_kernels(ctx, bundle)
            ->bundle_up(&ctx->queue, bundle.length, rap_member_count(bundle), from, bundle.values);
}

void rap_unbundle(rap_context *ctx, rap_vec bundle, rap_member_vectors to)
{
    if (is_plain_copy(to, bundle))
        rap_assign(ctx, bundle, rap_vec_at(bundle, to.values[0]));
    else
        rap_vec_kernels(ctx, bundle)
            ->unbundle(&ctx->queue, bundle.length, rap_member_count(bundle), bundle.values, to);
}

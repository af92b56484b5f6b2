/* Operations on the columns of a multivector, each with its own scalar. A multivector stores its
 * columns interleaved, row by row. An ordinary vector counts as one with a single column, so that
 * an algorithm is written once for both. */
#ifndef RAP_CORE_MULTIVECTOR_H
#define RAP_CORE_MULTIVECTOR_H

#include "core/vec.h"

typedef struct rap_scalars {
    double complex of[RAP_WIDE_MULTIVECTOR];
} rap_scalars;

/* A set of columns, with a bit for each. */
typedef unsigned rap_column_set;

static inline rap_column_set rap_all_columns(rap_vec x)
{
    return (1U << rap_column_count(x)) - 1;
}

static inline bool rap_has_column(rap_column_set set, int col)
{
    return set >> col & 1;
}

rap_scalars rap_negated(rap_scalars numbers);

/* For kernels: the scalars and the set, indexed by place (see rap_by_place). */
rap_by_place rap_place_scalars(rap_scalars numbers, int width);
unsigned rap_place_columns(rap_column_set set, int width);

/* Collective: adds up a kernel's sums over the places of each column, and over the ranks. */
rap_scalars rap_sums_of_columns(rap_context *ctx, rap_by_place sums, rap_vec like);

/* to = x + beta * y in the chosen columns. `to` may be x or y. */
void rap_add_each(rap_context *ctx, rap_column_set chosen, rap_vec x, rap_scalars beta, rap_vec y,
                  rap_vec to);

/* x = alpha * x */
void rap_scale_each(rap_context *ctx, rap_scalars alpha, rap_vec x);

/* Collective. A multivector's norms must be far from overflow and underflow. */
rap_scalars rap_dot_each(rap_context *ctx, rap_vec x, rap_vec y);
rap_scalars rap_norm_each(rap_context *ctx, rap_vec x);

/* Collective: x^H y and x^H z, summed over the ranks together. */
void rap_two_dots_each(rap_context *ctx, rap_vec x, rap_vec y, rap_vec z, rap_scalars dots[2]);

/* `count` columns of a dense matrix, from `first` on. */
rap_column_arrays rap_columns_of(rap_strided dense, rap_value_type type, int64_t first,
                                 int64_t count, bool is_conjugated);

void rap_interleave(rap_context *ctx, rap_column_arrays from, rap_vec multivector);
void rap_deinterleave(rap_context *ctx, rap_vec multivector, rap_column_arrays to);

#endif

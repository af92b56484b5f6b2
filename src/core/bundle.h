/* Work on each member of a bundle, with numbers of its own. An ordinary vector counts as a bundle
 * of one, so that an algorithm is written once for both. */
#ifndef RAP_CORE_BUNDLE_H
#define RAP_CORE_BUNDLE_H

#include "core/vec.h"

typedef struct rap_scalars {
    double complex of[RAP_WIDE_BUNDLE];
} rap_scalars;

/* A set of members, with a bit for each. */
typedef unsigned rap_members;

static inline rap_members rap_all_members(rap_vec x)
{
    return (1U << rap_member_count(x)) - 1;
}

static inline bool rap_has_member(rap_members set, int member)
{
    return set >> member & 1;
}

rap_scalars rap_negated(rap_scalars numbers);

/* For kernels: the numbers and the members by place. */
rap_by_place rap_place_scalars(rap_scalars numbers, int width);
unsigned rap_place_members(rap_members set, int width);

/* Collective: adds up a kernel's sums over the places of each member, and over the ranks. */
rap_scalars rap_sums_of_members(rap_context *ctx, rap_by_place sums, rap_vec like);

/* to = x + beta * y in the chosen members. `to` may be x or y. */
void rap_add_each(rap_context *ctx, rap_members chosen, rap_vec x, rap_scalars beta, rap_vec y,
                  rap_vec to);

/* x = alpha * x */
void rap_scale_each(rap_context *ctx, rap_scalars alpha, rap_vec x);

/* Collective. A bundle's norms must be far from overflow and underflow. */
rap_scalars rap_dot_each(rap_context *ctx, rap_vec x, rap_vec y);
rap_scalars rap_norm_each(rap_context *ctx, rap_vec x);

/* `count` columns of a dense matrix, from `first` on. */
rap_member_vectors rap_columns_of(rap_strided dense, rap_value_type type, int64_t first,
                                  int64_t count, bool is_conjugated);

void rap_bundle_up(rap_context *ctx, rap_member_vectors from, rap_vec bundle);
void rap_unbundle(rap_context *ctx, rap_vec bundle, rap_member_vectors to);

#endif

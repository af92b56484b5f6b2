/* Work on rap_vec, the form in which the library's layers pass vectors to each other. */
#ifndef RAP_CORE_VEC_H
#define RAP_CORE_VEC_H

#include "core/base.h"
#include "core/local_csr.h"

#include <complex.h>

/* This rank's values, in the back end's memory. It owns nothing. Without `values` it stands for no
 * vector, or for a shape. */
typedef struct rap_vec {
    void *values;
    int64_t length;
    int64_t first;                   /* the global index of the first value */
    int64_t room_before, room_after; /* for ghosts, which are other ranks' values, on either side */
    rap_value_type type;
    int width; /* 0 unless it is a multivector, whose sizes above count rows */
} rap_vec;

static inline int rap_column_count(rap_vec x)
{
    return x.width ? x.width : 1;
}

static inline size_t rap_row_bytes(rap_vec x)
{
    return (size_t)rap_column_count(x) * rap_value_size(x.type);
}

/* Vector kernels use no indices, so the table of any index type in the build serves. */
const rap_core_value_kernels *rap_vec_kernels(const rap_context *ctx, rap_vec x);

/* A vector of this shape, not cleared. */
rap_vec rap_new_vec(rap_arena *arena, rap_vec shape);

/* `values`, which have no room beside them, as a vector of this length and type. */
static inline rap_vec rap_vec_at(rap_vec shape, void *values)
{
    return (rap_vec){.values = values,
                     .length = shape.length,
                     .type = shape.type,
                     .first = shape.first,
                     .width = shape.width};
}

static inline bool rap_has_room(rap_vec x, rap_vec shape)
{
    return x.room_before >= shape.room_before && x.room_after >= shape.room_after;
}

/* x's shape, with the larger of the two vectors' room for ghosts on each side. */
rap_vec rap_widened(rap_vec x, rap_vec other);

static inline size_t rap_vec_bytes(rap_vec x)
{
    return (size_t)x.length * rap_row_bytes(x);
}

void rap_zero(rap_context *ctx, rap_vec x);
void rap_assign(rap_context *ctx, rap_vec x, rap_vec to);

/* The rest is not for multivectors; see core/multivector.h. */

/* Hashed values in [-1, 1], which depend on the seed and the row alone. */
void rap_fill_noise(rap_context *ctx, uint64_t seed, rap_vec x);

/* to = alpha * x, and to = alpha * x + beta * y. `to` may be x or y. */
void rap_scale(rap_context *ctx, double complex alpha, rap_vec x, rap_vec to);
void rap_combine(rap_context *ctx, double complex alpha, rap_vec x, double complex beta, rap_vec y,
                 rap_vec to);

/* Collective: adds up the ranks' parts of a sum. */
double complex rap_scalar_of_ranks(rap_context *ctx, rap_scalar sum);

/* The sum of conj(x) * y. This and the norms are collective. */
double complex rap_dot(rap_context *ctx, rap_vec x, rap_vec y);

/* For a vector whose size is near 1. */
double rap_squared_norm(rap_context *ctx, rap_vec x);

/* The 2-norm of x, and of x times its rows' weights. They do not overflow or underflow on the way.
 */
double rap_norm(rap_context *ctx, rap_vec x);
double rap_weighted_norm(rap_context *ctx, rap_row_weights weights, rap_vec x);

typedef struct rap_weighted_vec {
    rap_vec x;
    rap_row_weights weights; /* zeros for none */
} rap_weighted_vec;

/* `count` such norms, summed over the ranks together. */
void rap_norms_together(rap_context *ctx, const rap_weighted_vec *vectors, size_t count,
                        double *norms);

/* Collective: the largest size that any rank's kernel has reported in the context's first cell, and
 * the largest in x. Both may be up to 7% too high. */
double rap_reported_size(rap_context *ctx);
double rap_largest_size(rap_context *ctx, rap_vec x);

/* The size that a cell holds. */
double rap_size_in_cell(uint64_t cell);

static inline rap_scalar rap_complex_scalar(double complex value)
{
    return (rap_scalar){.re = creal(value), .im = cimag(value)};
}

#endif

/* One level of the hierarchy, and what each method keeps in it. */
#ifndef RAP_AMG_LEVEL_H
#define RAP_AMG_LEVEL_H

#include "amg/kernels.h"
#include "core/matrix.h"
#include "spgemm/triple_product.h"

#include <rapamg/amg.h>

/* Rows by colour, for Gauss-Seidel. */
typedef struct rap_colouring {
    int64_t count;
    void *starts; /* host offsets into `rows` */
    void *rows;
} rap_colouring;

/* Smoothed aggregation's P = S * T. All but the values of S stay fixed in a `weights` update. */
typedef struct rap_smoothed_prolongator {
    rap_view s, t; /* without arrays if the level's P is not made this way */
    const void *mode;
    double damping;
    rap_product plan;
} rap_smoothed_prolongator;

typedef struct rap_level {
    rap_arena arena;
    rap_view a, p;
    rap_triple_product galerkin; /* makes the next level's A, and holds R */
    rap_smoothed_prolongator smoothed;
    int sweeps;
    void *diagonal_positions;
    void *weights; /* of the l1 diagonal; NULL for ones */
    void *inverse_diagonal;
    void *full_sizes; /* see rap_diagonal_job */
    rap_colouring colouring;
    void *b, *x, *spare;                  /* the finest level has only the last */
    rap_matrix shown_a, shown_p, shown_r; /* handles, made when the caller first asks for them */
} rap_level;

static inline rap_view rap_restriction(const rap_level *level)
{
    return level->galerkin.p_transposed.view;
}

static inline const rap_amg_pattern_kernels *rap_amg_pattern(const rap_context *ctx, rap_view a)
{
    return RAP_PATTERN_KERNELS(rap_amg_pattern_tables, ctx, a);
}

static inline const rap_amg_value_kernels *rap_amg_values(const rap_context *ctx, rap_view a)
{
    return RAP_VALUE_KERNELS(rap_amg_value_tables, ctx, a);
}

/* to = alpha * A * x + beta * y */
static inline void rap_multiply_add(rap_context *ctx, rap_view a, double alpha, const void *x,
                                    double beta, const void *y, void *to)
{
    rap_core_values(ctx, a)->spmv(&ctx->queue, a, rap_real_scalar(alpha), x, rap_real_scalar(beta),
                                  y, to);
}

/* Arrays in the types of a view. */
static inline void *rap_allocate_values(rap_arena *arena, rap_view like, int64_t count)
{
    return rap_allocate(arena, count, rap_value_size(like.value_type));
}

static inline void *rap_allocate_labels(rap_arena *arena, rap_view like, int64_t count)
{
    return rap_allocate(arena, count, rap_column_size(like.index_type));
}

static inline void *rap_allocate_counts(rap_arena *arena, rap_view like, int64_t count)
{
    return rap_allocate(arena, count + 1, rap_offset_size(like.index_type));
}

static inline size_t rap_vector_bytes(rap_view a)
{
    return (size_t)a.rows * rap_value_size(a.value_type);
}

#endif

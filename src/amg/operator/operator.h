/* A square matrix, together with what coarsening and smoothing read beside it. Each level's A is
 * one. Nothing in this folder knows of levels or methods. */
#ifndef RAP_AMG_OPERATOR_OPERATOR_H
#define RAP_AMG_OPERATOR_OPERATOR_H

#include "amg/operator/kernels.h"
#include "core/dense.h"
#include "core/scratch.h"
#include "parallel/fetch.h"

#include <inttypes.h>

/* A function that takes an operator and a rap_scratch may use so many vectors, each with room for
 * the operator's ghosts. */
enum { RAP_SCRATCH_VECTORS = 4 };

typedef struct rap_operator {
    rap_context *ctx;
    rap_arena arena; /* owns all below, but for arrays that the caller lends */
    /* Two forms of the matrix, which on one rank are the same. The first has the rank's own rows.
     * The second adds an empty row for each ghost, so that row i has its diagonal in column i;
     * setup kernels work on that. */
    rap_dist_matrix matrix;
    rap_local_csr square;
    rap_mirror mirror;
    int64_t nnz;           /* of all ranks */
    rap_diagonal diagonal; /* with an item for each row of `square` */
    bool is_mixed;         /* cycles read the entries of its SELL copy rounded to 32 bits */
    /* If not NULL, they read short words instead, with these for the own rows; see rap_fused_spmv.
     */
    uint32_t *lumps;
} rap_operator;

static inline rap_operator rap_empty_operator(rap_context *ctx)
{
    return (rap_operator){.ctx = ctx, .arena = {.ctx = ctx}};
}

/* Collective: gives it a finalized matrix. */
rap_status rap_set_operator(rap_operator *op, const rap_dist_matrix *a);

/* The rank's own part of an array of values, or of the diagonal's positions, for the rows of
 * `square`. */
static inline rap_vec rap_own_values(const rap_operator *op, const void *values)
{
    const size_t size = rap_value_size(op->square.value_type);
    return rap_vec_at(rap_row_shape(&op->matrix),
                      values ? rap_own_items(&op->matrix.columns, size, values) : NULL);
}

static inline const void *rap_own_positions(const rap_operator *op)
{
    return rap_own_items(&op->matrix.columns, rap_offset_size(op->square.index_type),
                         op->diagonal.positions);
}

/* For the own rows. */
static inline const void *rap_l1_inverse(const rap_operator *op)
{
    return rap_own_values(op, op->diagonal.inverse).values;
}

/* Collective: fills the ghosts of such an array of values. */
static inline rap_status rap_exchange_values(const rap_operator *op, void *values)
{
    return rap_exchange_halo(op->ctx, &op->matrix.columns, rap_value_size(op->square.value_type),
                             values);
}

/* The rows for a statistic: all of a small operator, and of a large one the same on any ranks. */
rap_row_sample rap_sample_rows(const rap_operator *op);

/* Scratch vector `number`, as one that the operator can multiply. */
static inline rap_vec rap_work_vec(const rap_operator *op, rap_scratch scratch, int number)
{
    return rap_scratch_vec(scratch, number, rap_column_shape(&op->matrix));
}

/* Collective: to = A x, or to += A x, with the same bits at any rank count. */
void rap_multiply_in_order(rap_context *ctx, const rap_dist_matrix *a, rap_vec x, bool adds,
                           rap_vec to);

/* Collective: the largest entry of A x over its row's l1 diagonal, as a fraction of the largest in
 * x. Overwrites `image`. */
double rap_relative_image(const rap_operator *op, rap_vec x, rap_vec image);

static inline const rap_operator_pattern_kernels *rap_operator_pattern(const rap_context *ctx,
                                                                       rap_local_csr a)
{
    return RAP_PATTERN_KERNELS(rap_operator_pattern_tables, ctx, a);
}

static inline const rap_operator_value_kernels *rap_operator_values(const rap_context *ctx,
                                                                    rap_local_csr a)
{
    return RAP_VALUE_KERNELS(rap_operator_value_tables, ctx, a);
}

/* Copies a caller's near-nullspace, whose values have the type of `like`. */
rap_status rap_copy_modes(rap_arena *arena, rap_local_csr like, const rap_dense *given,
                          rap_modes *modes);

/* Modes for the rows of `like`, as a handle that owns nothing. */
rap_dense rap_dense_of_modes(rap_context *ctx, rap_local_csr like, rap_modes modes);

/* Arrays in the types of a matrix. */
static inline void *rap_allocate_values(rap_arena *arena, rap_local_csr like, int64_t count)
{
    return rap_allocate(arena, count, rap_value_size(like.value_type));
}

static inline void *rap_allocate_labels(rap_arena *arena, rap_local_csr like, int64_t count)
{
    return rap_allocate(arena, count, rap_column_size(like.index_type));
}

static inline void *rap_allocate_counts(rap_arena *arena, rap_local_csr like, int64_t count)
{
    return rap_allocate(arena, count + 1, rap_offset_size(like.index_type));
}

#endif

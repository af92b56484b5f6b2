/* A matrix whose rows are distributed over the ranks. Each rank holds its own rows as one CSR. Its
 * column indices are local: an index map (index_map.h) turns them into global ones, and says which
 * are ghosts, that is, owned by other ranks. On one rank the CSR is the whole matrix.
 *
 * A matrix is finalized once that map has a halo plan, so that it can be multiplied with a vector.
 * The functions for that product are in spmv.c. */
#ifndef RAP_PARALLEL_DIST_MATRIX_H
#define RAP_PARALLEL_DIST_MATRIX_H

#include "core/matrix.h"
#include "core/multivector.h"
#include "parallel/index_map.h"
#include "sell/sell.h"

typedef struct rap_dist_matrix {
    rap_local_csr csr;
    rap_partition rows;
    rap_index_map columns;
    /* A run of rows without ghosts in them, which need not wait for the halo. It may be empty. */
    int64_t inner_begin, inner_end;
    rap_sell sell;  /* its owner keeps it current */
    int most_width; /* of the multivectors that its buffers have room for */
} rap_dist_matrix;

static inline rap_dist_matrix rap_dist_on_one_rank(rap_local_csr a)
{
    return (rap_dist_matrix){
        .csr = a, .rows = rap_all_here(a.rows), .columns = {.own = rap_all_here(a.cols)}};
}

/* A handle's distributed matrix. Only the second is sure to have the caller's current values. */
rap_dist_matrix rap_dist_of(const rap_matrix *matrix);
rap_dist_matrix rap_fetch_dist(const rap_matrix *matrix);

/* RAP_ERROR_SHAPE_MISMATCH unless this rank has the same range in both partitions. A name is like
 * "rows of A". */
rap_status rap_check_conform(rap_context *ctx, const char *left_name, rap_partition left,
                             const char *right_name, rap_partition right);

/* Collective: `a` with the order flags that hold for all ranks' rows. */
rap_local_csr rap_with_common_order(rap_context *ctx, rap_local_csr a);

/* Collective: whether any rank has a row of more than `limit` entries. */
bool rap_has_longer_rows(rap_context *ctx, rap_local_csr a, int64_t limit);

rap_status rap_find_inner_rows(rap_arena *scratch, rap_dist_matrix *a);

/* Checks a handle for a collective call: it must be distributed, unless there is only one rank. */
rap_status rap_check_distributed(rap_context *ctx, const char *name, const rap_matrix *matrix);

/* Collective: makes `a` ready to be applied. The columns get the partition `owners`, unused ghosts
 * are dropped, and the halo is planned. The result shares a's offsets and values. Its partitions
 * and index map are in `arena`, and so are its column indices if they had to change. */
rap_status rap_finalize(rap_arena *arena, const rap_dist_matrix *a, rap_partition owners,
                        rap_dist_matrix *finalized);

/* The same, for a matrix whose arrays are in `arena` and serve nothing else. */
rap_status rap_finalize_in_place(rap_arena *arena, rap_partition owners, rap_dist_matrix *a);

/* The same, with all arrays copied. */
rap_status rap_copy_dist(rap_arena *arena, const rap_dist_matrix *a, rap_dist_matrix *copy);

/* Makes a handle for a finalized matrix, and moves all of the arena's buffers into it. */
rap_status rap_adopt_dist(rap_arena *arena, const rap_dist_matrix *a, rap_matrix **matrix);

/* Makes `matrix` a handle of `a`, which stays where it is. Its pattern's hash covers the ghosts. */
void rap_mark_distributed(const rap_dist_matrix *a, rap_matrix *matrix);

/* For a matrix whose rows and columns are owned alike: its local CSR with an empty row for each
 * ghost, so that it is square and row i has its diagonal in column i. Only the offsets are new. */
rap_status rap_square_csr(rap_arena *arena, const rap_dist_matrix *a, rap_local_csr *square);

/* The reverse, for any local CSR of that form, such as the strong entries of one. */
rap_dist_matrix rap_own_rows(rap_local_csr square, rap_partition rows,
                             const rap_index_map *columns);

/* A vector without values that has the matrix's rows, and one that it can multiply. */
rap_vec rap_row_shape(const rap_dist_matrix *a);
rap_vec rap_column_shape(const rap_dist_matrix *a);

/* The address of local index 0 of an index map, in a vector that has room for its ghosts. */
static inline void *rap_with_ghosts(const rap_index_map *map, rap_vec x)
{
    return map->lower ? (char *)x.values - (size_t)map->lower * rap_row_bytes(x) : x.values;
}

/* x if it has the room that `spare` has, and otherwise its copy there. */
rap_vec rap_with_room(rap_context *ctx, rap_vec x, rap_vec spare);

/* Collective: fills those ghosts, and returns that address. */
void *rap_fill_ghosts(rap_context *ctx, const rap_index_map *map, rap_vec x);

/* Gives a finalized matrix a SELL copy, without values. The request's columns are set here. */
rap_status rap_add_sell(rap_arena *arena, rap_sell_request request, rap_dist_matrix *a);

/* Gives it larger buffers in `arena`, unless it can multiply multivectors of this width already. */
rap_status rap_fit_to_multivectors(rap_arena *arena, int width, rap_dist_matrix *a);

/* Collective: a fused SpMV with all of a's rows and with x. The ghosts of x are exchanged while the
 * inner rows are multiplied. */
void rap_run_spmv(rap_context *ctx, const rap_dist_matrix *a, rap_vec x, rap_fused_spmv spmv);

/* Collective: the sum of conj(partner) * result, for the SpMV that has just run with it. */
rap_scalars rap_dot_after_spmv(rap_context *ctx, const rap_dist_matrix *a, rap_fused_spmv spmv,
                               rap_vec partner);

/* Collective: both. */
rap_scalars rap_run_spmv_with_dot(rap_context *ctx, const rap_dist_matrix *a, rap_vec x,
                                  rap_fused_spmv spmv, rap_vec partner);

/* The fused SpMVs for: to = A x;  y += A x;  r = b - A x, where r may be b. */
static inline rap_fused_spmv rap_product_spmv(rap_vec to, bool is_rounded)
{
    return (rap_fused_spmv){.result = to.values, .alpha = -1, .is_rounded = is_rounded};
}

static inline rap_fused_spmv rap_adding_spmv(rap_vec y, bool is_rounded)
{
    return (rap_fused_spmv){.result = y.values, .alpha = -1, .gamma = 1, .is_rounded = is_rounded};
}

static inline rap_fused_spmv rap_residual_spmv(rap_vec b, rap_vec r, bool is_rounded)
{
    return (rap_fused_spmv){
        .b = b.values, .result = r.values, .alpha = 1, .is_rounded = is_rounded};
}

/* Collective: two of those, not rounded. */
void rap_apply_matrix(rap_context *ctx, const rap_dist_matrix *a, rap_vec x, rap_vec to);
void rap_residual(rap_context *ctx, const rap_dist_matrix *a, rap_vec x, rap_vec b, rap_vec r);

#endif

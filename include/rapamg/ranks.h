/* Matrices whose rows are distributed over ranks. Make the context with <rapamg/mpi.h>. Any other
 * context is one rank, and takes the same calls.
 *
 * Each rank owns consecutive rows, possibly none, and rank r + 1's follow rank r's. A vector, a
 * near-nullspace or a null space is an ordinary one with the rank's rows.
 *
 * These calls are collective, so every rank makes them, in the same order and with the same
 * options: the first two below; rap_matrix_wrap_bsr_rows; rap_assembly_create and _compute;
 * rap_spmv, rap_galerkin_setup and _numeric; rap_amg_setup, _update, _apply, _apply_many, _solve,
 * _solve_many, _find_blind_spot, _record_reduction, _record_solve and _record_failure;
 * rap_classical_prolongator, rap_rigid_body_modes and _with_rotations; the _rows calls of
 * <rapamg/problems.h>. They take only distributed matrices. If one fails on any rank, it returns
 * the same status and message on all. The exception is a first argument that is NULL, which cannot
 * reach the other ranks.
 *
 * RAP_ERROR_TRANSPORT is permanent: the context's collective calls all return it from then on. The
 * other ranks are told if that is still possible. If not, the message says so, and they may be
 * waiting for this one until the program ends them, as with MPI_Abort.
 *
 * All other calls are local. Of a distributed matrix they can describe, set values and destroy; the
 * rest need a whole matrix on one rank, as rap_matrix_wrap makes. Counts of bytes are the rank's
 * own. */
#ifndef RAPAMG_RANKS_H
#define RAPAMG_RANKS_H

#include <rapamg/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Describes one rank's rows, as CSR with global column indices. */
typedef struct rap_rows {
    size_t struct_size;
    int64_t rows;
    /* The rank's part of the columns, which is its length of a vector that the matrix multiplies.
     * Default: `rows`. RAP_NONE: 0. */
    int64_t cols;
    int64_t nnz;
    void *row_offsets; /* rows + 1 of them, from base to nnz + base */
    void *columns;     /* nnz of them, from base to the columns of all ranks + base - 1 */
    void *values;
    rap_value_type value_type;
    rap_index_type index_type; /* of the offsets, and of the indices within the rank */
    rap_memory memory;
    int32_t base;
    /* Nonzero: `columns` are int64_t whatever the index type, so that the global size may pass 2^31
     * while each rank works with 32 bits. */
    int32_t wide_columns;
    int32_t reserved; /* zero */
} rap_rows;

/* As rap_matrix_wrap and rap_matrix_copy. The columns are always copied, in a numbering of the
 * rank's own, which is what rap_matrix_get_csr then shows. */
RAP_API rap_status rap_matrix_wrap_rows(rap_context *ctx, const rap_rows *rows,
                                        rap_matrix **matrix);
RAP_API rap_status rap_matrix_copy_rows(rap_context *ctx, const rap_rows *rows,
                                        rap_matrix **matrix);

typedef struct rap_rows_report {
    size_t struct_size;
    int64_t rows, cols, nnz;          /* this rank's */
    int64_t first_row, first_col;     /* counting from 0 */
    int64_t global_rows, global_cols; /* of all ranks */
} rap_rows_report;

/* These two take any matrix: one that is not distributed is all on this rank. */
RAP_API rap_status rap_matrix_get_rows_report(const rap_matrix *matrix, rap_rows_report *report);

/* Copies the rank's rows into the arrays of `rows`, with global columns; an array that is NULL is
 * skipped. Its rows, nnz and types must be the matrix's, and its cols are not read. */
RAP_API rap_status rap_matrix_export_rows(const rap_matrix *matrix, const rap_rows *rows);

#ifdef __cplusplus
}
#endif
#endif

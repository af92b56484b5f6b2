/* Sparse matrices in compressed sparse row (CSR) form. */
#ifndef RAPAMG_MATRIX_H
#define RAPAMG_MATRIX_H

#include <rapamg/context.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rap_matrix rap_matrix;

/* Describes CSR arrays. Rows may be empty or unsorted, and may hold explicit zeros and duplicates,
 * which add up. Matrices that the library computes have sorted rows. */
typedef struct rap_csr {
    size_t struct_size;
    int64_t rows;
    int64_t cols;
    int64_t nnz;
    void *row_offsets; /* rows + 1 of them, from base to nnz + base */
    void *columns;     /* nnz of them, from base to cols + base - 1 */
    void *values;      /* nnz of them */
    rap_value_type value_type;
    rap_index_type index_type;
    rap_memory memory; /* of all three arrays */
    int32_t base;      /* 0 or 1 */
} rap_csr;

/* Borrows the arrays, which must outlive the matrix. Write new values into them between calls;
 * never change the offsets or columns, which are validated here, once. With base 1 the matrix keeps
 * a zero-based copy of those two.
 *
 * A GPU context may borrow host arrays: it keeps a device copy, uploads the values in each call
 * that reads them and downloads them in each that writes them. Device arrays avoid those copies and
 * the waiting that goes with them. A CPU context refuses device arrays. */
RAP_API rap_status rap_matrix_wrap(rap_context *ctx, const rap_csr *csr, rap_matrix **matrix);

/* Copies the arrays into the back end's memory, with base 0. */
RAP_API rap_status rap_matrix_copy(rap_context *ctx, const rap_csr *csr, rap_matrix **matrix);

RAP_API void rap_matrix_destroy(rap_matrix *matrix);

/* Describes the matrix's arrays: the caller's if it borrows them, else its own, which live as long
 * as it does. The values of a matrix that the caller will destroy may be written through this. */
RAP_API rap_status rap_matrix_get_csr(const rap_matrix *matrix, rap_csr *csr);

/* Copies the matrix into the arrays of `csr`, with that base and in that memory; an array that is
 * NULL is skipped. Shape, nnz and types must be the matrix's. The arrays may be the matrix's own
 * only where that changes nothing. */
RAP_API rap_status rap_matrix_export(const rap_matrix *matrix, const rap_csr *csr);

/* Overwrites all nnz values, in the order of the columns. */
RAP_API rap_status rap_matrix_set_values(rap_matrix *matrix, const void *values, rap_memory memory);

/* Makes the transpose or conjugate transpose, with sorted rows. Duplicates stay apart. */
RAP_API rap_status rap_matrix_transpose(const rap_matrix *matrix, rap_op op, rap_matrix **result);

#ifdef __cplusplus
}
#endif
#endif

/* Sparse matrices in block CSR (BSR) form, whose entries are dense blocks of one shape.
 *
 * Such a matrix is an ordinary rap_matrix to every other call, with sizes in rows and entries. A
 * sparse or Galerkin product of such matrices is planned and computed block by block if their
 * shapes fit each other, and its result has blocks too. rap_amg_setup takes the height of square
 * blocks as the default block size. */
#ifndef RAPAMG_BSR_H
#define RAPAMG_BSR_H

#include <rapamg/dense.h>
#include <rapamg/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

/* As rap_csr, with sizes and indices that count blocks. So do the rows in error messages. */
typedef struct rap_bsr {
    size_t struct_size;
    int64_t rows;
    int64_t cols; /* for rap_matrix_wrap_bsr_rows, as in rap_rows */
    int64_t nnz;
    void *row_offsets;
    void *columns;
    void *values; /* nnz blocks, one after another */
    rap_value_type value_type;
    rap_index_type index_type;
    rap_memory memory;
    int32_t base;
    int32_t block_height; /* from 1 to 1024 */
    int32_t block_width;  /* likewise; default: the height */
    /* Within a block. PETSc's BAIJ is column-major, and SciPy's bsr_array row-major. */
    rap_layout block_layout;
    int32_t wide_columns; /* as in rap_rows; only for rap_matrix_wrap_bsr_rows */
} rap_bsr;

/* Borrows the values, which must outlive the matrix: write new ones into them between calls. The
 * matrix also holds itself as CSR, which each call that reads it fills from them, and which
 * rap_matrix_get_csr shows. It refuses rap_matrix_set_values. */
RAP_API rap_status rap_matrix_wrap_bsr(rap_context *ctx, const rap_bsr *bsr, rap_matrix **matrix);

/* The collective form, for one rank's block rows with global block columns; see <rapamg/ranks.h>.
 */
RAP_API rap_status rap_matrix_wrap_bsr_rows(rap_context *ctx, const rap_bsr *bsr,
                                            rap_matrix **matrix);

/* As rap_matrix_export, for a matrix on one rank whose entries fill whole blocks of the
 * descriptor's shape. Its sizes are those of rap_matrix_get_csr, divided by the block's. */
RAP_API rap_status rap_matrix_export_bsr(const rap_matrix *matrix, const rap_bsr *bsr);

#ifdef __cplusplus
}
#endif
#endif

/* Work on rap_local_csr, the form in which the library's layers pass matrices to each other. */
#ifndef RAP_CORE_LOCAL_CSR_H
#define RAP_CORE_LOCAL_CSR_H

#include "core/kernels.h"
#include "core/memory.h"

/* The kernels of `tables` for the context's back end and a matrix's types. */
#define RAP_PATTERN_KERNELS(tables, ctx, csr) ((tables)[(ctx)->on_gpu][(csr).index_type])
#define RAP_VALUE_KERNELS(tables, ctx, csr)                                                        \
    ((tables)[(ctx)->on_gpu][(csr).value_type][(csr).index_type])

static inline const rap_core_pattern_kernels *rap_core_pattern(const rap_context *ctx,
                                                               rap_local_csr a)
{
    return RAP_PATTERN_KERNELS(rap_core_pattern_tables, ctx, a);
}

static inline const rap_core_value_kernels *rap_core_values(const rap_context *ctx, rap_local_csr a)
{
    return RAP_VALUE_KERNELS(rap_core_value_tables, ctx, a);
}

static inline size_t rap_offsets_bytes(rap_local_csr a)
{
    return (size_t)(a.rows + 1) * rap_offset_size(a.index_type);
}

static inline size_t rap_columns_bytes(rap_local_csr a)
{
    return (size_t)a.nnz * rap_column_size(a.index_type);
}

static inline size_t rap_values_bytes(rap_local_csr a)
{
    return (size_t)a.nnz * rap_value_size(a.value_type);
}

/* A matrix of this shape with the types of `like`, and no arrays yet. */
rap_local_csr rap_csr_like(rap_local_csr like, int64_t rows, int64_t cols);

/* The same with the rows of `like`, and their place among all ranks'. */
rap_local_csr rap_csr_with_rows_of(rap_local_csr like, int64_t cols);

/* The matrix with all rows but these skipped. */
static inline rap_local_csr rap_row_window(rap_local_csr a, int64_t begin, int64_t end)
{
    a.skipped_before = begin;
    a.skipped_after = a.rows - end;
    return a;
}

/* The sizes of op(A), without arrays. */
rap_local_csr rap_shape_after(rap_local_csr a, rap_op op);

/* RAP_ERROR_OVERFLOW, naming the type that is needed, if the sizes do not fit with this base. */
rap_status rap_check_fits(rap_context *ctx, const char *name, rap_local_csr a, int base);

/* To build a matrix, allocate the offsets, write each row's count into them, scan them (which sets
 * nnz), and allocate the entries. rap_complete_offsets does the last two. */
rap_status rap_allocate_offsets(rap_arena *arena, rap_local_csr *a);
rap_status rap_scan_offsets(rap_context *ctx, const char *name, rap_local_csr *a,
                            int64_t *longest_row);
rap_status rap_allocate_entries(rap_arena *arena, rap_local_csr *a);
rap_status rap_complete_offsets(rap_arena *arena, const char *name, rap_local_csr *a);

/* Releases those of a's arrays that the arena owns. */
void rap_release_csr(rap_arena *arena, rap_local_csr *a);
void rap_release_columns(rap_arena *arena, rap_local_csr *a);

rap_status rap_copy_csr(rap_arena *arena, rap_local_csr a, rap_local_csr *copy);

/* A transpose whose values can be renewed without touching the pattern. */
typedef struct rap_transpose {
    rap_local_csr csr;
    void *sources; /* for each entry, its offset in the original */
} rap_transpose;

/* Allocates the transpose and fills all but its values. */
rap_status rap_transpose_pattern(rap_arena *arena, rap_local_csr a, rap_transpose *t);

/* The same, into arrays that are already set in t->csr and t->sources. */
rap_status rap_transpose_into(rap_context *ctx, rap_local_csr a, rap_transpose *t);

void rap_transpose_values(rap_context *ctx, const rap_transpose *t, const void *values,
                          bool conjugated);

#endif

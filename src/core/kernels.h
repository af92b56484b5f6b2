/* The core's kernels. Arrays are in the back end's memory, with the types of the table. */
#ifndef RAP_CORE_KERNELS_H
#define RAP_CORE_KERNELS_H

#include "backend/backend.h"

/* The cells of inspect_rows. A row is reported as rows - row, so that the greatest is the first and
 * 0 is none. */
enum { RAP_CELL_BAD_ROW, RAP_CELL_UNSORTED, RAP_CELL_MAY_REPEAT, RAP_INSPECTION_CELLS };

/* See pattern_record.h. */
typedef struct rap_pattern_record {
    rap_local_csr templates; /* the first row of each run, without values */
    void *first_rows;        /* which rows those are, in the column type */
    int stride;
} rap_pattern_record;

typedef struct rap_core_pattern_kernels {
    /* Reports the first row that does not lie in order within [base, nnz + base]. */
    void (*check_offsets)(rap_queue *queue, rap_local_csr a, int base, uint64_t *cells);
    /* Reports the first row with a column out of range, and the rows' order. Returns a hash of the
     * pattern that does not depend on the base. */
    uint64_t (*inspect_rows)(rap_queue *queue, rap_local_csr a, int base, uint64_t *cells);
    /* Adds `shift` to n row offsets, or column indices. */
    void (*shift_offsets)(rap_queue *queue, void *offsets, int64_t n, int64_t shift);
    void (*shift_columns)(rap_queue *queue, void *columns, int64_t n, int64_t shift);
    /* The rows with more than `limit` entries. */
    int64_t (*count_long_rows)(rap_queue *queue, rap_local_csr a, int64_t limit);
    /* Writes t's pattern, and for each of its entries the offset of the same entry in a. */
    void (*transpose)(rap_queue *queue, rap_local_csr a, rap_local_csr t, void *sources,
                      void *scratch);
    size_t (*transpose_bytes)(rap_queue *queue, rap_local_csr a);

    /* See nodes.h. `a` has no duplicates for the first, and has nodes for the second. */
    bool (*has_whole_blocks)(rap_queue *queue, rap_local_csr a, rap_node_shape shape);
    void (*contract_nodes)(rap_queue *queue, rap_local_csr a, rap_local_csr pattern);
    void (*expand_offsets)(rap_queue *queue, rap_local_csr pattern, rap_node_shape shape,
                           rap_local_csr a);
    void (*expand_columns)(rap_queue *queue, rap_local_csr pattern, rap_node_shape shape,
                           rap_local_csr a);
    /* With column j of `a` renumbered to new_columns[j]: for each node of `size` rows, the node of
     * each of its entries; and each entry's offset in another pattern, or -1. The second
     * returns how many are missing there, and takes NULL for the same numbers. */
    void (*list_nodes)(rap_queue *queue, rap_local_csr a, int32_t size, const void *new_columns,
                       rap_local_csr list);
    int64_t (*find_places)(rap_queue *queue, rap_local_csr a, const void *new_columns,
                           rap_local_csr full, void *places);

    /* Recording marks each row that starts a run, and takes the prefix sums of those marks. */
    void (*mark_runs)(rap_queue *queue, rap_local_csr a, int stride, void *marks);
    void (*count_templates)(rap_queue *queue, rap_local_csr a, const void *runs_before,
                            rap_pattern_record record);
    void (*fill_templates)(rap_queue *queue, rap_local_csr a, rap_pattern_record record);
    void (*count_restored)(rap_queue *queue, rap_pattern_record record, rap_local_csr a);
    void (*fill_restored)(rap_queue *queue, rap_pattern_record record, rap_local_csr a);
} rap_core_pattern_kernels;

/* Values that lie block by block, as block CSR has them. */
typedef struct rap_packed_blocks {
    rap_node_shape shape;
    bool is_row_major; /* within a block */
    void *values;
} rap_packed_blocks;

/* Element (i, j) of a dense matrix is values[i * row_stride + j * col_stride]. */
typedef struct rap_strided {
    int64_t rows, cols, row_stride, col_stride;
    void *values;
} rap_strided;

/* For each column of a multivector, a vector with `stride` from one row to the next, or NULL. */
typedef struct rap_column_arrays {
    void *values[RAP_WIDE_MULTIVECTOR];
    int64_t stride;
    bool is_conjugated; /* on the way in or out */
} rap_column_arrays;

/* Entry e of an assembly is the sum of the values that `sources` lists from starts[e] to
 * starts[e + 1]. Values are numbered as they come from lower ranks, this one and higher ranks. */
typedef struct rap_summation {
    int64_t entries;
    const void *starts, *sources;
    bool is_wide; /* those two are int64_t, and not int32_t */
    int64_t own_begin, own_end;
    const void *own, *received;
} rap_summation;

typedef struct rap_core_value_kernels {
    /* See kernels/transpose_blocks.h. `pattern` and `blocks` are the transpose of a's node pattern
     * and its sources. */
    void (*locate_blocks)(rap_queue *queue, rap_local_csr a, rap_local_csr pattern,
                          const void *blocks, void *sources);
    void (*gather_blocks)(rap_queue *queue, const void *from, const void *sources, bool conjugated,
                          rap_local_csr t);
    /* to[k] = from[sources[k]], conjugated if asked. */
    void (*gather)(rap_queue *queue, int64_t n, const void *from, const void *sources,
                   bool conjugated, void *to);
    /* to[places[k]] += a.values[k], in order. */
    void (*scatter)(rap_queue *queue, rap_local_csr a, const void *places, void *to);
    /* Copies the blocks into a's values, or a's values into the blocks. */
    void (*exchange_blocks)(rap_queue *queue, rap_packed_blocks blocks, bool to_blocks,
                            rap_local_csr a);
    /* to = alpha * x + beta * y. `to` may be x or y; with y NULL that term is absent. */
    void (*combine)(rap_queue *queue, int64_t n, rap_scalar alpha, const void *x, rap_scalar beta,
                    const void *y, void *to);
    /* The sum of conj(x) * y, and of |scale * weight * x|^2, both in double precision. */
    rap_scalar (*dot)(rap_queue *queue, int64_t n, const void *x, const void *y);
    double (*sum_of_squares)(rap_queue *queue, int64_t n, const void *x, rap_row_weights weights,
                             double scale);
    /* Raises `cell` to the largest size in x. NaN counts as infinite. */
    void (*find_largest)(rap_queue *queue, int64_t n, const void *x, uint64_t *cell);
    /* The combination and the dot product of the n values of multivectors. The first takes the
     * places whose bits are set. */
    void (*combine_by_place)(rap_queue *queue, int64_t n, unsigned places, const void *x,
                             rap_by_place beta, const void *y, void *to);
    rap_by_place (*dot_by_place)(rap_queue *queue, int64_t n, const void *x, const void *y);
    /* A column without a vector is filled with zeros, and is not copied out. `width` may be 1. */
    void (*interleave)(rap_queue *queue, int64_t rows, int width, rap_column_arrays from,
                       void *multivector);
    void (*deinterleave)(rap_queue *queue, int64_t rows, int width, const void *multivector,
                         rap_column_arrays to);
    /* x[k] *= alpha at its place. */
    void (*scale_by_place)(rap_queue *queue, int64_t n, rap_by_place alpha, void *x);
    void (*sum_triplets)(rap_queue *queue, rap_summation job, void *to);
    /* Hashed values in [-1, 1], times sqrt(|scales|), and 0 where `mask` is. Both may be NULL.
     * `first` is the global index of x[0]. */
    void (*fill_noise)(rap_queue *queue, int64_t n, int64_t first, uint64_t seed,
                       const void *scales, const void *mask, void *x);
    /* Changes when any of the values does, but for a chance of about 2^-64. */
    uint64_t (*hash_values)(rap_queue *queue, int64_t n, const void *x);
    /* to = alpha * A * x + beta * y. `to` may be y; with beta = 0, y is not read. */
    void (*spmv)(rap_queue *queue, rap_local_csr a, rap_scalar alpha, const void *x,
                 rap_scalar beta, const void *y, void *to);
    void (*spmm)(rap_queue *queue, rap_local_csr a, rap_scalar alpha, rap_strided b,
                 bool conjugate_b, rap_scalar beta, rap_strided c);
    /* c's values = those entries of u * conjugate transpose(v). */
    void (*sddmm)(rap_queue *queue, rap_strided u, rap_strided v, rap_local_csr c);
} rap_core_value_kernels;

/* By back end (CPU, GPU), value type and index type; NULL for what the build leaves out. */
extern const rap_core_pattern_kernels *const rap_core_pattern_tables[2][RAP_INDEX_TYPES];
extern const rap_core_value_kernels
    *const rap_core_value_tables[2][RAP_VALUE_TYPES][RAP_INDEX_TYPES];

#endif

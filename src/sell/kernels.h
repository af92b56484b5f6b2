/* The layout of a SELL (sliced ELLPACK) copy, and the kernels of the fused SpMV.
 *
 * A solve is bound by memory traffic. So a large matrix keeps, beside its CSR, a copy that takes
 * fewer bytes to read and serves only products with vectors. New values refill it in place.
 *
 *   panel   256 consecutive rows, which choose together how their columns are stored
 *   slice   the rows of a panel that go through the lanes of a vector unit or a GPU together. It
 *           stores the first entry of each row side by side, then the second, and so on
 *   slot    the storage of one entry. Short rows are padded with zeros
 *   place   a row's position in its panel, after the rows have been sorted by length
 *
 * A double is stored as two 32-bit words. The *high word* is the number rounded to 32 bits; it
 * keeps the whole exponent, so it needs no scaling. The *low word* restores the number exactly. A
 * float has only a high word. A real double's high word is cut in two again: the *short word* is
 * the number rounded to 16 bits, and the *middle word* is the rest. Each kind of word has its own
 * run of memory, so that an SpMV reads only those that it needs.
 *
 * Every row is summed from its first entry to its last, whatever the kind of its panel. A matrix
 * with nodes has no panels, but a rap_node_copy.
 *
 * In kernels/, pattern.h plans a copy, fill.h gives it values, and values.h gathers the SpMVs of
 * the cpu_ and gpu_ files. */
#ifndef RAP_SELL_KERNELS_H
#define RAP_SELL_KERNELS_H

#include "backend/backend.h"

#include <stdalign.h>

enum { RAP_PANEL_ROWS = 256, RAP_LONGEST_SELL_ROW = 1024 };

/* How a panel holds its columns. */
typedef enum rap_panel_kind {
    /* Its entries lie on a few diagonals, as on a structured grid, and it lists only those. Where a
       row lacks one, the slot has a minus zero, which no entry has. */
    RAP_PANEL_DIAGONALS,
    /* Its rows are sorted by length, and each slot has the stride from the column before: in 16
     * bits, or else in 32. A 16-bit stride and its slot's short word are packed for one load. */
    RAP_PANEL_NARROW,
    RAP_PANEL_WIDE
} rap_panel_kind;

typedef struct rap_panel {
    int64_t first_slot;
    int64_t first_column_word; /* of its diagonals or strides, in units of 16 bits */
    int32_t first_short_word;  /* from there on; short words follow diagonals and wide strides */
    int32_t slots;
    int32_t base; /* the column from which each row's first stride leads */
    uint16_t diagonals;
    uint8_t kind;
    uint8_t has_low_words; /* some are not zero */
} rap_panel;

typedef struct rap_placed_row {
    alignas(2) uint8_t row; /* within its panel */
    uint8_t length;         /* up to UINT8_MAX; lets a GPU thread skip its padding */
} rap_placed_row;

typedef struct rap_sell_arrays {
    rap_panel *panels;     /* NULL without a copy; SpMVs then sum the CSR in the same order */
    uint16_t *ends;        /* where each slice ends, in slots of one row from its panel's start */
    rap_placed_row *order; /* for each place in a panel, the row that has it */
    uint16_t *column_words;
    uint32_t *high_words;   /* NULL with short words */
    uint16_t *middle_words; /* these two may be NULL */
    uint32_t *low_words;
    /* If not NULL, the copy's row i has the values of this row of the matrix; in the column type.
     */
    const void *source_rows;
    bool has_short_words, is_complex, is_mostly_diagonals;
} rap_sell_arrays;

/* What is known of a panel while it is planned. */
typedef struct rap_panel_survey {
    uint32_t is_off_diagonals;
    uint8_t longest_row, is_wide;
} rap_panel_survey;

typedef struct rap_sell_plan {
    rap_local_csr a;
    /* Padding may read x only in these columns, which exclude those of a halo that is in flight. */
    int64_t safe_begin, safe_end;
    rap_sell_arrays arrays;
    rap_panel_survey *surveys;
    /* Raised to the greatest distance of an entry from the diagonal; may be NULL. */
    uint64_t *reach;
    int64_t *slots, *column_words; /* each panel's counts, and then their prefix sums */
} rap_sell_plan;

typedef struct rap_sell_pattern_kernels {
    int slices_in_panel;
    void (*shape_panels)(rap_queue *queue, rap_sell_plan plan);
    void (*fill_columns)(rap_queue *queue, rap_sell_plan plan);
    /* See rap_restore_from_sell. It counts while `a` has no columns, and then fills them. */
    void (*restore_rows)(rap_queue *queue, rap_sell_arrays arrays, int64_t first_own,
                         rap_local_csr a);
} rap_sell_pattern_kernels;

/* An SpMV, fused with the vector operations around it:
 *
 *   result = alpha * scales * (b - A x) + beta * y + gamma * result
 *
 * That covers a smoother's sweep, a residual, a restriction and a prolongation. A NULL `b` or `y`
 * stands for zeros, and NULL `scales` for ones. If gamma is 0, the old result is not read.
 *
 * With `lumps`, a rounded SpMV reads only the short words of a square A, and adds to each row's
 * diagonal what that takes from the row's sum. An entry then errs by 3%, but the error multiplies
 * only the difference x_j - x_i, which is small where x is smooth. */
typedef struct rap_fused_spmv {
    const void *x; /* from column 0 on */
    const void *b, *scales, *y;
    void *result;
    double alpha, beta, gamma;
    int32_t
        scale_block_size; /* if not 0, `scales` has a row-major matrix for each node of this size */
    int32_t width;        /* of the multivectors, or 0; `scales` is always a plain vector */
    bool is_rounded;      /* a copy of A is read without its low words */
    bool is_scratch;      /* only the next stage reads the result, so it need not be stored */
    const uint32_t *lumps; /* as in rap_row_totals; may be NULL */
    const void *own_x;     /* x from the column of row 0's diagonal on */
    const void *partner;   /* if not NULL, a SELL kernel also sums conj(partner) * result */
} rap_fused_spmv;

/* The copy of a matrix with nodes: its node pattern, and the high words of its values, in the order
 * of the CSR. If `high_words` is NULL, a rounded SpMV rounds the values as it reads them. An exact
 * SpMV always reads the matrix's own values. */
typedef struct rap_node_copy {
    rap_local_csr pattern;
    uint32_t *high_words;
} rap_node_copy;

/* A fused SpMV with its matrix. If `a` has no offsets, A is zero. With a partner, `panel_sums` gets
 * each panel's part of the dot product. */
typedef struct rap_spmv_stage {
    rap_local_csr a;
    rap_sell_arrays arrays;
    rap_fused_spmv spmv;
    void *panel_sums;
} rap_spmv_stage;

/* For an SpMV on multivectors a GPU cuts a panel into parts, since it gives a row to several
 * threads. */
enum { RAP_MULTIVECTOR_PARTS = 4 };

enum { RAP_MOST_STAGES = 6 };

/* A pipeline: fused SpMVs over the same rows, to be run in order. If a stage's x is an earlier
 * stage's result, then row i reads it only within `reach` of i. */
typedef struct rap_spmv_stages {
    rap_spmv_stage items[RAP_MOST_STAGES];
    int count;
    int64_t reach;
} rap_spmv_stages;

/* What is computed along with filling a copy. Any may be NULL. */
typedef struct rap_row_totals {
    void *sums, *sizes; /* vectors: each row's sum of entries, and of their sizes */
    uint32_t *lumps;    /* the high word of each row's sum, less that of its short words */
    uint64_t *hash;     /* a cell, to which fill_values alone adds the hash of the values */
} rap_row_totals;

/* An SpMV takes the rows that `a` does not skip. With a copy, they must be whole panels or nodes.
 * Only node_spmv, multivector_spmv and zero_spmv accept `scale_block_size`. */
typedef struct rap_sell_value_kernels {
    void (*fill_values)(rap_queue *queue, rap_local_csr a, rap_sell_arrays arrays,
                        rap_row_totals totals);
    void (*total_rows)(rap_queue *queue, rap_local_csr a, rap_row_totals totals);
    void (*csr_spmv)(rap_queue *queue, rap_local_csr a, rap_fused_spmv spmv);
    void (*zero_spmv)(rap_queue *queue, int64_t rows, rap_fused_spmv spmv);
    void (*sell_spmv)(rap_queue *queue, const rap_spmv_stage *stage);
    /* Gives the same bits as the stages one by one, with less memory traffic. No row is skipped. */
    void (*run_stages)(rap_queue *queue, const rap_spmv_stages *stages);
    rap_scalar (*add_panel_sums)(rap_queue *queue, int64_t panels, const void *panel_sums);
    void (*fill_high_words)(rap_queue *queue, rap_local_csr a, uint32_t *high_words,
                            rap_row_totals totals);
    void (*node_spmv)(rap_queue *queue, rap_local_csr a, rap_node_copy copy, rap_fused_spmv spmv);

    /* Any SpMV on multivectors; run_stages takes those too. With a partner it takes whole panels,
     * and writes RAP_MULTIVECTOR_PARTS partial sums for each panel and column to `panel_sums`. */
    void (*multivector_spmv)(rap_queue *queue, const rap_spmv_stage *stage);
    rap_by_place (*add_multivector_sums)(rap_queue *queue, int64_t n, const void *panel_sums);
} rap_sell_value_kernels;

extern const rap_sell_pattern_kernels *const rap_sell_pattern_tables[2][RAP_INDEX_TYPES];
extern const rap_sell_value_kernels
    *const rap_sell_value_tables[2][RAP_VALUE_TYPES][RAP_INDEX_TYPES];

#endif

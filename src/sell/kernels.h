/* The kernels of a SELL copy: a matrix laid out for products with a vector alone.
 *
 * Rows form blocks, and a block's rows form slices. A slice stores the first entry of each of its
 * rows side by side, then the second, and so on, so that lanes of a vector unit or a GPU take a row
 * each. The place of one entry is a slot; short rows are padded with zeros. Every row is summed
 * from its first entry to its last, whatever the kind of its block. */
#ifndef RAP_SELL_KERNELS_H
#define RAP_SELL_KERNELS_H

#include "backend/backend.h"

#include <stdalign.h>

enum { RAP_PANEL_ROWS = 256, RAP_LONGEST_SELL_ROW = 1024 };

/* How a block holds its columns. */
typedef enum rap_panel_kind {
    /* Its entries lie on a few diagonals, as on a structured grid, and it lists only those. */
    RAP_PANEL_DIAGONALS,
    /* Its rows are sorted by length, and each slot has the stride from the column before: in 16
     * bits, or else in 32. */
    RAP_PANEL_NARROW,
    RAP_PANEL_WIDE
} rap_panel_kind;

typedef struct rap_panel {
    int64_t first_slot;
    int64_t first_column_word; /* of its diagonals or strides, in units of 16 bits */
    int32_t base;              /* the column from which each row's first stride leads */
    uint16_t diagonals;
    uint8_t kind;
    uint8_t has_low_words; /* some are not zero */
} rap_panel;

typedef struct rap_placed_row {
    alignas(2) uint8_t row; /* within its block */
    uint8_t length;         /* up to UINT8_MAX; lets a GPU thread pass over its padding */
} rap_placed_row;

/* A double is stored as two words: its head, which is the number rounded to 32 bits, and its tail,
 * which restores it exactly. The head keeps the whole exponent, so it needs no scaling. A float is
 * all head. */
typedef struct rap_sell_arrays {
    rap_panel *panels; /* NULL if there is no copy, and products read the CSR in the same order */
    uint16_t *ends;    /* of each slice, in slots for one row from its block's start */
    rap_placed_row *order; /* for each place in a block, the row that has it */
    uint16_t *column_words;
    uint32_t *high_words, *low_words; /* the second may be NULL */
    bool is_mostly_diagonals;
} rap_sell_arrays;

/* What is known of a block while it is planned. */
typedef struct rap_panel_survey {
    uint32_t is_off_diagonals;
    uint8_t longest_row, is_wide;
} rap_panel_survey;

typedef struct rap_sell_plan {
    rap_local_csr a;
    /* The columns that padding may read: those that are never on their way from another rank. */
    int64_t safe_begin, safe_end;
    rap_sell_arrays arrays;
    rap_panel_survey *surveys;
    /* Raised to the greatest distance of an entry from the diagonal; may be NULL. */
    uint64_t *reach;
    int64_t *slots, *column_words; /* each block's counts, and then their prefix sums */
} rap_sell_plan;

typedef struct rap_sell_pattern_kernels {
    int slices_in_block;
    void (*shape_blocks)(rap_queue *queue, rap_sell_plan plan);
    void (*fill_columns)(rap_queue *queue, rap_sell_plan plan);
} rap_sell_pattern_kernels;

/* One pass over a matrix A:
 *
 *   result = step * scales * (b - A x) + keep * y + recall * result
 *
 * A NULL `b` or `y` stands for zeros, and NULL `scales` for ones. With recall 0, the old result is
 * not read. */
typedef struct rap_fused_spmv {
    const void *x; /* from column 0 on */
    const void *b, *scales, *y;
    void *result;
    double alpha, beta, gamma;
    int32_t scaled_rows; /* if not 0, `scales` has a row-major matrix for each node of this size */
    int32_t width;       /* of its vectors, if they are multivectors; the scales never are */
    bool is_rounded;     /* a compact A is taken without its tails */
    bool is_scratch;     /* only the next pass reads the result, which so need not be stored */
    const void *partner; /* if not NULL, a compact pass also sums conj(partner) * result */
} rap_fused_spmv;

/* The copy of a matrix with nodes: its node pattern, and the heads of its values in their own
 * order. Without heads, a rounded pass makes them as it goes. An exact one reads the matrix's
 * values. */
typedef struct rap_node_copy {
    rap_local_csr pattern;
    uint32_t *high_words;
} rap_node_copy;

/* A pass with its matrix. Without entries in `a`, its A is zero. */
typedef struct rap_spmv_stage {
    rap_local_csr a;
    rap_sell_arrays arrays;
    rap_fused_spmv spmv;
    void *panel_sums;
} rap_spmv_stage;

/* A GPU cuts a block into parts for a pass on multivectors, since it gives a row to several
 * threads. */
enum { RAP_MULTIVECTOR_PARTS = 4 };

enum { RAP_MOST_STAGES = 6 };

/* Passes over the same rows, to be run in order. Where one reads as its x what another writes, it
 * does so within `reach` rows of its own. */
typedef struct rap_spmv_stages {
    rap_spmv_stage items[RAP_MOST_STAGES];
    int count;
    int64_t reach;
} rap_spmv_stages;

/* What filling finds on the way. Any may be NULL. */
typedef struct rap_row_totals {
    void *sums, *sizes; /* vectors: each row's sum of entries, and of their sizes */
    uint64_t *hash;     /* a cell, to which fill_values alone adds the hash of the values */
} rap_row_totals;

/* A pass takes the rows that `a` does not skip. In a compact one, they are whole blocks or
 * nodes. Only node_spmv, multivector_spmv and zero_spmv take scaled rows. */
typedef struct rap_sell_value_kernels {
    void (*fill_values)(rap_queue *queue, rap_local_csr a, rap_sell_arrays arrays,
                        rap_row_totals totals);
    void (*total_rows)(rap_queue *queue, rap_local_csr a, rap_row_totals totals);
    void (*csr_spmv)(rap_queue *queue, rap_local_csr a, rap_fused_spmv spmv);
    void (*zero_spmv)(rap_queue *queue, int64_t rows, rap_fused_spmv spmv);
    void (*sell_spmv)(rap_queue *queue, const rap_spmv_stage *stage);
    /* Gives the bits that the passes would one by one, with less traffic. No row is skipped. */
    void (*run_stages)(rap_queue *queue, const rap_spmv_stages *stages);
    rap_scalar (*add_panel_sums)(rap_queue *queue, int64_t blocks, const void *panel_sums);
    void (*fill_high_words)(rap_queue *queue, rap_local_csr a, uint32_t *high_words,
                            rap_row_totals totals);
    void (*node_spmv)(rap_queue *queue, rap_local_csr a, rap_node_copy copy, rap_fused_spmv spmv);

    /* Any pass on multivectors; run_stages takes those too. With a partner it takes whole blocks,
     * and leaves a multivector of RAP_MULTIVECTOR_PARTS rows in the block sums for each. */
    void (*multivector_spmv)(rap_queue *queue, const rap_spmv_stage *stage);
    rap_by_place (*add_multivector_sums)(rap_queue *queue, int64_t n, const void *panel_sums);
} rap_sell_value_kernels;

extern const rap_sell_pattern_kernels *const rap_sell_pattern_tables[2][RAP_INDEX_TYPES];
extern const rap_sell_value_kernels
    *const rap_sell_value_tables[2][RAP_VALUE_TYPES][RAP_INDEX_TYPES];

#endif

/* The kernels of C = alpha * A * B + beta * D. The back ends share the plan's form and its driver;
 * how they find C's columns and what their schedules hold is their own. */
#ifndef RAP_SPGEMM_KERNELS_H
#define RAP_SPGEMM_KERNELS_H

#include "backend/backend.h"

/* An absent term's views have no offsets. */
typedef struct rap_operands {
    rap_local_csr a, b, d;
} rap_operands;

/* Consecutive rows that one thread or lane group computes together. A tile ends where the next
 * begins. A step is one product, or on the CPU up to four with the same entry of A. An entry of A
 * takes at least one. In a CPU plan with masks, `step` is where the tile's masks start. */
typedef struct rap_tile {
    int64_t row, a_entry, c_entry, step;
} rap_tile;

typedef struct rap_spgemm_layout {
    int64_t products, steps;
    int64_t most_steps, longest_row; /* of any one row of C */
    int64_t *steps_before; /* for each row and the end; kept only until the plan is complete */
    rap_tile *tiles;       /* tile_count of them, and one that marks the end */
    int64_t tile_count;
    int64_t largest_tile; /* in entries of C, without the long rows */
    bool has_long_rows;   /* rows too long for a schedule, each a tile of its own */
    bool any_order;       /* the caller does not need C's rows sorted */
    bool has_schedule;    /* known before its memory is taken */
    bool has_byte_slots;  /* GPU: the schedule has a byte for each step, and not two */
    bool saves_memory;    /* the plan is kept, and has no budget; a GPU cuts fewer tiles */
    void *schedule;       /* may be NULL */
    void *scratch;        /* of the numeric stage */
    int64_t mask_bytes;   /* CPU: of a schedule of masks; 0 for one of steps */
    void *waiting;        /* CPU: the columns that count_rows has found, until fill_rows */
    int64_t waiting_bytes;
    int b_width; /* CPU: the entries of a row of B that kernels take at a time */
} rap_spgemm_layout;

/* A block of A is rows x inner, and one of B inner x cols. */
typedef struct rap_block_sizes {
    int32_t rows, inner, cols;
} rap_block_sizes;

/* In the numeric stage, the node patterns get the values of their matrices. */
typedef struct rap_block_plan {
    rap_block_sizes sizes;
    rap_operands patterns;
    rap_local_csr c;
    int64_t products, longest_row; /* in blocks */
    /* The schedule, which may be NULL: for each product, the place of its block in its row of C;
     * and where each row's places start. With it, B and C need no columns. */
    uint16_t *slots;
    int64_t *first_slots;
} rap_block_plan;

/* The cells of cut_tiles. */
enum { RAP_CELL_LARGEST_TILE, RAP_CELL_LONG_ROWS, RAP_TILE_CELLS };

typedef struct rap_spgemm_pattern_kernels {
    size_t (*workspace_bytes)(rap_queue *queue, const rap_operands *in, rap_local_csr c);
    size_t (*schedule_bytes)(const rap_operands *in, const rap_spgemm_layout *layout);
    size_t (*scratch_bytes)(rap_queue *queue, const rap_operands *in,
                            const rap_spgemm_layout *layout, rap_local_csr c, bool scheduled);
    /* Writes each row's steps, and returns the number of products. */
    int64_t (*count_steps)(rap_queue *queue, const rap_operands *in, int64_t rows, int64_t *steps);
    /* May be NULL. Sets b_width and waiting_bytes, from a few rows. */
    void (*take_samples)(const rap_operands *in, rap_spgemm_layout *layout, rap_local_csr c,
                         void *workspace);
    /* Writes each row's length into c.offsets. */
    void (*count_rows)(rap_queue *queue, const rap_operands *in, const rap_spgemm_layout *layout,
                       rap_local_csr c, void *workspace);
    /* Tiles are cut within chunks of this many rows. With layout->tiles NULL, cut_tiles writes each
     * chunk's count to `chunks`; else it reads their prefix sums there, and writes the tiles. */
    int64_t (*chunk_rows)(rap_queue *queue, const rap_spgemm_layout *layout, rap_local_csr c);
    void (*cut_tiles)(rap_queue *queue, const rap_operands *in, const rap_spgemm_layout *layout,
                      rap_local_csr c, int64_t *chunks, uint64_t *cells);
    /* May be NULL. Settles the form of the schedule, once the tiles are cut. */
    void (*choose_schedule)(rap_queue *queue, const rap_operands *in, rap_spgemm_layout *layout,
                            rap_local_csr c);
    /* Writes c.columns and, if there is room for one, the schedule. Returns whether c is sorted. */
    bool (*fill_rows)(rap_queue *queue, const rap_operands *in, const rap_spgemm_layout *layout,
                      rap_local_csr c, void *workspace);
    /* May be NULL. Else fill_rows leaves the schedule to this, and comes before its memory. */
    void (*write_schedule)(rap_queue *queue, const rap_operands *in,
                           const rap_spgemm_layout *layout, rap_local_csr c, void *workspace);
    /* Writes each row's products into first_slots; and, once they are scanned, the slots. */
    void (*count_slots)(rap_queue *queue, const rap_block_plan *plan);
    void (*write_slots)(rap_queue *queue, const rap_block_plan *plan);
} rap_spgemm_pattern_kernels;

typedef struct rap_spgemm_value_kernels {
    /* c = alpha * A * B, with zeros where only D has entries. */
    void (*multiply)(rap_queue *queue, const rap_operands *in, const rap_spgemm_layout *layout,
                     rap_scalar alpha, rap_local_csr c);
    /* May be NULL. After count_rows, with no D: writes c's columns and values at once, and sets
     * c->sorted. Returns false, having written nothing, for a product that needs the separate
     * stages. */
    bool (*fill_and_multiply)(rap_queue *queue, const rap_operands *in,
                              const rap_spgemm_layout *layout, rap_scalar alpha, rap_local_csr *c,
                              void *workspace);
    /* As `multiply`. */
    void (*multiply_blocks)(rap_queue *queue, const rap_block_plan *plan, rap_scalar alpha);
    /* c += beta * d, for a sorted c whose pattern includes d's. */
    void (*add)(rap_queue *queue, rap_scalar beta, rap_local_csr d, rap_local_csr c);
} rap_spgemm_value_kernels;

extern const rap_spgemm_pattern_kernels *const rap_spgemm_pattern_tables[2][RAP_INDEX_TYPES];
extern const rap_spgemm_value_kernels
    *const rap_spgemm_value_tables[2][RAP_VALUE_TYPES][RAP_INDEX_TYPES];

#endif

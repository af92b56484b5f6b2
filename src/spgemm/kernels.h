/* The kernels of C = alpha * A * B + beta * D, as the drivers stages.c and blocks.c see them.
 *
 *   product    one term a_ik b_kj
 *   task       an item of a schedule: one product, or on the CPU up to four that have the same
 *              entry of A. An entry of A takes a task even if its row of B is empty
 *   tile       consecutive rows of C that one CPU thread or GPU lane group computes together
 *   slot       the position of an entry among its tile's sums
 *   schedule   for each task, the slots that its products are added to
 *
 * The back ends share this layout and the drivers. Each has its own way to find C's columns, in
 * symbolic.h or symbolic.hip, and its own two forms of schedule:
 *
 *   kernels/cpu   masks.h, or the general schedule.h
 *   kernels/gpu   byte_schedule.hip, or the general schedule.hip
 *
 * With any schedule or none, an entry of C adds its products in the order of A's row, so the bits
 * are the same. */
#ifndef RAP_SPGEMM_KERNELS_H
#define RAP_SPGEMM_KERNELS_H

#include "backend/backend.h"

/* The matrices of an absent term have NULL offsets. */
typedef struct rap_operands {
    rap_local_csr a, b, d;
} rap_operands;

/* Where a tile starts: its first row, entry of A, entry of C and task. It ends where the next tile
 * starts. In a CPU plan with masks, `task` is the byte offset of the tile's masks. */
typedef struct rap_tile {
    int64_t row, a_entry, c_entry, task;
} rap_tile;

typedef struct rap_spgemm_layout {
    int64_t products, tasks;
    int64_t most_tasks, longest_row; /* of any one row of C */
    int64_t *tasks_before; /* for each row and the end; kept only until the plan is complete */
    rap_tile *tiles;       /* tile_count of them, and one that marks the end */
    int64_t tile_count;
    int64_t largest_tile; /* in entries of C, without the long rows */
    bool has_long_rows;   /* rows too long for a schedule, each a tile of its own */
    bool any_order;       /* the caller does not need C's rows sorted */
    bool has_schedule;    /* known before its memory is taken */
    bool has_byte_slots;  /* GPU: the schedule has a byte for each task, and not two */
    bool saves_memory;    /* a kept plan with no budget; a GPU then cuts fewer tiles */
    void *schedule;       /* may be NULL */
    void *scratch;        /* of the numeric stage */
    int64_t mask_bytes;   /* CPU: of a schedule of masks; 0 for one of tasks */
    void *saved_columns;  /* CPU: the columns that count_rows has found, until fill_rows */
    int64_t saved_bytes;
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
    /* The schedule, which may be NULL. For each product of two blocks, `slots` has the position of
     * its block in the row of C, and `first_slots` has where each row's slots start. With a
     * schedule, the columns of B and C are not needed. */
    uint16_t *slots;
    int64_t *first_slots;
} rap_block_plan;

/* What cut_tiles reports in its `cells`. */
enum { RAP_CELL_LARGEST_TILE, RAP_CELL_LONG_ROWS, RAP_TILE_CELLS };

typedef struct rap_spgemm_pattern_kernels {
    size_t (*workspace_bytes)(rap_queue *queue, const rap_operands *in, rap_local_csr c);
    size_t (*schedule_bytes)(const rap_operands *in, const rap_spgemm_layout *layout);
    size_t (*scratch_bytes)(rap_queue *queue, const rap_operands *in,
                            const rap_spgemm_layout *layout, rap_local_csr c, bool scheduled);
    /* Writes each row's tasks, and returns the number of products. */
    int64_t (*count_tasks)(rap_queue *queue, const rap_operands *in, int64_t rows, int64_t *tasks);
    /* May be NULL. Estimates b_width and saved_bytes from a few rows. */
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
    /* May be NULL. Chooses the form of the schedule, once the tiles are cut. */
    void (*choose_schedule)(rap_queue *queue, const rap_operands *in, rap_spgemm_layout *layout,
                            rap_local_csr c);
    /* Writes c.columns, and also the schedule if the layout has one. Returns whether c is
     * sorted. */
    bool (*fill_rows)(rap_queue *queue, const rap_operands *in, const rap_spgemm_layout *layout,
                      rap_local_csr c, void *workspace);
    /* May be NULL. If it is not, the schedule is allocated only after fill_rows, and this writes
     * it. */
    void (*write_schedule)(rap_queue *queue, const rap_operands *in,
                           const rap_spgemm_layout *layout, rap_local_csr c, void *workspace);
    /* count_slots writes each row's number of products into first_slots. write_slots needs their
     * prefix sums there. */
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

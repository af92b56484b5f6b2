/* The CPU's small schedule: one mask for each entry of A.
 *
 * A mask has a bit for each entry in the row of C, set where the row of B has that column. If both
 * rows are sorted, that says where every product goes: vector instructions expand the row of B by
 * the mask, and the sums stay in registers. A mask takes whole bytes, lowest bit first, and a
 * tile's masks start at byte `task` of the schedule. */
#ifndef RAP_SPGEMM_KERNELS_CPU_MASKS_H
#define RAP_SPGEMM_KERNELS_CPU_MASKS_H

#include "backend/cpu/instructions.h"
#include "spgemm/kernels/cpu/column_set.h"
#include "spgemm/kernels/cpu/parts.h"
#include "spgemm/kernels/operands.h"

/* Masks are written and read in words, which may reach past a tile's last one into its padding. */
typedef uint64_t mask_word;

enum { BYTE_BITS = 8, WORD_BYTES = sizeof(mask_word), WORD_BITS = WORD_BYTES * BYTE_BITS };

RAP_FN int64_t mask_length(int64_t entries_of_c)
{
    return (int64_t)((uint64_t)(entries_of_c + BYTE_BITS - 1) / BYTE_BITS);
}

static inline bool can_use_masks(const rap_operands *in, rap_local_csr c)
{
    const bool is_real = c.value_type == RAP_VALUE_DOUBLE || c.value_type == RAP_VALUE_FLOAT;
    return is_real && in->b.sorted && is_direct(in, c.cols) &&
           widest_instructions() != PLAIN_INSTRUCTIONS;
}

/* Masks that are mostly zeros take longer than tasks. The bounds are from an AMD Zen 5. */
static inline int64_t most_mask_bytes_per_task(void)
{
    return widest_instructions() == WITH_AVX512 ? 6 : 3;
}

static inline int64_t mask_bytes_of_tile(csr a, csr c, const rap_tile *tile)
{
    int64_t bytes = 0;
    for (int64_t i = tile->row; i < tile[1].row; i++)
        bytes += row_length(a, i) * mask_length(row_length(c, i));
    return bytes;
}

/* If each task is one product, the general schedule is faster than any masks. But where a third of
 * them are for empty rows of B, it is hardly so, in several times the memory. */
static inline bool has_single_products(const rap_operands *in, const rap_spgemm_layout *layout)
{
    return task_bits(in) == 0 && 3 * layout->products > 2 * layout->tasks;
}

/* Chooses masks where they can be used and pay. */
static inline void choose_schedule(rap_queue *queue, const rap_operands *in,
                                   rap_spgemm_layout *layout, rap_local_csr c)
{
    if (!can_use_masks(in, c) || has_single_products(in, layout) ||
        layout->longest_row > TILE_ENTRIES)
        return;
    rap_tile *tiles = layout->tiles;
    int64_t bytes = 0;
#pragma omp parallel for num_threads(threads_for(queue, c.rows)) reduction(+ : bytes)
    for (int64_t t = 0; t < layout->tile_count; t++) {
        tiles[t].task = mask_bytes_of_tile(typed(in->a), typed(c), &tiles[t]);
        bytes += tiles[t].task;
    }
    const bool pays = bytes <= most_mask_bytes_per_task() * layout->tasks;
    for (rap_tile *tile = tiles; tile < tiles + layout->tile_count; tile++) {
        const int64_t padded = tile->task + WORD_BYTES;
        tile->task = pays ? layout->mask_bytes : layout->tasks_before[tile->row];
        layout->mask_bytes += pays ? padded : 0;
    }
}

#endif

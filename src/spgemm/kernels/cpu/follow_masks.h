/* The values of a tile, from a schedule of masks. */
#ifndef RAP_SPGEMM_KERNELS_CPU_FOLLOW_MASKS_H
#define RAP_SPGEMM_KERNELS_CPU_FOLLOW_MASKS_H

#include "spgemm/kernels/cpu/window_avx2.h"
#include "spgemm/kernels/cpu/window_avx512.h"

#if defined(__x86_64__) && !RAP_COMPLEX
#define RAP_FOLLOWS_MASKS

/* Each length gets a loop of its own, in which the sums stay in registers. */
RAP_FN void add_window(window_adder *add, const mask_window *window, rap_value *sums)
{
    const int64_t bytes = window->mask_bytes - window->first_byte;
    if (bytes <= 1)
        add(window, 1, sums);
    else if (bytes <= 2)
        add(window, 2, sums);
    else if (bytes <= 3)
        add(window, 3, sums);
    else if (bytes <= 4)
        add(window, 4, sums);
    else if (bytes <= 5)
        add(window, 5, sums);
    else if (bytes <= 6)
        add(window, 6, sums);
    else if (bytes <= 7)
        add(window, 7, sums);
    else
        add(window, WORD_BYTES, sums);
}

RAP_FN void add_windows(window_adder *add, mask_window window, rap_value *sums)
{
    window.first_byte = 0;
    if (window.mask_bytes > WORD_BYTES)
        for (; window.first_byte < window.mask_bytes; window.first_byte += WORD_BYTES)
            add_window(add, &window, sums + window.first_byte * BYTE_BITS);
    else if (window.mask_bytes > 0)
        add_window(add, &window, sums);
}

typedef struct masked_tile {
    mask_window window;
    csr c;
    span rows;
    rap_value *sums;
} masked_tile;

/* A row's sums are stored in whole vectors. The next row overwrites what that stores too much. */
RAP_FN void add_rows(window_adder *add, int width, const masked_tile *tile)
{
    mask_window window = tile->window;
    window.width = width;
    rap_value *sums = tile->sums;
    for (int64_t i = tile->rows.begin; i < tile->rows.end; i++) {
        const int64_t length = row_length(tile->c, i);
        window.first_entry = window.a.offsets[i];
        window.entries = row_length(window.a, i);
        window.mask_bytes = mask_length(length);
        add_windows(add, window, sums);
        window.masks += window.entries * window.mask_bytes;
        sums += length;
    }
}

RAP_FOR_AVX512 static void add_rows_avx512(const masked_tile *tile, const rap_spgemm_layout *layout)
{
    if (layout->b_width <= NARROW_WIDTH)
        add_rows(add_window_avx512, NARROW_WIDTH, tile);
    else
        add_rows(add_window_avx512, WIDE_WIDTH, tile);
}

RAP_FOR_AVX2 static void add_rows_avx2(const masked_tile *tile, const rap_spgemm_layout *layout)
{
    if (layout->b_width <= NARROW_WIDTH)
        add_rows(add_window_avx2, NARROW_WIDTH, tile);
    else
        add_rows(add_window_avx2, WIDE_WIDTH, tile);
}

static void multiply_by_masks(const operands *in, const rap_spgemm_layout *layout,
                              const rap_tile *tile, csr c)
{
    rap_value sums[TILE_ENTRIES + BYTE_BITS];
    rap_value b_tail[2 * READ_VALUES] = {0};
    const int64_t tail_begin = max64(0, in->b.nnz - READ_VALUES);
    memcpy(b_tail, in->b.values + tail_begin, (size_t)(in->b.nnz - tail_begin) * sizeof *b_tail);
    const mask_window window = {.a = in->a,
                                .b = in->b,
                                .masks = (const uint8_t *)layout->schedule + tile->task,
                                .b_tail = b_tail,
                                .tail_begin = tail_begin};
    const masked_tile masked = {window, c, {tile->row, tile[1].row}, sums};
    if (widest_instructions() == WITH_AVX512)
        add_rows_avx512(&masked, layout);
    else
        add_rows_avx2(&masked, layout);
    memcpy(c.values + tile->c_entry, sums,
           (size_t)(tile[1].c_entry - tile->c_entry) * sizeof *sums);
}
#endif

#endif

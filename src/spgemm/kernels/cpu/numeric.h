/* C's values on OpenMP. With or without a schedule, each entry adds its products in the same order.
 */
#ifndef RAP_SPGEMM_KERNELS_CPU_NUMERIC_H
#define RAP_SPGEMM_KERNELS_CPU_NUMERIC_H

#include "spgemm/kernels/cpu/schedule.h"

/* The narrow width suits a prolongator, whose rows have four entries at most. */
enum { NARROW_WIDTH = 4, WIDE_WIDTH = 12 };

RAP_FN const slot *scatter(const rap_value *restrict products, int64_t count, const slot *slots,
                           rap_value *restrict c)
{
#pragma GCC unroll 4
    for (int64_t k = 0; k < count; k++)
        c[slots[k]] += products[k];
    return slots + count;
}

RAP_FN void expand(rap_value factor, const rap_value *restrict row, int64_t length, int width,
                   rap_value *restrict products)
{
    int64_t k = 0;
    do {
#pragma omp simd
        for (int lane = 0; lane < width; lane++)
            products[k + lane] = factor * row[k + lane];
        k += width;
    } while (k < length);
}

RAP_FN void follow_schedule(csr a, csr b, const rap_tile *tile, const slot *slots, rap_value *c,
                            int width)
{
    rap_value products[BUFFER];
    int64_t count = 0;
    const int64_t end = tile[1].a_entry;
    for (int64_t entry = tile->a_entry; entry < end; entry++) {
        const int64_t begin = b.offsets[a.columns[entry]];
        const int64_t length = b.offsets[a.columns[entry] + 1] - begin;
        const bool fits = can_expand(b, begin, length, width);
        if (!fits || count >= EXPANDED) {
            slots = scatter(products, count, slots, c);
            count = 0;
        }
        if (fits) {
            expand(a.values[entry], b.values + begin, length, width, products + count);
            count += length;
        } else {
            for (int64_t k = 0; k < length; k++)
                c[*slots++] += a.values[entry] * b.values[begin + k];
        }
    }
    (void)scatter(products, count, slots, c);
}

RAP_VECTORISED static void multiply_scheduled(const operands *in, const rap_tile *tile,
                                              const slot *schedule, rap_value *c)
{
    if (tile[1].step - tile->step <= NARROW_WIDTH * (tile[1].a_entry - tile->a_entry))
        follow_schedule(in->a, in->b, tile, schedule + tile->step, c, NARROW_WIDTH);
    else
        follow_schedule(in->a, in->b, tile, schedule + tile->step, c, WIDE_WIDTH);
}

/* Finds each product's place through `lookup`, or with NULL by searching the row. */
RAP_FN void multiply_row(csr a, csr b, csr c, rap_offset *lookup, int64_t i)
{
    const rap_offset begin = c.offsets[i];
    const rap_offset end = c.offsets[i + 1];
    for (rap_offset k = begin; lookup && k < end; k++)
        lookup[c.columns[k]] = k;
    for (rap_offset entry = a.offsets[i]; entry < a.offsets[i + 1]; entry++) {
        const rap_value factor = a.values[entry];
        const rap_offset b_end = b.offsets[a.columns[entry] + 1];
        for (rap_offset k = b.offsets[a.columns[entry]]; k < b_end; k++) {
            const rap_index column = b.columns[k];
            c.values[lookup ? lookup[column] : lower_bound(c.columns, begin, end, column)] +=
                factor * b.values[k];
        }
    }
}

RAP_FN void scale_values(rap_value alpha, rap_value *values, int64_t count)
{
    for (int64_t k = 0; alpha != 1 && k < count; k++)
        values[k] = alpha * values[k];
}

static void multiply_tile(const operands *in, const rap_product_layout *layout,
                          const rap_tile *tile, rap_value alpha, csr c, rap_offset *lookup)
{
    const int64_t entries = tile[1].c_entry - tile->c_entry;
    if (entries == 0)
        return;
    rap_value *values = c.values + tile->c_entry;
    memset(values, 0, (size_t)entries * sizeof *values);
    if (layout->schedule && !is_long_row(tile))
        multiply_scheduled(in, tile, layout->schedule, values);
    else
        for (int64_t i = tile->row; i < tile[1].row; i++)
            multiply_row(in->a, in->b, c, lookup, i);
    scale_values(alpha, values, entries);
}

static void multiply(rap_queue *queue, const rap_operands *in, const rap_product_layout *layout,
                     rap_scalar alpha, rap_view c)
{
    const operands typed_in = typed_operands(in);
#pragma omp parallel num_threads(team_for_steps(queue, layout, c.rows))
    {
        const size_t mine = (size_t)omp_get_thread_num() * column_array_bytes(c.cols);
        void *lookup = layout->lookup ? (char *)layout->lookup + mine : NULL;
#pragma omp for schedule(guided)
        for (int64_t t = 0; t < layout->tile_count; t++)
            multiply_tile(&typed_in, layout, &layout->tiles[t], load_scalar(alpha), typed(c),
                          lookup);
    }
}

#endif

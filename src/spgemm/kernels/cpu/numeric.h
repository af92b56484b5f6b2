/* C's values on OpenMP. With or without a schedule, each entry adds its products in the same order.
 */
#ifndef RAP_SPGEMM_KERNELS_CPU_NUMERIC_H
#define RAP_SPGEMM_KERNELS_CPU_NUMERIC_H

#include "spgemm/kernels/cpu/numeric_scratch.h"
#include "spgemm/kernels/cpu/parts.h"
#include "spgemm/kernels/operands.h"

/* Steps whose entries of B are on their way from memory. On an AMD Zen 3, 48 to 128 are alike. */
enum { STEPS_AHEAD = 64 };

/* Returns the entry of A, which was `entry` for the step before. */
RAP_FN int64_t take_step(const rap_value *a, const rap_value *b, const char *step, int64_t entry,
                         rap_value *restrict sums, int width)
{
    const source from = source_of(step);
    entry += (int64_t)(from & 1);
    const rap_value *row = b + (from >> 1);
    rap_value products[WIDE_STEP];
    size_t slots[WIDE_STEP];
    RAP_SIMD
    for (int lane = 0; lane < width; lane++)
        products[lane] = a[entry] * row[lane];
    for (int lane = 0; lane < width; lane++)
        slots[lane] = slot_of(step, lane);
    for (int lane = 0; lane < width; lane++)
        sums[slots[lane]] += products[lane];
    return entry;
}

/* Meanwhile fetches `c`, where the sums are to go. */
RAP_FN void follow_schedule(const operands *in, const rap_tile *tile, const char *schedule,
                            rap_value *restrict sums, const char *c, int width)
{
    const rap_value *a = in->a.values;
    const rap_value *b = in->b.values;
    const int64_t size = step_bytes(width);
    const char *step = schedule + tile->step * size;
    const char *last_to_look_ahead = schedule + max64(0, tile[1].step - STEPS_AHEAD) * size;
    const char *end = schedule + tile[1].step * size;
    const int64_t c_pace = (tile[1].c_entry - tile->c_entry) * (int64_t)sizeof *sums /
                           max64(1, tile[1].step - tile->step - STEPS_AHEAD);
    int64_t entry = tile->a_entry - 1;
    for (; step < last_to_look_ahead; step += size, c += c_pace) {
        __builtin_prefetch(c, 1, 2);
        __builtin_prefetch(b + (source_of(step + STEPS_AHEAD * size) >> 1) + width - 1);
        entry = take_step(a, b, step, entry, sums, width);
    }
    for (; step < end; step += size)
        entry = take_step(a, b, step, entry, sums, width);
}

RAP_VECTORISED static void multiply_scheduled(const operands *in, const rap_tile *tile,
                                              const char *schedule, int width, rap_value *scratch,
                                              rap_value *c)
{
    rap_value on_stack[SPARE_SLOTS + TILE_ENTRIES];
    const size_t entries = (size_t)(tile[1].c_entry - tile->c_entry);
    rap_value *sums = entries <= TILE_ENTRIES ? on_stack : scratch;
    memset(sums, 0, (SPARE_SLOTS + entries) * sizeof *sums);
    if (width == WIDE_STEP)
        follow_schedule(in, tile, schedule, sums, (const char *)c, WIDE_STEP);
    else
        follow_schedule(in, tile, schedule, sums, (const char *)c, 1);
    memcpy(c, sums + SPARE_SLOTS, entries * sizeof *sums);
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
                          const rap_tile *tile, int width, rap_value alpha, csr c,
                          numeric_scratch scratch)
{
    const int64_t entries = tile[1].c_entry - tile->c_entry;
    if (entries == 0)
        return;
    rap_value *values = c.values + tile->c_entry;
    if (layout->schedule && !is_long_row(tile)) {
        multiply_scheduled(in, tile, layout->schedule, width, scratch.sums, values);
    } else {
        memset(values, 0, (size_t)entries * sizeof *values);
        for (int64_t i = tile->row; i < tile[1].row; i++)
            multiply_row(in->a, in->b, c, scratch.lookup, i);
    }
    scale_values(alpha, values, entries);
}

static void multiply(rap_queue *queue, const rap_operands *in, const rap_product_layout *layout,
                     rap_scalar alpha, rap_view c)
{
    const operands typed_in = typed_operands(in);
    const size_t bytes = numeric_scratch_bytes(in, layout, c, layout->schedule != NULL);
#pragma omp parallel num_threads(threads_for_steps(queue, layout, c.rows))
    {
        void *mine = bytes ? (char *)layout->scratch + (size_t)omp_get_thread_num() * bytes : NULL;
        const numeric_scratch scratch = {mine, is_direct(in, c.cols) ? mine : NULL};
#pragma omp for schedule(guided)
        for (int64_t t = 0; t < layout->tile_count; t++)
            multiply_tile(&typed_in, layout, &layout->tiles[t], 1 << step_bits(in),
                          load_scalar(alpha), typed(c), scratch);
    }
}

#endif

/* C's values on OpenMP. With or without a schedule, each entry adds its products in the same order.
 */
#ifndef RAP_SPGEMM_KERNELS_CPU_NUMERIC_H
#define RAP_SPGEMM_KERNELS_CPU_NUMERIC_H

#include "spgemm/kernels/cpu/follow_masks.h"
#include "spgemm/kernels/cpu/follow_tasks.h"
#include "spgemm/kernels/cpu/look_up.h"
#include "spgemm/kernels/cpu/numeric_scratch.h"
#include "spgemm/kernels/cpu/parts.h"
#include "spgemm/kernels/operands.h"

RAP_FN void scale_values(rap_value alpha, rap_value *values, int64_t count)
{
    for (int64_t k = 0; alpha != 1 && k < count; k++)
        values[k] = alpha * values[k];
}

static void multiply_tile(const operands *in, const rap_spgemm_layout *layout, const rap_tile *tile,
                          int width, rap_value alpha, csr c, numeric_scratch scratch)
{
    const int64_t entries = tile[1].c_entry - tile->c_entry;
    if (entries == 0)
        return;
    rap_value *values = c.values + tile->c_entry;
    if (!layout->schedule || is_long_row(tile))
        multiply_by_looking_up(in, tile, layout->b_width, scratch.lookup, c);
#ifdef RAP_FOLLOWS_MASKS
    else if (layout->mask_bytes > 0)
        multiply_by_masks(in, layout, tile, c);
#endif
    else
        multiply_by_tasks(in, tile, layout->schedule, width, scratch.sums, values);
    scale_values(alpha, values, entries);
}

static void multiply(rap_queue *queue, const rap_operands *in, const rap_spgemm_layout *layout,
                     rap_scalar alpha, rap_local_csr c)
{
    const operands typed_in = typed_operands(in);
    const size_t bytes = numeric_scratch_bytes(in, layout, c, layout->schedule != NULL);
#pragma omp parallel num_threads(threads_for_tasks(queue, layout, c.rows))
    {
        void *mine = bytes ? (char *)layout->scratch + (size_t)omp_get_thread_num() * bytes : NULL;
        const numeric_scratch scratch = {mine, is_direct(in, c.cols) ? mine : NULL};
#pragma omp for schedule(guided)
        for (int64_t t = 0; t < layout->tile_count; t++)
            multiply_tile(&typed_in, layout, &layout->tiles[t], 1 << task_bits(in),
                          load_scalar(alpha), typed(c), scratch);
    }
}

#endif

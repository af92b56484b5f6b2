/* The kernels of amg/operator/drop.h. Row i of a square matrix has its diagonal in column i +
 * shift. */
#ifndef RAP_AMG_OPERATOR_KERNELS_DROP_H
#define RAP_AMG_OPERATOR_KERNELS_DROP_H

#include "amg/operator/kernels.h"
#include "amg/operator/kernels/off_diagonal.h"
#include "backend/kernel.h"

/* Returns the number of entries that are kept. NaN is, so that the diagonal's check sees it. */
RAP_FN rap_offset sort_row_out(csr a, rap_drop_rule rule, rap_offset *order, int64_t i,
                               int64_t diagonal)
{
    const double cutoff =
        rule.lumps ? rule.size * sizes_beside_diagonal(a, i, diagonal).largest : rule.size;
    rap_offset front = a.offsets[i];
    rap_offset back = a.offsets[i + 1] - 1;
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++) {
        const int is_kept = (a.columns[k] == diagonal) | !(magnitude(widen(a.values[k])) <= cutoff);
        order[front] = order[back] = k;
        front += is_kept;
        back -= 1 - is_kept;
    }
    return front - a.offsets[i];
}

static void sort_entries_out(rap_queue *queue, rap_drop_plan drop, rap_drop_rule rule,
                             int64_t shift)
{
    RAP_FOR_EACH(queue, i, drop.full.rows,
                 typed(drop.kept).offsets[i] =
                     sort_row_out(typed(drop.full), rule, (rap_offset *)drop.order, i,
                                  rule.lumps ? i + shift : -1));
}

RAP_FN void fill_kept_row(rap_drop_plan drop, int64_t shift, int64_t i)
{
    const csr full = typed(drop.full);
    const csr kept = typed(drop.kept);
    const rap_offset *order = (const rap_offset *)drop.order + full.offsets[i];
    for (rap_offset n = 0; n < row_length(kept, i); n++)
        kept.columns[kept.offsets[i] + n] = full.columns[order[n]];
    if (drop.diagonals)
        ((rap_offset *)drop.diagonals)[i] =
            (rap_offset)find_entry(kept, drop.kept.sorted, i, i + shift);
}

static void fill_kept_columns(rap_queue *queue, rap_drop_plan drop, int64_t shift)
{
    RAP_FOR_EACH(queue, i, drop.full.rows, fill_kept_row(drop, shift, i));
}

RAP_FN void drop_from_row(csr full, csr kept, const rap_offset *order, const rap_offset *diagonals,
                          int64_t i)
{
    const rap_offset end = kept.offsets[i + 1];
    rap_offset from = full.offsets[i];
    for (rap_offset k = kept.offsets[i]; k < end; k++)
        kept.values[k] = full.values[order[from++]];
    if (!diagonals || diagonals[i] < 0)
        return;
    rap_value dropped = from_real(0);
    for (; from < full.offsets[i + 1]; from++)
        dropped += full.values[order[from]];
    kept.values[diagonals[i]] += dropped;
}

static void drop_entries(rap_queue *queue, rap_drop_plan drop)
{
    const csr full = typed(drop.full);
    const csr kept = typed(drop.kept);
    RAP_FOR_EACH(queue, i, full.rows,
                 drop_from_row(full, kept, (const rap_offset *)drop.order,
                               (const rap_offset *)drop.diagonals, i));
}

#endif

/* Prefetches x for panels with strides. Where the columns rise with the rows, as on a mesh, the
 * rows reach new parts of x in an order that is too irregular for the processor's own prefetching.
 *
 * On two Zen 5 cores this saves 6% of a step on unordered tetrahedra, and 10% on quadratic ones
 * with two million rows. It costs 5% on finite volumes. */
#ifndef RAP_SELL_KERNELS_CPU_LOOKAHEAD_H
#define RAP_SELL_KERNELS_CPU_LOOKAHEAD_H

#include "backend/cpu/instructions.h"
#include "sell/kernels/layout.h"

enum { LINE_VALUES = 64 / sizeof(rap_value) };

/* A panel's part of the vectors that are read after its sums. */
typedef struct panel_operands {
    const rap_value *result, *b, *scales;
    const void *lumps;
} panel_operands;

/* The state of one thread in one SpMV. It starts as zeros. */
typedef struct lookahead {
    const rap_value *x;
    int64_t fetched_end, wanted_end; /* columns */
    int64_t per_row;                 /* how far the columns advance from row to row */
    panel_operands operands;
} lookahead;

RAP_FN void start_lookahead(csr a, const rap_value *x, rap_panel first, lookahead *ahead)
{
    if (!ahead->x)
        *ahead = (lookahead){x, first.base, first.base, a.cols / a.rows + 1, {0}};
}

/* Called after a slice has read x at `read`. It prefetches up to a panel's worth of columns beyond
 * that, but at most twice as fast as the rows advance, so that one far column causes no burst. */
RAP_FN void look_ahead(const rap_value *read, lookahead *ahead)
{
    ahead->wanted_end = max64(ahead->wanted_end, read - ahead->x + ahead->per_row * RAP_PANEL_ROWS);
    const int64_t end =
        min64(ahead->wanted_end, ahead->fetched_end + 2 * ahead->per_row * STRIDED_LANES);
    for (; ahead->fetched_end < end; ahead->fetched_end += LINE_VALUES)
        prefetch_early(ahead->x, (size_t)ahead->fetched_end * sizeof *read);
}

/* The result stands in for a vector that is absent. */
RAP_FN panel_operands operands_of_panel(rap_fused_spmv spmv, int64_t panel)
{
    const int64_t first = panel * RAP_PANEL_ROWS;
    const rap_value *result = (const rap_value *)spmv.result + first;
    const rap_value *b = spmv.b ? spmv.b : spmv.partner;
    return (panel_operands){result, b ? b + first : result,
                            spmv.scales ? (const rap_value *)spmv.scales + first : result,
                            spmv.lumps ? (const void *)(spmv.lumps + first) : result};
}

/* Called for each slice, so that memory is busy while the sums are. On two Zen 5 cores that saves
 * about a tenth of a solve with short rows. */
RAP_FN void prefetch_operands_at(const lookahead *ahead, int row)
{
    const size_t rows = (size_t)row + RAP_PANEL_ROWS / 4;
    prefetch_after(ahead->operands.result, rows * sizeof(rap_value));
    prefetch_after(ahead->operands.b, rows * sizeof(rap_value));
    prefetch_after(ahead->operands.scales, rows * sizeof(rap_value));
    prefetch_after(ahead->operands.lumps, rows * sizeof(uint32_t));
}

#endif

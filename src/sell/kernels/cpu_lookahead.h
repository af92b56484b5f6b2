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

/* The state of one thread in one SpMV. It starts as zeros. */
typedef struct lookahead {
    const rap_value *x;
    int64_t fetched_end, wanted_end; /* columns */
    int64_t per_row;                 /* how far the columns advance from row to row */
} lookahead;

RAP_FN void start_lookahead(csr a, const rap_value *x, rap_panel first, lookahead *ahead)
{
    if (!ahead->x)
        *ahead = (lookahead){x, first.base, first.base, a.cols / a.rows + 1};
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

#endif

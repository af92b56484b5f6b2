/* Fetches x ahead of rows with strides. Where their columns rise with the rows, as on a mesh, they
 * reach new parts of x in an order that is too ragged for the processor to foresee. */
#ifndef RAP_SELL_KERNELS_CPU_LOOKAHEAD_H
#define RAP_SELL_KERNELS_CPU_LOOKAHEAD_H

#include "backend/cpu/instructions.h"
#include "sell/kernels/layout.h"

enum { LINE_VALUES = 64 / sizeof(rap_value) };

/* Of one thread in one pass. It starts as zeros. */
typedef struct lookahead {
    const rap_value *x;
    int64_t fetched_end, wanted_end; /* columns */
    int64_t per_row;                 /* by which the columns move on */
} lookahead;

RAP_FN void start_lookahead(csr a, const rap_value *x, rap_panel first, lookahead *ahead)
{
    if (!ahead->x)
        *ahead = (lookahead){x, first.base, first.base, a.cols / a.rows + 1};
}

/* After a slice that has read this value. It keeps a block's worth ahead, and catches up at twice
 * the pace, so that a stray column costs no burst. */
RAP_FN void look_ahead(const rap_value *read, lookahead *ahead)
{
    ahead->wanted_end = max64(ahead->wanted_end, read - ahead->x + ahead->per_row * RAP_PANEL_ROWS);
    const int64_t end =
        min64(ahead->wanted_end, ahead->fetched_end + 2 * ahead->per_row * STRIDED_LANES);
    for (; ahead->fetched_end < end; ahead->fetched_end += LINE_VALUES)
        prefetch_early(ahead->x, (size_t)ahead->fetched_end * sizeof *read);
}

#endif

/* Visits the columns of all products and entries of D in one row of C, in no particular order. */
#ifndef RAP_SPGEMM_KERNELS_GPU_ROW_COLUMNS_HIP
#define RAP_SPGEMM_KERNELS_GPU_ROW_COLUMNS_HIP

#include "spgemm/kernels/gpu/schedule.hip"
#include "spgemm/kernels/operands.h"

/* This thread is number `lane` of the 2^bits that share a row of C. Of those, 2^b_bits share a row
 * of B. */
struct product_subgroup {
    int lane, bits, b_bits;
};

/* A thread's share of a row of B or D: every stride-th of columns[first] to columns[end - 1]. */
struct row_share {
    const rap_index *columns;
    wrapping first, end, stride;
    bool sorted;
};

template <typename Visit>
RAP_FN void visit_rows(const operands &in, int64_t i, product_subgroup lanes, Visit visit)
{
    const wrapping lane = wrapping(lanes.lane);
    const wrapping b_lanes = wrapping(1) << lanes.b_bits;
    if (in.a.offsets) {
        const wrapping end = wrapping(in.a.offsets[i + 1]);
        const wrapping stride = wrapping(1) << (lanes.bits - lanes.b_bits);
        wrapping entry = wrapping(in.a.offsets[i]) + (lane >> lanes.b_bits);
        rap_index column = entry < end ? in.a.columns[entry] : 0;
#pragma unroll 1
        while (entry < end) {
            const rap_offset *row = in.b.offsets + column;
            entry += stride;
            column = entry < end ? in.a.columns[entry] : 0; /* loads during the visit */
            visit(row_share{in.b.columns, wrapping(row[0]) + (lane & (b_lanes - 1)),
                            wrapping(row[1]), b_lanes, in.b_sorted});
        }
    }
    if (in.d.nnz)
        visit(row_share{in.d.columns, wrapping(in.d.offsets[i]) + lane,
                        wrapping(in.d.offsets[i + 1]), wrapping(1) << lanes.bits, false});
}

#endif

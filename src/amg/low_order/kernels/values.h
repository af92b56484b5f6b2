/* Exports the table of the low-order coarse space. */
#include "amg/low_order/kernels.h"
#include "backend/kernel.h"

#if !RAP_COMPLEX
#include "amg/low_order/kernels/interpolation.h"
#include "amg/low_order/kernels/vertices.h"
#endif

RAP_KERNEL_TABLE(rap_low_order_value_kernels) = {
    .count_vertices = RAP_REAL_ONLY(count_vertices),
    .find_bits_and_lengths = RAP_REAL_ONLY(find_bits_and_lengths),
    .find_signatures = RAP_REAL_ONLY(find_signatures),
    .find_roles = RAP_REAL_ONLY(find_roles),
    .find_fixed_rows = RAP_REAL_ONLY(find_fixed_rows),
    .find_traces = RAP_REAL_ONLY(find_traces),
    .find_parents = RAP_REAL_ONLY(find_parents),
    .start_test_vector = RAP_REAL_ONLY(start_test_vector),
    .find_misses = RAP_REAL_ONLY(find_misses),
    .mark_coarse = RAP_REAL_ONLY(mark_coarse),
    .count_p = RAP_REAL_ONLY(count_p),
    .fill_p = RAP_REAL_ONLY(fill_p),
    .weigh_p = RAP_REAL_ONLY(weigh_p),
    .inject_modes = RAP_REAL_ONLY(inject_modes),
};

/* The term beta * D; exports the product's value table. */
#include "spgemm/kernels/operands.h"

#ifdef __cplusplus
#include "spgemm/kernels/gpu/blocks.hip"
#include "spgemm/kernels/gpu/numeric.hip"
#include "spgemm/kernels/gpu/single_pass.hip"
#else
#include "spgemm/kernels/cpu/blocks.h"
#include "spgemm/kernels/cpu/numeric.h"
#endif

RAP_FN void add_row(rap_value beta, csr d, csr c, int64_t i, int64_t lane, int lanes)
{
    for (int64_t k = d.offsets[i] + lane; k < d.offsets[i + 1]; k += lanes)
        c.values[lower_bound(c.columns, c.offsets[i], c.offsets[i + 1], d.columns[k])] +=
            beta * d.values[k];
}

static void add(rap_queue *queue, rap_scalar beta, rap_local_csr d, rap_local_csr c)
{
    /* Duplicates go to one place, so one lane must add them in turn. */
    int lanes = 1;
    while (!d.may_repeat && lanes < RAP_ROW_LANES && lanes * d.rows < d.nnz)
        lanes *= 2;
    RAP_FOR_EACH(queue, item, d.rows * lanes,
                 add_row(load_scalar(beta), typed(d), typed(c), item / lanes, item % lanes, lanes));
}

RAP_KERNEL_TABLE(rap_spgemm_value_kernels) = {
    .multiply = multiply,
    .fill_and_multiply = GPU_ONLY(fill_and_multiply),
    .multiply_blocks = multiply_blocks,
    .add = add,
};

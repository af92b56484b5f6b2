/* Exports the value table of passes and compact copies. */
#include "backend/places.h"
#include "compact/kernels/nodes.h"

static void scale_nodes(rap_queue *queue, int64_t rows, rap_pass pass)
{
    RAP_FOR_EACH(queue, i, rows, scale_row_of_b(pass, i));
}

static void scale_rows(rap_queue *queue, int64_t rows, rap_pass pass)
{
    RAP_FOR_EACH(queue, i, rows,
                 ((rap_value *)pass.result)[i] =
                     row_result(pass, operands_of(pass, i), from_real(0)));
}

static void empty_pass(rap_queue *queue, int64_t rows, rap_pass pass)
{
    (pass.scaled_rows ? scale_nodes : scale_rows)(queue, rows, pass);
}

#ifdef __cplusplus
#include "compact/kernels/gpu_fill.hip"
#include "compact/kernels/gpu_nodes.hip"
#include "compact/kernels/gpu_pass.hip"
#else
#include "compact/kernels/cpu_fill.h"
#include "compact/kernels/cpu_links.h"
#include "compact/kernels/cpu_nodes.h"
#endif

static void csr_pass(rap_queue *queue, rap_view a, rap_pass pass)
{
    RAP_FOR_EACH_ROW_SUM(queue, TERM_PRODUCT, a, (const rap_value *)pass.x, i, sum,
                         ((rap_value *)pass.result)[i] =
                             row_result(pass, operands_of(pass, i), sum));
}

static rap_scalar add_block_sums(rap_queue *queue, int64_t blocks, const void *block_sums)
{
    rap_wide sum;
    RAP_SUM(queue, rap_wide, sum, block, blocks, ((const rap_wide *)block_sums)[block]);
    const rap_scalar result = {real_part(sum), imaginary_part(sum), NULL};
    return result;
}

static rap_by_place add_bundle_sums(rap_queue *queue, int64_t n, const void *block_sums)
{
    rap_by_place sums;
    RAP_SUM_BY_PLACE(queue, sums, k, place, n, ((const rap_wide *)block_sums)[k]);
    return sums;
}

RAP_KERNEL_TABLE(rap_compact_value_kernels) = {
    .fill_values = fill_values,
    .total_rows = total_rows,
    .csr_pass = csr_pass,
    .empty_pass = empty_pass,
    .compact_pass = compact_pass,
    .run_links = run_links,
    .add_block_sums = add_block_sums,
    .fill_heads = fill_heads,
    .node_pass = node_pass,
    .bundle_pass = bundle_pass,
    .add_bundle_sums = add_bundle_sums,
};

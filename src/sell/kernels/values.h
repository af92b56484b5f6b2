/* Exports the value table of fused SpMVs and SELL copies. */
#include "backend/places.h"
#include "sell/kernels/nodes.h"

static void scale_nodes(rap_queue *queue, int64_t rows, rap_fused_spmv spmv)
{
    RAP_FOR_EACH(queue, i, rows, scale_row_of_b(spmv, i));
}

static void scale_rows(rap_queue *queue, int64_t rows, rap_fused_spmv spmv)
{
    RAP_FOR_EACH(queue, i, rows,
                 ((rap_value *)spmv.result)[i] =
                     row_result(spmv, operands_of(spmv, i), from_real(0)));
}

static void zero_spmv(rap_queue *queue, int64_t rows, rap_fused_spmv spmv)
{
    (spmv.scale_block_size ? scale_nodes : scale_rows)(queue, rows, spmv);
}

#ifdef __cplusplus
#include "sell/kernels/gpu_fill.hip"
#include "sell/kernels/gpu_nodes.hip"
#include "sell/kernels/gpu_spmv.hip"
#else
#include "sell/kernels/cpu_fill.h"
#include "sell/kernels/cpu_nodes.h"
#include "sell/kernels/cpu_pipeline.h"
#endif

static void csr_spmv(rap_queue *queue, rap_local_csr a, rap_fused_spmv spmv)
{
    RAP_FOR_EACH_ROW_SUM(queue, TERM_PRODUCT, a, (const rap_value *)spmv.x, i, sum,
                         ((rap_value *)spmv.result)[i] =
                             row_result(spmv, operands_of(spmv, i), sum));
}

static rap_scalar add_panel_sums(rap_queue *queue, int64_t panels, const void *panel_sums)
{
    rap_wide sum;
    RAP_SUM(queue, rap_wide, sum, panel, panels, ((const rap_wide *)panel_sums)[panel]);
    const rap_scalar result = {real_part(sum), imaginary_part(sum), NULL};
    return result;
}

static rap_by_place add_multivector_sums(rap_queue *queue, int64_t n, const void *panel_sums)
{
    rap_by_place sums;
    RAP_SUM_BY_PLACE(queue, sums, k, place, n, ((const rap_wide *)panel_sums)[k]);
    return sums;
}

RAP_KERNEL_TABLE(rap_sell_value_kernels) = {
    .fill_values = fill_values,
    .total_rows = total_rows,
    .csr_spmv = csr_spmv,
    .zero_spmv = zero_spmv,
    .sell_spmv = sell_spmv,
    .run_stages = run_stages,
    .add_panel_sums = add_panel_sums,
    .fill_high_words = fill_high_words,
    .node_spmv = node_spmv,
    .multivector_spmv = multivector_spmv,
    .add_multivector_sums = add_multivector_sums,
};

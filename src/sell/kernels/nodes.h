/* What the SpMVs over a matrix with nodes share. */
#ifndef RAP_SELL_KERNELS_NODES_H
#define RAP_SELL_KERNELS_NODES_H

#include "sell/kernels/spmv.h"

typedef enum value_source { FROM_VALUES, FROM_HIGH_WORDS, BY_ROUNDING } value_source;

typedef struct node_job {
    csr pattern; /* with the matrix's values */
    const uint32_t *high_words;
    rap_node_shape shape;
    rap_fused_spmv spmv;
} node_job;

static inline node_job node_job_of(rap_local_csr a, rap_node_copy copy, rap_fused_spmv spmv)
{
    copy.pattern.values = a.values;
    const node_job job = {typed(copy.pattern), copy.high_words, a.nodes, spmv};
    return job;
}

static inline value_source source_for(rap_node_copy copy, rap_fused_spmv spmv)
{
    if (!TYPE_HAS_LOW_WORDS || !spmv.is_rounded)
        return FROM_VALUES;
    return copy.high_words ? FROM_HIGH_WORDS : BY_ROUNDING;
}

RAP_FN rap_value value_from(value_source source, const rap_value *values,
                            const uint32_t *high_words, int64_t k)
{
    if (source == FROM_HIGH_WORDS)
        return stored_value(high_words + k * WORDS, NULL, 0);
    return source == BY_ROUNDING ? rounded(values[k]) : values[k];
}

/* Row i's operands, without the scale if that is a node's matrix. */
RAP_FN row_operands node_operands(rap_fused_spmv spmv, int64_t i)
{
    spmv.scales = spmv.scale_block_size ? NULL : spmv.scales;
    return operands_of(spmv, i);
}

/* Row i of its node's matrix times the node's residuals. */
RAP_FN rap_value scale_by_node(rap_fused_spmv spmv, int32_t size, const rap_value *residuals,
                               int64_t i)
{
    const rap_value *scales = (const rap_value *)spmv.scales + i * size;
    rap_value sum = from_real(0);
    for (int32_t k = 0; k < size; k++)
        sum += scales[k] * residuals[k];
    return sum;
}

RAP_FN void scale_row_of_b(rap_fused_spmv spmv, int64_t i)
{
    const rap_value *b = (const rap_value *)spmv.b + (i - i % spmv.scale_block_size);
    ((rap_value *)spmv.result)[i] =
        (rap_real)spmv.alpha * scale_by_node(spmv, spmv.scale_block_size, b, i) +
        node_operands(spmv, i).rest;
}

static void sum_entries(rap_queue *queue, rap_local_csr a, void *sums)
{
    RAP_FOR_EACH_ROW_SUM(queue, TERM_ENTRY, a, NULL, i, sum, ((rap_value *)sums)[i] = sum);
}

static void sum_sizes(rap_queue *queue, rap_local_csr a, void *sizes)
{
    RAP_FOR_EACH_ROW_SUM(queue, TERM_SIZE, a, NULL, i, sum, ((rap_value *)sizes)[i] = sum);
}

static void fill_high_words(rap_queue *queue, rap_local_csr a, uint32_t *high_words,
                            rap_row_totals totals)
{
    if (high_words)
        RAP_FOR_EACH(queue, k, a.nnz,
                     (void)store_value(typed(a).values[k], high_words + k * WORDS, NULL, 0));
    if (totals.sums)
        sum_entries(queue, a, totals.sums);
    if (totals.sizes)
        sum_sizes(queue, a, totals.sizes);
}

#endif

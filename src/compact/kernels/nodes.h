/* What the passes over a matrix with nodes share. */
#ifndef RAP_COMPACT_KERNELS_NODES_H
#define RAP_COMPACT_KERNELS_NODES_H

#include "compact/kernels/pass.h"

typedef enum value_source { FROM_VALUES, FROM_HEADS, BY_ROUNDING } value_source;

typedef struct node_job {
    csr pattern; /* with the matrix's values */
    const uint32_t *heads;
    rap_node_shape shape;
    rap_pass pass;
} node_job;

static inline node_job node_job_of(rap_view a, rap_node_copy copy, rap_pass pass)
{
    copy.pattern.values = a.values;
    const node_job job = {typed(copy.pattern), copy.heads, a.nodes, pass};
    return job;
}

static inline value_source source_for(rap_node_copy copy, rap_pass pass)
{
    if (!CAN_HAVE_TAILS || !pass.is_rounded)
        return FROM_VALUES;
    return copy.heads ? FROM_HEADS : BY_ROUNDING;
}

RAP_FN rap_value value_from(value_source source, const rap_value *values, const uint32_t *heads,
                            int64_t k)
{
    if (source == FROM_HEADS)
        return stored_value(heads + k * WORDS, NULL, 0);
    return source == BY_ROUNDING ? rounded(values[k]) : values[k];
}

/* Row i's operands, without the scale if that is a node's matrix. */
RAP_FN row_operands node_operands(rap_pass pass, int64_t i)
{
    pass.scales = pass.scaled_rows ? NULL : pass.scales;
    return operands_of(pass, i);
}

/* Row i of its node's matrix times the node's residuals. */
RAP_FN rap_value scale_by_node(rap_pass pass, int32_t size, const rap_value *residuals, int64_t i)
{
    const rap_value *scales = (const rap_value *)pass.scales + i * size;
    rap_value sum = from_real(0);
    for (int32_t k = 0; k < size; k++)
        sum += scales[k] * residuals[k];
    return sum;
}

RAP_FN void scale_row_of_b(rap_pass pass, int64_t i)
{
    const rap_value *b = (const rap_value *)pass.b + (i - i % pass.scaled_rows);
    ((rap_value *)pass.result)[i] =
        (rap_real)pass.step * scale_by_node(pass, pass.scaled_rows, b, i) +
        node_operands(pass, i).rest;
}

static void sum_entries(rap_queue *queue, rap_view a, void *sums)
{
    RAP_FOR_EACH_ROW_SUM(queue, TERM_ENTRY, a, NULL, i, sum, ((rap_value *)sums)[i] = sum);
}

static void sum_sizes(rap_queue *queue, rap_view a, void *sizes)
{
    RAP_FOR_EACH_ROW_SUM(queue, TERM_SIZE, a, NULL, i, sum, ((rap_value *)sizes)[i] = sum);
}

static void fill_heads(rap_queue *queue, rap_view a, uint32_t *heads, rap_row_totals totals)
{
    if (heads)
        RAP_FOR_EACH(queue, k, a.nnz,
                     (void)store_value(typed(a).values[k], heads + k * WORDS, NULL, 0));
    if (totals.sums)
        sum_entries(queue, a, totals.sums);
    if (totals.sizes)
        sum_sizes(queue, a, totals.sizes);
}

#endif

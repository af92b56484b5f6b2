/* The pattern kernels that every method shares; exports their table. */
#include "amg/operator/kernels.h"
#include "backend/kernel.h"

static void find_diagonal(rap_queue *queue, rap_local_csr a, void *positions)
{
    RAP_FOR_EACH(queue, i, a.rows,
                 ((rap_offset *)positions)[i] = (rap_offset)find_entry(typed(a), a.sorted, i, i));
}

static void label_blocks(rap_queue *queue, int64_t n, int64_t block_size, void *to)
{
    RAP_FOR_EACH(queue, i, n, ((rap_index *)to)[i] = (rap_index)(i / block_size));
}

static void compose_labels(rap_queue *queue, int64_t n, const void *labels, const void *through,
                           void *to)
{
    const rap_index *label = (const rap_index *)labels;
    RAP_FOR_EACH(queue, i, n, ((rap_index *)to)[i] = label[((const rap_index *)through)[i]]);
}

static void interleave_kinds(rap_queue *queue, int64_t n, int64_t block_size, int32_t *kinds)
{
    RAP_FOR_EACH(queue, i, n, kinds[i] = (int32_t)(i % block_size));
}

static void inherit_kinds(rap_queue *queue, rap_local_csr r, const int32_t *finer, int32_t *kinds)
{
    RAP_FOR_EACH(queue, i, r.rows, kinds[i] = finer[typed(r).columns[typed(r).offsets[i]]]);
}

RAP_KERNEL_TABLE(rap_operator_pattern_kernels) = {
    .find_diagonal = find_diagonal,
    .label_blocks = label_blocks,
    .compose_labels = compose_labels,
    .interleave_kinds = interleave_kinds,
    .inherit_kinds = inherit_kinds,
};

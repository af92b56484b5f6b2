/* Exports the hierarchy's pattern table, with the few kernels that belong to no one method. */
#include "amg/kernels.h"
#include "backend/kernel.h"

#include "amg/kernels/colouring.h"
#include "amg/kernels/pmis.h"
#include "amg/kernels/roots.h"

static void find_diagonal(rap_queue *queue, rap_view a, void *positions)
{
    RAP_FOR_EACH(queue, i, a.rows,
                 ((rap_offset *)positions)[i] = (rap_offset)find_entry(typed(a), a.sorted, i, i));
}

RAP_FN rap_offset thinned_length(csr a, int64_t limit, int64_t i)
{
    return row_length(a, i) > limit ? 1 : row_length(a, i);
}

static void count_thinned(rap_queue *queue, rap_view a, int64_t limit, rap_view thinned)
{
    RAP_FOR_EACH(queue, i, a.rows, typed(thinned).offsets[i] = thinned_length(typed(a), limit, i));
}

RAP_FN void fill_thinned_row(csr a, csr thinned, int64_t i)
{
    const bool whole = row_length(thinned, i) == row_length(a, i);
    for (rap_offset n = 0; n < row_length(thinned, i); n++)
        thinned.columns[thinned.offsets[i] + n] =
            whole ? a.columns[a.offsets[i] + n] : (rap_index)i;
}

static void fill_thinned(rap_queue *queue, rap_view a, rap_view thinned)
{
    RAP_FOR_EACH(queue, i, a.rows, fill_thinned_row(typed(a), typed(thinned), i));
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

RAP_KERNEL_TABLE(rap_amg_pattern_kernels) = {
    .find_diagonal = find_diagonal,
    .start_splitting = start_splitting,
    .split_round = split_round,
    .mark_coarse = mark_coarse,
    .mark_given = mark_given,
    .start_roots = start_roots,
    .root_round = root_round,
    .label_roots = label_roots,
    .colour_round = colour_round,
    .label_colours = label_colours,
    .count_thinned = count_thinned,
    .fill_thinned = fill_thinned,
    .label_blocks = label_blocks,
    .compose_labels = compose_labels,
};

/* Keeps the largest entries of each row of P, scaled to the row's old sum. */
#ifndef RAP_AMG_CLASSICAL_KERNELS_TRUNCATION_H
#define RAP_AMG_CLASSICAL_KERNELS_TRUNCATION_H

#include "amg/coarsen/kernels/numbering.h"
#include "backend/kernel.h"

static void count_truncated(rap_queue *queue, rap_local_csr full, const void *coarse, int64_t limit,
                            rap_local_csr p)
{
    RAP_FOR_EACH(queue, i, p.rows,
                 typed(p).offsets[i] = is_coarse(coarse, i)
                                           ? 1
                                           : (rap_offset)min64(limit, row_length(typed(full), i)));
}

/* Orders a row's entries by size, as single precision sees it, and then by column. Weights that
 * differ by rounding alone thus mostly tie, and both back ends keep the same ones. */
RAP_FN uint64_t rank_of(csr full, rap_offset k)
{
    const float size = (float)magnitude(widen(full.values[k]));
    uint32_t bits;
    __builtin_memcpy(&bits, &size, sizeof bits);
    return (uint64_t)bits << 32 | (uint32_t)~full.columns[k];
}

/* Each pass over the row finds the next few ranks, in descending order. */
enum { RANKS_PER_PASS = 4 };

RAP_FN void insert_rank(uint64_t *greatest, uint64_t rank)
{
    for (int n = 0; n < RANKS_PER_PASS; n++) {
        const uint64_t old = greatest[n];
        greatest[n] = rank > old ? rank : old;
        rank = rank > old ? old : rank;
    }
}

RAP_FN uint64_t least_kept_rank(csr full, int64_t i, rap_offset kept)
{
    uint64_t above = UINT64_MAX;
    for (; kept > 0; kept -= RANKS_PER_PASS) {
        uint64_t greatest[RANKS_PER_PASS] = {0};
        for (rap_offset k = full.offsets[i]; k < full.offsets[i + 1]; k++) {
            const uint64_t rank = rank_of(full, k);
            insert_rank(greatest, rank < above ? rank : 0);
        }
        for (int n = 0; n < RANKS_PER_PASS; n++)
            above = n < kept ? greatest[n] : above;
    }
    return above;
}

RAP_FN void sort_row(csr p, int64_t i)
{
    const rap_offset begin = p.offsets[i];
    for (rap_offset k = begin; k < p.offsets[i + 1]; k++) {
        const rap_index column = p.columns[k];
        const rap_value value = p.values[k];
        rap_offset at = k;
        for (; at > begin && p.columns[at - 1] > column; at--) {
            p.columns[at] = p.columns[at - 1];
            p.values[at] = p.values[at - 1];
        }
        p.columns[at] = column;
        p.values[at] = value;
    }
}

RAP_FN void scale_row_to(csr p, int64_t i, rap_value sum)
{
    rap_value kept_sum = 0;
    for (rap_offset k = p.offsets[i]; k < p.offsets[i + 1]; k++)
        kept_sum += p.values[k];
    const rap_value scale = kept_sum == 0 ? 1 : sum / kept_sum;
    for (rap_offset k = p.offsets[i]; k < p.offsets[i + 1]; k++)
        p.values[k] *= scale;
}

/* Fills a row of P, sorted. Returns whether entries were dropped. */
RAP_FN bool keep_largest(csr full, csr p, int64_t i)
{
    const rap_offset end = p.offsets[i + 1];
    rap_offset next = p.offsets[i];
    const bool loses_some = end - next < row_length(full, i);
    const uint64_t least = loses_some ? least_kept_rank(full, i, end - next) : 0;
    for (rap_offset k = full.offsets[i]; next < end; k++)
        next =
            append_if(alone(), rank_of(full, k) >= least, p, next, full.columns[k], full.values[k]);
    sort_row(p, i);
    return loses_some;
}

RAP_FN void truncate_row(csr full, const rap_value *sums, csr p, int64_t i)
{
    if (keep_largest(full, p, i))
        scale_row_to(p, i, sums[i]);
}

static void fill_truncated(rap_queue *queue, rap_local_csr full, const void *sums, rap_local_csr p)
{
    RAP_FOR_EACH(queue, i, p.rows, truncate_row(typed(full), (const rap_value *)sums, typed(p), i));
}

#endif

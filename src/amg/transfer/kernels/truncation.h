/* Keeps the largest entries of each fine row of P, scaled to the row's old sum, and adds the coarse
 * rows. */
#ifndef RAP_AMG_TRANSFER_KERNELS_TRUNCATION_H
#define RAP_AMG_TRANSFER_KERNELS_TRUNCATION_H

#include "amg/transfer/kernels/interpolation.h"
#include "backend/kernel.h"

static void count_truncated(rap_queue *queue, const void *coarse, rap_view full, int64_t limit,
                            rap_view p)
{
    RAP_FOR_EACH(queue, i, p.rows,
                 typed(p).offsets[i] = is_coarse((const rap_offset *)coarse, i) +
                                       (rap_offset)min64(limit, row_length(typed(full), i)));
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

RAP_FN void sort_and_scale(csr p, int64_t i, rap_value scale)
{
    const rap_offset begin = p.offsets[i];
    for (rap_offset k = begin; k < p.offsets[i + 1]; k++) {
        const rap_index column = p.columns[k];
        const rap_value value = scale * p.values[k];
        rap_offset at = k;
        for (; at > begin && p.columns[at - 1] > column; at--) {
            p.columns[at] = p.columns[at - 1];
            p.values[at] = p.values[at - 1];
        }
        p.columns[at] = column;
        p.values[at] = value;
    }
}

RAP_FN void truncate_row(const rap_offset *coarse, csr full, csr p, int64_t i)
{
    const rap_offset end = p.offsets[i + 1];
    rap_offset next = p.offsets[i];
    if (is_coarse(coarse, i)) {
        p.columns[next] = (rap_index)coarse[i];
        p.values[next] = 1;
        return;
    }
    const uint64_t least =
        end - next < row_length(full, i) ? least_kept_rank(full, i, end - next) : 0;
    rap_value kept_sum = 0;
    rap_value sum = 0;
    rap_offset k = full.offsets[i];
    for (; next < end; k++) {
        const int kept = rank_of(full, k) >= least;
        kept_sum += (rap_value)kept * full.values[k];
        sum += full.values[k];
        next = append_if(alone(), kept, p, next, full.columns[k], full.values[k]);
    }
    for (; k < full.offsets[i + 1]; k++)
        sum += full.values[k];
    sort_and_scale(p, i, kept_sum == 0 ? 1 : sum / kept_sum);
}

static void fill_truncated(rap_queue *queue, const void *coarse, rap_view full, rap_view p)
{
    RAP_FOR_EACH(queue, i, p.rows,
                 truncate_row((const rap_offset *)coarse, typed(full), typed(p), i));
}

#endif

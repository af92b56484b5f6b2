/* RAP_FOR_EACH_ROW_SUM on OpenMP: the threads take rows with equal numbers of entries. */
#ifndef RAP_BACKEND_CPU_ROW_SUMS_H
#define RAP_BACKEND_CPU_ROW_SUMS_H

#include "backend/rows.h"

/* The first row that has at least `work` before it, counting one for each row and entry. */
static inline int64_t row_at_work(csr a, int64_t work)
{
    int64_t begin = 0;
    int64_t end = a.rows;
    while (begin < end) {
        const int64_t middle = begin + (end - begin) / 2;
        if (a.offsets[middle] + middle < work)
            begin = middle + 1;
        else
            end = middle;
    }
    return begin;
}

static inline span unskipped_work(rap_local_csr a)
{
    const rap_offset *offsets = (const rap_offset *)a.offsets;
    const int64_t end = a.rows - a.skipped_after;
    return (span){offsets[a.skipped_before] + a.skipped_before, offsets[end] + end};
}

static inline int64_t unskipped_entries(rap_local_csr a)
{
    const span work = unskipped_work(a);
    return work.end - work.begin - unskipped_rows(a);
}

static inline span rows_of_this_thread(rap_local_csr a)
{
    const span all = unskipped_work(a);
    const span work =
        split_evenly(all.end - all.begin, omp_get_thread_num(), omp_get_num_threads());
    return (span){row_at_work(typed(a), all.begin + work.begin),
                  row_at_work(typed(a), all.begin + work.end)};
}

RAP_FN rap_value term_at(int kind, csr a, const rap_value *x, int64_t k)
{
    return row_term(kind, a.values[k], x, a.columns[k]);
}

RAP_FN rap_value plain_sum(int kind, csr a, const rap_value *x, int64_t i)
{
    rap_value sum = 0;
    for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
        sum += term_at(kind, a, x, k);
    return sum;
}

/* Rows are short, so their loops cost as much as their terms. Each chunk of rows chooses a way to
 * avoid that. The chunks do not depend on the number of threads, so the bits do not either. */
enum { SUM_CHUNK_ROWS = 32, TERMS_AT_ONCE = 4 };

RAP_FN bool have_one_length(csr a, span rows)
{
    const rap_offset length = row_length(a, rows.begin);
    if (a.offsets[rows.end] - a.offsets[rows.begin] != (rows.end - rows.begin) * length)
        return false;
    rap_offset differences = 0;
    for (int64_t i = rows.begin; i < rows.end; i++)
        differences |= row_length(a, i) ^ length;
    return differences == 0;
}

/* The plain sums of rows of one length, which share their loop. */
RAP_FN void sum_side_by_side(int kind, csr a, const rap_value *x, int64_t i, rap_value *sums)
{
    const int64_t length = row_length(a, i);
    rap_value running[TERMS_AT_ONCE] = {0};
    for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
        for (int row = 0; row < TERMS_AT_ONCE; row++)
            running[row] += term_at(kind, a, x, k + row * length);
    for (int row = 0; row < TERMS_AT_ONCE; row++)
        sums[row] = running[row];
}

#if RAP_COMPLEX
#define masked_sum plain_sum
#else
typedef rap_real term_pair __attribute__((vector_size(2 * sizeof(rap_real))));
typedef __typeof__((term_pair){0} < 0) pair_mask;

RAP_FN term_pair two_terms(int kind, csr a, const rap_value *x, int64_t k)
{
    if (kind == TERM_PRODUCT)
        return (term_pair){a.values[k], a.values[k + 1]} *
               (term_pair){x[a.columns[k]], x[a.columns[k + 1]]};
    return (term_pair){term_at(kind, a, x, k), term_at(kind, a, x, k + 1)};
}

/* Reads on past the row's end, and masks that out, to have no branch on the number of last terms.
 */
RAP_FN rap_value masked_sum(int kind, csr a, const rap_value *x, int64_t i)
{
    static const pair_mask masks[TERMS_AT_ONCE + 1][2] = {
        {{0}}, {{-1, 0}}, {{-1, -1}}, {{-1, -1}, {-1, 0}}, {{-1, -1}, {-1, -1}}};
    const int64_t end = a.offsets[i + 1];
    int64_t k = a.offsets[i];
    term_pair low = {0};
    term_pair high = {0};
    for (; k + TERMS_AT_ONCE < end; k += TERMS_AT_ONCE) {
        low += two_terms(kind, a, x, k);
        high += two_terms(kind, a, x, k + 2);
    }
    low += (term_pair)((pair_mask)two_terms(kind, a, x, k) & masks[end - k][0]);
    high += (term_pair)((pair_mask)two_terms(kind, a, x, k + 2) & masks[end - k][1]);
    low += high;
    return low[0] + low[1];
}
#endif

/* Sums the rows from `i` to the end of its chunk or of the thread's rows, and returns that end. */
RAP_FN int64_t sum_chunk(int kind, csr a, const rap_value *x, int64_t i, int64_t limit,
                         rap_value *restrict sums)
{
    const int64_t first = i - i % SUM_CHUNK_ROWS;
    const span chunk = {first, min64(first + SUM_CHUNK_ROWS, a.rows)};
    const int64_t end = min64(chunk.end, limit);
    if (have_one_length(a, chunk)) {
        for (; i + TERMS_AT_ONCE <= end; i += TERMS_AT_ONCE, sums += TERMS_AT_ONCE)
            sum_side_by_side(kind, a, x, i, sums);
    } else if (a.offsets[chunk.end] <= a.nnz - TERMS_AT_ONCE) {
        for (; i < end; i++)
            *sums++ = masked_sum(kind, a, x, i);
    }
    for (; i < end; i++)
        *sums++ = plain_sum(kind, a, x, i);
    return end;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared names and statements */
#define RAP_FOR_EACH_ROW_SUM(queue, kind, a, x, i, sum, call)                                      \
    RAP_PRAGMA(omp parallel num_threads(threads_for(queue, unskipped_entries(a) / 8))              \
                   RAP_BY_VALUE)                                                                   \
    {                                                                                              \
        const csr matrix_ = typed(a);                                                              \
        const span rows_ = rows_of_this_thread(a);                                                 \
        for (int64_t i = rows_.begin; i < rows_.end;) {                                            \
            rap_value sums_[SUM_CHUNK_ROWS];                                                       \
            const int64_t end_ = sum_chunk(kind, matrix_, x, i, rows_.end, sums_);                 \
            for (const rap_value *next_ = sums_; i < end_; i++) {                                  \
                const rap_value sum = *next_++;                                                    \
                call;                                                                              \
            }                                                                                      \
        }                                                                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#endif

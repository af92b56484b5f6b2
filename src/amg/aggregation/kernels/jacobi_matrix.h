/* The matrix that smooths the tentative prolongator. */
#ifndef RAP_AMG_AGGREGATION_KERNELS_JACOBI_MATRIX_H
#define RAP_AMG_AGGREGATION_KERNELS_JACOBI_MATRIX_H

#include "amg/aggregation/kernels.h"
#include "backend/kernel.h"

RAP_FN rap_offset thinned_length(csr a, int64_t limit, int64_t i)
{
    return row_length(a, i) > limit ? 1 : row_length(a, i);
}

static void count_thinned(rap_queue *queue, rap_local_csr a, int64_t limit, rap_local_csr thinned)
{
    RAP_FOR_EACH(queue, i, a.rows, typed(thinned).offsets[i] = thinned_length(typed(a), limit, i));
}

RAP_FN void fill_thinned_row(csr a, csr thinned, int64_t i, subgroup sg)
{
    const rap_offset length = row_length(thinned, i);
    const bool whole = length == row_length(a, i);
    for (int64_t n = sg.lane; n < length; n += sg.size)
        thinned.columns[thinned.offsets[i] + n] =
            whole ? a.columns[a.offsets[i] + n] : (rap_index)i;
}

static void fill_thinned(rap_queue *queue, rap_local_csr a, rap_local_csr thinned)
{
    RAP_FOR_EACH_ROW(queue, a, i, sg, fill_thinned_row(typed(a), typed(thinned), i, sg));
}

typedef struct filtered_row {
    rap_value diagonal;
    rap_value dropped;       /* the other entries, times the mode */
    double off_diagonal_sum; /* balanced, as in the l1 diagonal */
} filtered_row;

/* Whether the member's column is in the rest of s's row, from `next` to `end`. It can only be
 * behind those of the members before it. */
RAP_FN bool is_kept(csr s, rap_offset next, rap_offset end, rap_index column, subgroup sg)
{
    int64_t at = min64(next + sg.lane, end - 1);
    while (at >= next && s.columns[at] != column)
        at--;
    return at >= next;
}

RAP_FN void note_entry(rap_jacobi_job job, int64_t i, rap_index j, rap_value entry, bool kept,
                       filtered_row *row)
{
    const rap_value balance = ((const rap_value *)job.balance)[j];
    if (kept && j == i)
        row->diagonal = entry;
    else if (kept)
        row->off_diagonal_sum += magnitude(widen(entry)) * real_of(balance);
    else if (!is_zero(balance)) /* a fixed unknown has no error to interpolate */
        row->dropped += entry * ((const rap_value *)job.mode)[j];
}

/* Copies the kept ones of the row's entries before `end` into s. */
RAP_FN filtered_row filter_row(rap_jacobi_job job, int64_t i, rap_offset end, subgroup sg)
{
    const csr a = typed(job.a);
    const csr s = typed(job.s);
    const bool is_whole = row_length(s, i) == row_length(a, i);
    const rap_offset s_end = s.offsets[i + 1];
    filtered_row row = {from_real(0), from_real(0), 0};
    rap_offset next = s.offsets[i];
    for (int64_t k = a.offsets[i] + sg.lane; subgroup_goes_on(sg, k < end); k += sg.size) {
        const rap_index j = k < end ? a.columns[k] : 0;
        const rap_value entry = k < end ? a.values[k] : from_real(0);
        const bool kept = k < end && (is_whole || is_kept(s, next, s_end, j, sg));
        const rap_offset at = subgroup_place(sg, kept, &next);
        if (k < end)
            note_entry(job, i, j, entry, kept, &row);
        if (kept)
            s.values[at] = entry;
    }
    subgroup_barrier(sg);
    const filtered_row whole = {subgroup_sum(sg, row.diagonal), subgroup_sum(sg, row.dropped),
                                subgroup_sum_real(sg, row.off_diagonal_sum)};
    return whole;
}

RAP_FN rap_wide lumped_diagonal(filtered_row row, const rap_value *mode, int64_t i)
{
    if (is_zero(row.dropped) || is_zero(mode[i]))
        return widen(row.diagonal);
    return widen(row.diagonal) +
           widen(row.dropped) * inverse_with_phase(widen(mode[i]), magnitude(widen(mode[i])));
}

/* An entry of s from that of inverse(D) A. */
RAP_FN rap_value damped(rap_value entry, bool is_diagonal, double damping)
{
    return from_real(is_diagonal) - (rap_real)damping * entry;
}

RAP_FN void jacobi_row(rap_jacobi_job job, int64_t i, subgroup sg)
{
    const csr s = typed(job.s);
    const rap_offset end = s.offsets[i + 1];
    const bool is_unsmoothed = row_length(s, i) == 1;
    const filtered_row row =
        filter_row(job, i, is_unsmoothed ? 0 : typed(job.a).offsets[i + 1], sg);
    const rap_wide diagonal = lumped_diagonal(row, (const rap_value *)job.mode, i);
    /* The phase is that of the diagonal before lumping, which may have emptied it. */
    const rap_wide phase = widen(row.diagonal);
    const double l1 = magnitude(diagonal) + row.off_diagonal_sum * sqrt(magnitude(phase));
    const rap_value scale =
        l1 > 0 && magnitude(phase) > 0 ? narrow(inverse_with_phase(phase, l1)) : from_real(0);
    for (int64_t k = s.offsets[i] + sg.lane; k < end; k += sg.size) {
        const bool is_diagonal = is_unsmoothed || s.columns[k] == i;
        const rap_value entry = scale * (is_diagonal ? narrow(diagonal) : s.values[k]);
        s.values[k] = job.damping > 0 ? damped(entry, is_diagonal, job.damping) : entry;
    }
}

/* A subgroup's size orders its sums, so it must not depend on the rank's share of the rows. It is
 * halved as by with_half_subgroups. */
static void jacobi_matrix(rap_queue *queue, rap_jacobi_job job)
{
    rap_local_csr for_subgroups = job.a;
    for_subgroups.nnz = job.a.rows * (job.mean_length / 2);
    RAP_FOR_EACH_ROW(queue, for_subgroups, i, sg, jacobi_row(job, i, sg));
}

RAP_FN void damp_row(csr s, double damping, int64_t i, subgroup sg)
{
    const rap_offset end = s.offsets[i + 1];
    const bool is_unsmoothed = row_length(s, i) == 1;
    for (int64_t k = s.offsets[i] + sg.lane; k < end; k += sg.size)
        s.values[k] = damped(s.values[k], is_unsmoothed || s.columns[k] == i, damping);
}

static void damp(rap_queue *queue, rap_local_csr s, double damping)
{
    RAP_FOR_EACH_ROW(queue, s, i, sg, damp_row(typed(s), damping, i, sg));
}

#endif

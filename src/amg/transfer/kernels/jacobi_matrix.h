/* The matrix that smooths the tentative prolongator. */
#ifndef RAP_AMG_TRANSFER_KERNELS_JACOBI_MATRIX_H
#define RAP_AMG_TRANSFER_KERNELS_JACOBI_MATRIX_H

#include "amg/transfer/kernels.h"
#include "backend/kernel.h"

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

typedef struct filtered_row {
    rap_offset diagonal_at;
    rap_wide diagonal;
    double off_diagonal_sum; /* balanced, as in the l1 diagonal */
} filtered_row;

/* Copies the row's kept entries into s, and lumps the others into its diagonal. */
RAP_FN filtered_row filter_row(rap_jacobi_job job, int64_t i)
{
    const csr a = typed(job.a);
    const csr s = typed(job.s);
    const rap_value *mode = (const rap_value *)job.mode;
    const rap_value *balance = (const rap_value *)job.balance;
    filtered_row row = {-1, make_wide(0, 0), 0};
    rap_value dropped = from_real(0);
    rap_offset next = s.offsets[i];
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++) {
        const rap_index j = a.columns[k];
        if (next == s.offsets[i + 1] || s.columns[next] != j) {
            if (!is_zero(balance[j])) /* a fixed unknown has no error to interpolate */
                dropped += a.values[k] * mode[j];
            continue;
        }
        if (j == i)
            row.diagonal_at = next;
        else
            row.off_diagonal_sum += magnitude(widen(a.values[k])) * real_part(widen(balance[j]));
        s.values[next++] = a.values[k];
    }
    if (row.diagonal_at >= 0)
        row.diagonal = widen(s.values[row.diagonal_at]);
    if (!is_zero(dropped) && !is_zero(mode[i]))
        row.diagonal +=
            widen(dropped) * inverse_with_phase(widen(mode[i]), magnitude(widen(mode[i])));
    return row;
}

RAP_FN void jacobi_row(rap_jacobi_job job, int64_t i)
{
    const csr s = typed(job.s);
    if (row_length(s, i) == 1) {
        s.values[s.offsets[i]] = from_real(1);
        return;
    }
    const filtered_row row = filter_row(job, i);
    if (row.diagonal_at < 0)
        return;
    /* The phase is that of the diagonal before lumping, which may have emptied it. */
    const rap_wide phase = widen(s.values[row.diagonal_at]);
    const double unbalance = sqrt(magnitude(phase));
    const double l1 = magnitude(row.diagonal) + row.off_diagonal_sum * unbalance;
    const rap_value scale = l1 > 0 && magnitude(phase) > 0
                                ? narrow(-job.damping * inverse_with_phase(phase, l1))
                                : from_real(0);
    for (rap_offset k = s.offsets[i]; k < s.offsets[i + 1]; k++)
        s.values[k] = scale * s.values[k];
    s.values[row.diagonal_at] = from_real(1) + scale * narrow(row.diagonal);
}

static void jacobi_matrix(rap_queue *queue, rap_jacobi_job job)
{
    RAP_FOR_EACH(queue, i, job.a.rows, jacobi_row(job, i));
}

#endif

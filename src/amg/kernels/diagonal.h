/* The smoothers' diagonal, and the check of a level's values that comes with it.
 *
 * For any positive weights w, the l1 diagonal d_i = sum_j |a_ij| w_j / w_i bounds A, so that the
 * spectrum of inverse(D) A lies in (0, 1]. It takes the sign, or phase, of a_ii. */
#ifndef RAP_AMG_KERNELS_DIAGONAL_H
#define RAP_AMG_KERNELS_DIAGONAL_H

RAP_FN rap_wide diagonal_of(csr a, const rap_offset *positions, int64_t i)
{
    return positions[i] < 0 ? make_wide(0, 0) : widen(a.values[positions[i]]);
}

RAP_FN bool is_finite(double size)
{
    return size <= RAP_REAL_MAX;
}

/* A bad diagonal gets 0, so that the fault shows in its own row alone. */
RAP_FN rap_value weight_for(double size)
{
    return from_real(size > 0 && is_finite(size) ? 1 / sqrt(size) : 0);
}

static void diagonal_weights(rap_queue *queue, rap_view a, const void *positions, void *weights)
{
    const rap_offset *at = (const rap_offset *)positions;
    RAP_FOR_EACH(queue, i, a.rows,
                 ((rap_value *)weights)[i] = weight_for(magnitude(diagonal_of(typed(a), at, i))));
}

/* The reciprocal of `size`, turned against the phase of `diagonal`. */
RAP_FN rap_wide inverse_with_phase(rap_wide diagonal, double size)
{
    if (!RAP_COMPLEX)
        return make_wide((real_part(diagonal) < 0 ? -1 : 1) / size, 0);
    return make_wide(real_part(diagonal), -imaginary_part(diagonal)) / magnitude(diagonal) / size;
}

/* What a coarse diagonal entry would be if nothing had cancelled in it. */
RAP_FN double size_before_cancelling(csr r, const rap_value *finer_inverse, int64_t i)
{
    double sum = 0;
    for (rap_offset k = r.offsets[i]; k < r.offsets[i + 1]; k++) {
        const double inverse = magnitude(widen(finer_inverse[r.columns[k]]));
        sum += inverse > 0 ? squared_magnitude(widen(r.values[k])) / inverse : 0;
    }
    return sum;
}

RAP_FN bool is_null_row(rap_diagonal_job job, double diagonal, int64_t i)
{
    if (!job.finer_inverse || row_length(typed(job.a), i) > job.max_null_row)
        return false;
    const double before =
        size_before_cancelling(typed(job.r), (const rap_value *)job.finer_inverse, i);
    return before > 0 && diagonal <= job.null_tolerance * before;
}

RAP_FN void invert_row(rap_diagonal_job job, double row_sum, int64_t i)
{
    const rap_wide diagonal = diagonal_of(typed(job.a), (const rap_offset *)job.positions, i);
    const double size = magnitude(diagonal);
    const uint64_t fault = (uint64_t)(job.a.rows - i) * RAP_FAULT_KINDS;
    rap_value *inverse = (rap_value *)job.inverse + i;
    *inverse = from_real(0);
    if (!is_finite(row_sum) || !is_finite(size)) {
        atomic_raise(job.fault, fault + RAP_FAULT_NOT_FINITE);
    } else if (!is_null_row(job, size, i)) {
        const double l1 = job.weights ? row_sum * sqrt(size) : row_sum;
        if (size == 0)
            atomic_raise(job.fault, fault + RAP_FAULT_NO_DIAGONAL);
        else
            *inverse = narrow(inverse_with_phase(diagonal, job.plain ? size : l1));
    }
}

static void invert_weighted(rap_queue *queue, rap_diagonal_job job)
{
    RAP_FOR_EACH_ROW_SUM(queue, TERM_WEIGHTED_SIZE, job.a, (const rap_value *)job.weights, i, sum,
                         invert_row(job, real_part(widen(sum)), i));
}

static void invert_diagonal(rap_queue *queue, rap_diagonal_job job)
{
    if (job.weights) {
        invert_weighted(queue, job);
        return;
    }
    RAP_FOR_EACH_ROW_SUM(queue, TERM_SIZE, job.a, NULL, i, sum,
                         invert_row(job, real_part(widen(sum)), i));
}

static double sum_l1_ratios(rap_queue *queue, rap_view a, const void *positions,
                            const void *inverse)
{
    double sum;
    RAP_SUM(queue, double, sum, i, a.rows,
            (double)row_length(typed(a), i) /
                magnitude(widen(((const rap_value *)inverse)[i]) *
                          diagonal_of(typed(a), (const rap_offset *)positions, i)));
    return sum;
}

#endif

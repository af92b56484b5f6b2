/* The l1 diagonal of a nonsymmetric system by unknown.
 *
 * One kind often drives another far more than it is driven, as a velocity does the vorticity on a
 * wall. Such an entry moves no eigenvalue, yet in the plain l1 diagonal it all but stops the
 * smoothing of its row. So an entry between two kinds counts as sqrt(|a_ij a_ji|), which is what a
 * scaling of the two can bring both down to. For a symmetric matrix that changes nothing. */
#ifndef RAP_AMG_SMOOTH_KERNELS_COUPLING_H
#define RAP_AMG_SMOOTH_KERNELS_COUPLING_H

#include "amg/smooth/kernels.h"
#include "backend/kernel.h"

RAP_FN double coupled_size(rap_local_csr local, rap_local_csr mirror, const int32_t *kinds,
                           int64_t i, int64_t k)
{
    const rap_index j = typed(local).columns[k];
    const double size = magnitude(widen(typed(local).values[k]));
    if (kinds[j] == kinds[i] || size == 0)
        return size;
    return sqrt(size) * sqrt(magnitude(widen(mirror_entry(local, mirror, i, j))));
}

RAP_FN rap_value inverse_by_kind(rap_local_csr local, rap_local_csr mirror, rap_diagonal diagonal,
                                 const int32_t *kinds, int64_t i)
{
    const csr a = typed(local);
    const rap_value *balance = (const rap_value *)diagonal.balance;
    const rap_wide own = diagonal_of(a, (const rap_offset *)diagonal.positions, i);
    if (is_zero(((const rap_value *)diagonal.inverse)[i]))
        return from_real(0);
    double sum = 0;
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++)
        sum += coupled_size(local, mirror, kinds, i, k) * real_of(balance[a.columns[k]]);
    return narrow(inverse_with_phase(own, fmax(magnitude(own), sum * sqrt(magnitude(own)))));
}

static void invert_by_kind(rap_queue *queue, rap_local_csr a, rap_local_csr mirror,
                           rap_diagonal diagonal, const int32_t *kinds, void *inverse)
{
    RAP_FOR_EACH(queue, i, unskipped_rows(a),
                 ((rap_value *)inverse)[a.skipped_before + i] =
                     inverse_by_kind(a, mirror, diagonal, kinds, a.skipped_before + i));
}

#endif

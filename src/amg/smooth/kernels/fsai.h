/* The factors of FSAI; see approximate_inverse.h. Row i of U, on its columns J, is the last row of
 * the inverse of the unit Cholesky factor of A[J, J], and D_i is the inverse of the last pivot. */
#ifndef RAP_AMG_SMOOTH_KERNELS_FSAI_H
#define RAP_AMG_SMOOTH_KERNELS_FSAI_H

#include "amg/smooth/kernels.h"
#include "backend/kernel.h"

/* The diagonal of A[J, J] is first raised by this fraction. Its inverse then cannot magnify the
 * rounding of mixed precision, nor fail on a singular part of the problem. */
#define FSAI_SHIFT 0x1p-16

/* A longer row of A is read for its own row of U alone, or the work would be quadratic. */
enum { LONGEST_SHARED_ROW = 1024 };

/* The lower triangle of A[J, J], and then of its factor, packed by rows. */
typedef struct triangle {
    const rap_index *columns; /* J, ascending */
    int64_t size;
    rap_wide *entries;
} triangle;

RAP_FN rap_wide *row_of_triangle(triangle t, int64_t p)
{
    return t.entries + p * (p + 1) / 2;
}

/* Row p of sign * A[J, J]. It is zero for an unknown that is to be left out. */
RAP_FN void load_triangle_row(rap_fsai_job job, triangle t, double sign, int64_t p)
{
    const csr a = typed(job.a);
    const int64_t j = t.columns[p];
    rap_wide *row = row_of_triangle(t, p);
    for (int64_t q = 0; q <= p; q++)
        row[q] = make_wide(0, 0);
    if (is_zero(((const rap_value *)job.l1_inverse)[j]) ||
        (p + 1 < t.size && row_length(a, j) > LONGEST_SHARED_ROW))
        return;
    for (rap_offset k = a.offsets[j]; k < a.offsets[j + 1]; k++) {
        const int64_t column = job.row_of_column ? job.row_of_column[a.columns[k]] : a.columns[k];
        if (column > j || column < t.columns[0])
            continue;
        const int64_t q = lower_bound(t.columns, 0, p + 1, column);
        if (t.columns[q] == column)
            row[q] = sign * widen(a.values[k]);
    }
}

/* Row p of the Cholesky factor, with the reciprocal of its diagonal. That is 0 if the pivot is not
 * safely positive, which leaves the unknown out of all that follows. */
RAP_FN void factor_triangle_row(triangle t, int64_t p)
{
    rap_wide *row = row_of_triangle(t, p);
    const double entry = real_part(row[p]);
    double pivot = (1 + FSAI_SHIFT) * entry;
    for (int64_t q = 0; q < p; q++) {
        const rap_wide *above = row_of_triangle(t, q);
        rap_wide sum = row[q];
        for (int64_t k = 0; k < q; k++)
            sum = sum - row[k] * make_wide(real_part(above[k]), -imaginary_part(above[k]));
        row[q] = real_part(above[q]) * sum;
        pivot -= squared_magnitude(row[q]);
    }
    row[p] = make_wide(entry > 0 && pivot > FSAI_SHIFT / 2 * entry ? 1 / sqrt(pivot) : 0, 0);
}

/* Turns the last row into that of U, but for its diagonal. */
RAP_FN void substitute_backward(triangle t)
{
    rap_wide *last = row_of_triangle(t, t.size - 1);
    for (int64_t p = t.size - 2; p >= 0; p--) {
        const rap_wide *row = row_of_triangle(t, p);
        last[p] = -real_part(row[p]) * last[p];
        for (int64_t q = 0; q < p; q++)
            last[q] = last[q] + last[p] * row[q];
    }
}

/* A row whose own pivot fails gets that of l1-Jacobi. */
RAP_FN void find_fsai_row(rap_fsai_job job, rap_wide *work, int64_t i)
{
    const csr u = typed(job.u);
    const triangle t = {u.columns + u.offsets[i], row_length(u, i), work};
    const int64_t end = t.size - 1;
    const rap_value l1_inverse = ((const rap_value *)job.l1_inverse)[t.columns[end]];
    const double sign = real_of(l1_inverse) < 0 ? -1 : 1;
    for (int64_t p = 0; p <= end; p++) {
        load_triangle_row(job, t, sign, p);
        factor_triangle_row(t, p);
    }
    substitute_backward(t);
    const rap_wide *last = row_of_triangle(t, end);
    const double root = real_part(last[end]);
    for (int64_t p = 0; p <= end; p++)
        u.values[u.offsets[i] + p] = p < end && root > 0 ? narrow(last[p]) : from_real(p == end);
    ((rap_value *)job.scales)[i] = root > 0 ? from_real(sign * root * root) : l1_inverse;
}

RAP_FN void find_fsai_batch(rap_fsai_job job, int64_t batch)
{
    const int64_t end = min64(job.u.rows, (batch + 1) * job.batch_rows);
    for (int64_t i = batch * job.batch_rows; i < end; i++)
        find_fsai_row(job, (rap_wide *)job.work + batch * job.batch_entries, i);
}

static void find_fsai(rap_queue *queue, rap_fsai_job job)
{
    RAP_FOR_EACH_LARGE(queue, batch, job.batches, find_fsai_batch(job, batch));
}

#endif

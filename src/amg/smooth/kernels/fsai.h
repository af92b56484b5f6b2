/* The factors of FSAI; see approximate_inverse.h. With A[J, J] = L D L^H on the columns J of row i,
 * that row of U is the last of inverse(L), and its scale is the inverse of the last pivot. The
 * other rows of a node have a leading part of J, and so take their L from the same triangle. */
#ifndef RAP_AMG_SMOOTH_KERNELS_FSAI_H
#define RAP_AMG_SMOOTH_KERNELS_FSAI_H

#include "amg/smooth/kernels.h"
#include "backend/kernel.h"

/* The diagonal of A[J, J] is first raised by this fraction. Its inverse then cannot magnify the
 * rounding of mixed precision, nor fail on a singular part of the problem. */
#define FSAI_SHIFT 0x1p-16

/* A longer row of A is read for its own rows of U alone, or the work would be quadratic. */
enum { LONGEST_SHARED_ROW = 1024 };

/* The lower triangle of A[J, J], and then L with inverse(D), packed by rows. */
typedef struct triangle {
    const rap_index *columns; /* J, ascending */
    int size;
    rap_wide *entries;
    int64_t stride;
} triangle;

/* A GPU's triangles are interleaved, so that neighbouring threads read neighbouring words. */
RAP_FN rap_wide *entry_of(triangle t, int p, int q)
{
    return t.entries + (p * (p + 1) / 2 + q) * (RAP_ROW_LANES > 1 ? t.stride : 1);
}

/* Row p of sign * A[J, J]. In a sorted row, the next entry is often the one that is wanted. */
RAP_FN void load_triangle_row(rap_fsai_job job, triangle t, double sign, int p)
{
    const csr a = typed(job.a);
    const int64_t j = t.columns[p];
    const int64_t end = a.offsets[j + 1];
    const bool is_left_out = is_zero(((const rap_value *)job.l1_inverse)[j]) ||
                             (p + job.node_rows < t.size && row_length(a, j) > LONGEST_SHARED_ROW);
    int64_t next = a.offsets[j];
    for (int q = 0; q <= p; q++) {
        const int64_t column = job.column_of_row ? job.column_of_row[t.columns[q]] : t.columns[q];
        int64_t k = -1;
        if (!is_left_out && column >= 0 && job.a.sorted) {
            if (next < end && a.columns[next] < column)
                next = lower_bound(a.columns, next + 1, end, column);
            k = next < end && a.columns[next] == column ? next++ : -1;
        } else if (!is_left_out && column >= 0) {
            k = find_entry(a, false, j, column);
        }
        *entry_of(t, p, q) = k < 0 ? make_wide(0, 0) : sign * widen(a.values[k]);
    }
}

/* A pivot that is not safely positive gets an inverse of 0, which leaves the unknown out of all
 * that follows. The row holds L D until its last loop. */
RAP_FN void factor_triangle_row(triangle t, int p)
{
    const double entry = real_part(*entry_of(t, p, p));
    double pivot = (1 + FSAI_SHIFT) * entry;
    for (int q = 1; q < p; q++) {
        rap_wide sum = *entry_of(t, p, q);
        for (int k = 0; k < q; k++) {
            const rap_wide above = *entry_of(t, q, k);
            sum = sum - *entry_of(t, p, k) * make_wide(real_part(above), -imaginary_part(above));
        }
        *entry_of(t, p, q) = sum;
    }
    for (int q = 0; q < p; q++) {
        const rap_wide before = *entry_of(t, p, q);
        const rap_wide after = real_part(*entry_of(t, q, q)) * before;
        pivot -=
            real_part(after) * real_part(before) + imaginary_part(after) * imaginary_part(before);
        *entry_of(t, p, q) = after;
    }
    *entry_of(t, p, p) = make_wide(entry > 0 && pivot > FSAI_SHIFT / 2 * entry ? 1 / pivot : 0, 0);
}

/* Turns row `end` of L into that of its inverse, but for the diagonal. */
RAP_FN void substitute_backward(triangle t, int end)
{
    for (int p = end - 1; p >= 0; p--) {
        const rap_wide weight = -1.0 * *entry_of(t, end, p);
        *entry_of(t, end, p) = weight;
        for (int q = 0; q < p; q++)
            *entry_of(t, end, q) = *entry_of(t, end, q) + weight * *entry_of(t, p, q);
    }
}

/* A row whose own pivot fails gets that of l1-Jacobi. */
RAP_FN void store_fsai_row(rap_fsai_job job, triangle t, double sign, int end, int64_t i)
{
    rap_value *row = typed(job.u).values + typed(job.u).offsets[i];
    const double scale = real_part(*entry_of(t, end, end));
    for (int p = 0; p < end; p++)
        row[p] = scale > 0 ? narrow(*entry_of(t, end, p)) : from_real(0);
    row[end] = from_real(1);
    ((rap_value *)job.scales)[i] =
        scale > 0 ? from_real(sign * scale) : ((const rap_value *)job.l1_inverse)[t.columns[end]];
}

/* The last row goes first, since each is overwritten and reads only those before it. */
RAP_FN void find_fsai_node(rap_fsai_job job, rap_wide *work, int64_t node)
{
    const csr u = typed(job.u);
    const int64_t last = (node + 1) * job.node_rows - 1;
    const triangle t = {u.columns + u.offsets[last], (int)row_length(u, last), work, job.workers};
    double sign = 1;
    for (int p = t.size - job.node_rows; p < t.size; p++)
        sign = real_of(((const rap_value *)job.l1_inverse)[t.columns[p]]) < 0 ? -1 : sign;
    for (int p = 0; p < t.size; p++)
        load_triangle_row(job, t, sign, p);
    for (int p = 0; p < t.size; p++)
        factor_triangle_row(t, p);
    for (int k = 0; k < job.node_rows; k++) {
        substitute_backward(t, t.size - 1 - k);
        store_fsai_row(job, t, sign, t.size - 1 - k, last - k);
    }
}

/* A GPU's workers take the nodes in turn, and a CPU's a run each. */
RAP_FN void find_fsai_share(rap_fsai_job job, int64_t worker)
{
    const bool takes_turns = RAP_ROW_LANES > 1;
    const int64_t nodes = job.u.rows / job.node_rows;
    const int64_t share = (nodes + job.workers - 1) / job.workers;
    rap_wide *work = (rap_wide *)job.work + (takes_turns ? worker : worker * job.triangle_entries);
    for (int64_t k = 0; k < share; k++) {
        const int64_t node = takes_turns ? k * job.workers + worker : worker * share + k;
        if (node < nodes)
            find_fsai_node(job, work, node);
    }
}

static void find_fsai(rap_queue *queue, rap_fsai_job job)
{
    RAP_FOR_EACH_LARGE(queue, worker, job.workers, find_fsai_share(job, worker));
}

#endif

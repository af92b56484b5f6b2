/* The auxiliary spaces of edge elements; exports the table. */
#include "coupled/ams/kernels.h"
#include "coupled/kernels/entries.h"

/* The circulation of a linear field along an edge is its mean there, times the edge's vector. An
 * edge that has lost a vertex to the boundary has no known vector, and is left to the smoother. */
RAP_FN void interpolate_edge(rap_edge_job job, uint64_t *cell, int64_t i)
{
    const csr g = typed(job.gradient);
    const csr to = typed(job.to);
    rap_wide length = make_wide(0, 0);
    int vertices = 0;
    for (rap_offset k = g.offsets[i]; k < g.offsets[i + 1]; k++) {
        const int64_t place = (int64_t)g.columns[k] * job.dimensions + job.direction;
        length = length + job.coordinates[place] * widen(g.values[k]);
        vertices += !is_zero(g.values[k]);
    }
    const bool has_entries = vertices == 2 && magnitude(length) > 0;
    if (vertices > 2)
        report_row(cell, g.rows, i);
    if (!to.columns) {
        to.offsets[i] = has_entries ? 2 : 0;
        return;
    }
    for (rap_offset k = g.offsets[i], next = to.offsets[i]; next < to.offsets[i + 1]; k++) {
        to.columns[next] = g.columns[k];
        to.values[next] = narrow(length / 2.0);
        next += !is_zero(g.values[k]);
    }
}

static void interpolate_edges(rap_queue *queue, rap_edge_job job, uint64_t *cell)
{
    RAP_FOR_EACH(queue, i, job.gradient.rows, interpolate_edge(job, cell, i));
}

/* A row with no other entry above this fraction of its diagonal fixes its edge. */
#define FIXED_EDGE_FRACTION 1e-6

RAP_FN bool copy_unless_fixed(csr a, const rap_offset *positions, void *to, int64_t i)
{
    const rap_wide diagonal = diagonal_of(a, positions, i);
    const double negligible = FIXED_EDGE_FRACTION * magnitude(diagonal);
    rap_offset k = a.offsets[i];
    while (k < a.offsets[i + 1] &&
           (k == positions[i] || magnitude(widen(a.values[k])) <= negligible))
        k++;
    const bool is_fixed = k == a.offsets[i + 1];
    set_value(to, i, is_fixed ? make_wide(0, 0) : diagonal);
    return is_fixed;
}

static int64_t copy_diagonal(rap_queue *queue, rap_local_csr a, const void *positions, void *to)
{
    int64_t count;
    RAP_SUM(queue, int64_t, count, i, a.rows,
            copy_unless_fixed(typed(a), (const rap_offset *)positions, to, i));
    return count;
}

RAP_FN void clear_fixed_in_row(csr from, bool are_columns, const rap_value *diagonal, rap_value *to,
                               int64_t i)
{
    for (rap_offset k = from.offsets[i]; k < from.offsets[i + 1]; k++)
        to[k] = is_zero(diagonal[are_columns ? (int64_t)from.columns[k] : i]) ? from_real(0)
                                                                              : from.values[k];
}

static void clear_fixed_edges(rap_queue *queue, rap_local_csr from, bool are_columns,
                              const void *diagonal, void *to)
{
    RAP_FOR_EACH(queue, i, from.rows,
                 clear_fixed_in_row(typed(from), are_columns, (const rap_value *)diagonal,
                                    (rap_value *)to, i));
}

/* What the product's diagonal would be without cancellation. */
RAP_FN rap_wide full_diagonal(rap_null_row_job job, int64_t i)
{
    const csr r = typed(job.r);
    rap_wide full = make_wide(0, 0);
    for (rap_offset k = r.offsets[i]; k < r.offsets[i + 1]; k++)
        full = full + squared_magnitude(widen(r.values[k])) * value_at(job.diagonal, r.columns[k]);
    return full;
}

/* A row that is cut off gets the full diagonal, so that it corrects no more than the smoother does.
 * A vertex whose edges are all fixed has none, and gets no residual, so any number serves. */
RAP_FN void find_null_row(rap_null_row_job job, int64_t i)
{
    const rap_wide full = full_diagonal(job, i);
    const int64_t at = find_entry(typed(job.product), true, i, job.first_column + i);
    const bool is_null =
        at < 0 || magnitude(value_at(job.product.values, at)) <= job.tolerance * magnitude(full);
    set_value(job.keeps, i, make_wide(!is_null, 0));
    set_value(job.shifts, i, is_null && magnitude(full) > 0 ? full : make_wide(is_null, 0));
}

static void find_null_rows(rap_queue *queue, rap_null_row_job job)
{
    RAP_FOR_EACH(queue, i, job.r.rows, find_null_row(job, i));
}

RAP_FN void clear_null_sum(rap_null_row_job job, int64_t i)
{
    const csr a = typed(job.product);
    const int64_t at = find_entry(a, true, i, job.first_column + i);
    rap_wide sum = make_wide(0, 0);
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++)
        sum = sum + widen(a.values[k]);
    if (at >= 0 && magnitude(sum) <= job.tolerance * magnitude(full_diagonal(job, i)))
        set_value(a.values, at, value_at(a.values, at) - sum);
}

static void clear_null_sums(rap_queue *queue, rap_null_row_job job)
{
    RAP_FOR_EACH(queue, i, job.r.rows, clear_null_sum(job, i));
}

/* Of two own rows, the first writes both entries. */
RAP_FN void symmetrise_row(rap_local_csr local, rap_local_csr mirror, int64_t i)
{
    const csr a = typed(local);
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++) {
        const int64_t j = a.columns[k];
        const bool is_own = !is_skipped(local, j);
        const csr other = is_own ? a : typed(mirror);
        const int64_t at = is_own && j < i ? -1 : find_entry(other, true, j, i);
        if (at < 0)
            continue;
        const rap_value mean = (rap_real)0.5 * (a.values[k] + conjugate(other.values[at]));
        a.values[k] = mean;
        if (is_own)
            a.values[at] = conjugate(mean);
    }
}

static void symmetrise(rap_queue *queue, rap_local_csr a, rap_local_csr mirror)
{
    RAP_FOR_EACH(queue, i, unskipped_rows(a), symmetrise_row(a, mirror, a.skipped_before + i));
}

RAP_KERNEL_TABLE(rap_ams_value_kernels) = {
    .interpolate_edges = interpolate_edges,
    .copy_diagonal = copy_diagonal,
    .clear_fixed_edges = clear_fixed_edges,
    .find_null_rows = find_null_rows,
    .clear_null_sums = clear_null_sums,
    .symmetrise = symmetrise,
};

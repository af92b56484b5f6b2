/* The rows' strong links and diagonals, then and now; see reuse/contrast.h. The matrix is in its
 * square form, and the record has the own rows. */
#ifndef RAP_AMG_REUSE_KERNELS_CONTRAST_H
#define RAP_AMG_REUSE_KERNELS_CONTRAST_H

#include "amg/reuse/kernels.h"
#include "backend/kernel.h"

#define STRONG_FRACTION 0.25

/* A link whose mirror image is below this fraction of it carries a wind, which may turn at no harm.
 */
#define TWO_WAY_FRACTION 0.1

/* The size of a row whose links are below this fraction of its diagonal is arbitrary. */
#define LEAST_LINK_FRACTION 1e-3

enum { NO_DIAGONAL = INT16_MIN };

/* The entries of a row that the record covers, which lie around its diagonal. */
typedef struct window {
    const rap_value *values;
    int64_t first;
    int count, diagonal;
} window;

RAP_FN window window_of(rap_local_csr local, const void *diagonals, rap_contrast_record record,
                        int64_t own)
{
    const csr a = typed(local);
    const rap_offset *positions = (const rap_offset *)diagonals;
    const int64_t i = local.skipped_before + own;
    const int64_t most = (int64_t)8 * record.link_bytes;
    const int64_t begin = a.offsets[i];
    const int64_t end = positions[i] < 0 ? begin : a.offsets[i + 1];
    const int64_t first = max64(begin, min64(positions[i] - most / 2, end - most));
    const window w = {a.values + first, first, (int)min64(end - first, most),
                      (int)(positions[i] - first)};
    return w;
}

RAP_FN double size_at(window w, int n)
{
    return magnitude(widen(w.values[n]));
}

RAP_FN double diagonal_size(window w)
{
    return w.count > 0 ? size_at(w, w.diagonal) : 0;
}

RAP_FN double strongest_link(window w)
{
    double strongest = 0;
    for (int n = 0; n < w.count; n++) {
        const double size = n == w.diagonal ? 0 : size_at(w, n);
        strongest = size > strongest ? size : strongest;
    }
    return strongest;
}

/* The link beside the diagonal mostly answers. */
RAP_FN bool is_free(window w)
{
    if (w.count < 2)
        return false;
    const double least = LEAST_LINK_FRACTION * diagonal_size(w);
    return size_at(w, w.diagonal > 0 ? w.diagonal - 1 : 1) > least || strongest_link(w) > least;
}

/* A double's leading bits are close to its logarithm, plus a constant. */
RAP_FN int log_diagonal(window w)
{
    if (!is_free(w))
        return NO_DIAGONAL;
    const double size = diagonal_size(w);
    uint64_t bits;
    __builtin_memcpy(&bits, &size, sizeof bits);
    return (int)(bits / (((uint64_t)1 << 52) / RAP_UNITS_IN_OCTAVE));
}

RAP_FN bool is_two_way(rap_local_csr local, rap_local_csr mirror, int64_t i, int64_t k)
{
    const csr a = typed(local);
    return magnitude(widen(mirror_entry(local, mirror, i, a.columns[k]))) >=
           TWO_WAY_FRACTION * magnitude(widen(a.values[k]));
}

RAP_FN void record_row(rap_local_csr a, rap_local_csr mirror, bool has_one_way_links,
                       const rap_offset *positions, rap_contrast_record record, int64_t own)
{
    const int64_t i = a.skipped_before + own;
    const window w = window_of(a, positions, record, own);
    const double strongest = strongest_link(w);
    uint32_t links = 0;
    for (int n = 0; n < w.count; n++) /* without a branch, which a mesh would mispredict */
        links |= (uint32_t)((n != w.diagonal) & (size_at(w, n) > STRONG_FRACTION * strongest)) << n;
    for (int n = 0; has_one_way_links && n < w.count; n++)
        if (links >> n & 1 && !is_two_way(a, mirror, i, w.first + n))
            links ^= 1U << n;
    for (int byte = 0; byte < record.link_bytes; byte++)
        record.strong_links[own * record.link_bytes + byte] = (uint8_t)(links >> 8 * byte);
    record.log_diagonals[own] = (int16_t)log_diagonal(w);
}

static void record_contrasts(rap_queue *queue, rap_local_csr a, rap_local_csr mirror,
                             bool has_one_way_links, const void *positions,
                             rap_contrast_record record)
{
    RAP_FOR_EACH(
        queue, own, unskipped_rows(a),
        record_row(a, mirror, has_one_way_links, (const rap_offset *)positions, record, own));
}

RAP_FN uint32_t links_of(rap_contrast_record record, int64_t own)
{
    uint32_t links = 0;
    for (int byte = 0; byte < record.link_bytes; byte++)
        links |= (uint32_t)record.strong_links[own * record.link_bytes + byte] << 8 * byte;
    return links;
}

/* A bit for each entry that is tiny beside the diagonal. Every update runs this for every row, so
 * it has no branch. */
RAP_FN uint32_t tiny_entries(window w, double fraction)
{
    const double tiny = fraction * diagonal_size(w);
    uint32_t entries = 0;
    for (int n = w.count - 1; n >= 0; n--)
        entries = 2 * entries + (uint32_t)(size_at(w, n) < tiny);
    return entries;
}

/* A link that is exactly zero has more likely been left out than been made a barrier. */
RAP_FN void report_faint_links(window w, uint32_t links, double tolerated_fraction, uint64_t *cell)
{
    const uint32_t suspects = links & tiny_entries(w, tolerated_fraction);
    if (!suspects)
        return;
    const double strongest = strongest_link(w);
    for (int n = 0; n < w.count; n++) {
        const double size = size_at(w, n);
        if ((suspects >> n & 1) && size > 0 && size < tolerated_fraction * strongest)
            raise_to_size(cell, fmin(strongest / size, (double)FLT_MAX));
    }
}

RAP_FN void report_change(int now, int before, uint64_t *cells)
{
    if (now == NO_DIAGONAL || before == NO_DIAGONAL)
        return;
    atomic_raise(&cells[RAP_LARGEST_RISE], (uint64_t)((int64_t)RAP_CHANGE_BIAS + now - before));
    atomic_raise(&cells[RAP_LARGEST_FALL], (uint64_t)((int64_t)RAP_CHANGE_BIAS + before - now));
}

RAP_FN int64_t power_of_change(rap_local_csr a, const void *positions, rap_contrast_record record,
                               int64_t own, int power)
{
    const int before = record.log_diagonals[own];
    const int now = log_diagonal(window_of(a, positions, record, own));
    int64_t result = now != NO_DIAGONAL && before != NO_DIAGONAL;
    for (int n = 0; n < power; n++)
        result *= now - before;
    return result;
}

static int64_t sum_changes(rap_queue *queue, rap_local_csr a, const void *positions,
                           rap_contrast_record record, rap_row_sample sample, int power)
{
    int64_t sum;
    RAP_SUM(queue, int64_t, sum, n, sample.count,
            power_of_change(a, positions, record, sample.first + n * sample.stride, power));
    return sum;
}

#endif

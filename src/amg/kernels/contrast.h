/* The rows' strong links and diagonals, then and now; see reuse/contrast.h. The view is the square
 * one, and the record has the own rows. */
#ifndef RAP_AMG_KERNELS_CONTRAST_H
#define RAP_AMG_KERNELS_CONTRAST_H

#include "amg/kernels.h"
#include "backend/kernel.h"

#define STRONG_SHARE 0.25

/* A link whose mirror image is below this share of it carries a wind, which may turn at no harm. */
#define TWO_WAY_SHARE 0.1

/* The size of a row whose links are below this share of its diagonal is arbitrary. */
#define LEAST_LINK_SHARE 1e-3

enum { NO_DIAGONAL = INT16_MIN };

/* The entries of a row that the record covers, which lie around its diagonal. */
typedef struct window {
    const rap_value *values;
    int64_t first;
    int count, diagonal;
} window;

RAP_FN window window_of(rap_view view, const void *diagonals, rap_contrast_record record,
                        int64_t own)
{
    const csr a = typed(view);
    const rap_offset *positions = (const rap_offset *)diagonals;
    const int64_t i = view.skipped_before + own;
    const int64_t most = (int64_t)8 * record.link_bytes;
    const int64_t begin = a.offsets[i];
    const int64_t end = positions[i] < 0 ? begin : a.offsets[i + 1];
    const int64_t first = max64(begin, min64(positions[i] - most / 2, end - most));
    const window w = {a.values + first, first, (int)min64(end - first, most),
                      (int)(positions[i] - first)};
    return w;
}

RAP_FN double strongest_link(window w)
{
    double strongest = 0;
    for (int n = 0; n < w.count; n++) {
        const double size = n == w.diagonal ? 0 : magnitude(widen(w.values[n]));
        strongest = size > strongest ? size : strongest;
    }
    return strongest;
}

/* A double's leading bits are close to its logarithm, plus a constant. */
RAP_FN int log_diagonal(window w, double strongest)
{
    const double size = w.count > 0 ? magnitude(widen(w.values[w.diagonal])) : 0;
    uint64_t bits;
    __builtin_memcpy(&bits, &size, sizeof bits);
    const int steps = (int)(bits / (((uint64_t)1 << 52) / RAP_STEPS_IN_OCTAVE));
    return strongest > LEAST_LINK_SHARE * size ? steps : NO_DIAGONAL;
}

RAP_FN bool is_two_way(rap_view view, rap_view mirror, int64_t i, int64_t k)
{
    const csr a = typed(view);
    return magnitude(widen(mirror_entry(view, mirror, i, a.columns[k]))) >=
           TWO_WAY_SHARE * magnitude(widen(a.values[k]));
}

RAP_FN void record_row(rap_view a, rap_view mirror, bool has_one_way_links,
                       const rap_offset *positions, rap_contrast_record record, int64_t own)
{
    const int64_t i = a.skipped_before + own;
    const window w = window_of(a, positions, record, own);
    const double strongest = strongest_link(w);
    uint32_t links = 0;
    for (int n = 0; n < w.count; n++)
        if (n != w.diagonal && magnitude(widen(w.values[n])) > STRONG_SHARE * strongest &&
            (!has_one_way_links || is_two_way(a, mirror, i, w.first + n)))
            links |= 1U << n;
    for (int byte = 0; byte < record.link_bytes; byte++)
        record.strong_links[own * record.link_bytes + byte] = (uint8_t)(links >> 8 * byte);
    record.log_diagonals[own] = (int16_t)log_diagonal(w, strongest);
}

static void record_contrasts(rap_queue *queue, rap_view a, rap_view mirror, bool has_one_way_links,
                             const void *positions, rap_contrast_record record)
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

/* A link that is exactly zero has more likely been left out than been made a barrier. */
RAP_FN void compare_row(window w, uint32_t links, int before, double tolerated, uint64_t *cells)
{
    double strongest = 0;
    double faintest = DBL_MAX;
    for (int n = 0; n < w.count; n++) {
        const double size = n == w.diagonal ? 0 : magnitude(widen(w.values[n]));
        const double watched = (links >> n & 1) && size > 0 ? size : DBL_MAX;
        strongest = size > strongest ? size : strongest;
        faintest = watched < faintest ? watched : faintest;
    }
    if (strongest / tolerated > faintest)
        raise_to_size(&cells[RAP_FAINTEST_LINK], fmin(strongest / faintest, (double)FLT_MAX));
    const int now = log_diagonal(w, strongest);
    if (now == NO_DIAGONAL || before == NO_DIAGONAL)
        return;
    atomic_raise(&cells[RAP_LARGEST_RISE], (uint64_t)((int64_t)RAP_CHANGE_BIAS + now - before));
    atomic_raise(&cells[RAP_LARGEST_FALL], (uint64_t)((int64_t)RAP_CHANGE_BIAS + before - now));
}

static void compare_contrasts(rap_queue *queue, rap_view a, const void *positions,
                              rap_contrast_record record, double tolerated, uint64_t *cells)
{
    RAP_FOR_EACH(queue, own, unskipped_rows(a),
                 compare_row(window_of(a, positions, record, own), links_of(record, own),
                             record.log_diagonals[own], tolerated, cells));
}

RAP_FN int64_t power_of_change(window w, int before, int power)
{
    const int now = log_diagonal(w, strongest_link(w));
    int64_t result = now != NO_DIAGONAL && before != NO_DIAGONAL;
    for (int n = 0; n < power; n++)
        result *= now - before;
    return result;
}

static int64_t sum_changes(rap_queue *queue, rap_view a, const void *positions,
                           rap_contrast_record record, int power)
{
    int64_t sum;
    RAP_SUM(
        queue, int64_t, sum, own, unskipped_rows(a),
        power_of_change(window_of(a, positions, record, own), record.log_diagonals[own], power));
    return sum;
}

#endif

/* Whether two consecutive rows are unknowns of one node.
 *
 * Such rows have the same columns. So do the rows of an element's inner nodes, and of a scalar
 * problem's high-order or discontinuous elements. But there the first mode, which is a translation
 * or the constant, comes back to the same value.
 *
 * Once zeros have been dropped, a node's rows differ. They are then known by the modes alone, if
 * those begin with the translations: each row is moved by a later one than the row before. */
#ifndef RAP_AMG_NODES_KERNELS_JOINS_H
#define RAP_AMG_NODES_KERNELS_JOINS_H

#include "amg/nodes/kernels.h"
#include "backend/kernel.h"

/* What orthonormalising the modes may leave of a zero, beside the largest value in its row. */
#define MODE_ROUNDING (256 * RAP_EPSILON)

RAP_FN rap_wide mode_of(rap_modes modes, int64_t i, int64_t mode)
{
    return widen(((const rap_value *)modes.values)[i * modes.count + mode]);
}

RAP_FN double rounding_in_row(rap_modes modes, int64_t i)
{
    double largest = 0;
    for (int64_t mode = 0; mode < modes.count; mode++)
        largest = fmax(largest, magnitude(mode_of(modes, i, mode)));
    return MODE_ROUNDING * largest;
}

/* The first mode that moves row i; or their count. */
RAP_FN int64_t leading_mode(rap_modes modes, int64_t i)
{
    const double rounding = rounding_in_row(modes, i);
    int64_t mode = 0;
    while (mode < modes.count && magnitude(mode_of(modes, i, mode)) <= rounding)
        mode++;
    return mode;
}

RAP_FN bool has_next_translation(rap_modes modes, int64_t i)
{
    const int64_t mode = leading_mode(modes, i);
    return mode < modes.count && mode > leading_mode(modes, i - 1) &&
           magnitude(mode_of(modes, i - 1, mode)) <= rounding_in_row(modes, i - 1);
}

RAP_FN bool have_same_columns(rap_local_csr matrix, int64_t i, int64_t j)
{
    const csr a = typed(matrix);
    const rap_index *left = a.columns + a.offsets[i];
    const rap_index *right = a.columns + a.offsets[j];
    const rap_offset length = row_length(a, i);
    if (length != row_length(a, j) || length == 0)
        return false;
    uint64_t difference = 0;
    if (matrix.sorted)
        for (rap_offset n = 0; n < length; n++)
            difference |= (uint64_t)(left[n] ^ right[n]);
    else
        for (rap_offset n = 0; n < length; n++)
            difference += scramble((uint64_t)left[n] + 1) - scramble((uint64_t)right[n] + 1);
    return difference == 0;
}

/* The search through an unsorted row starts anew for each column, so it tries only so many. */
enum { MOST_UNSORTED_SEARCHES = 256 };

RAP_FN bool share_a_column(rap_local_csr matrix, int64_t i, int64_t j)
{
    const csr a = typed(matrix);
    const int64_t length = row_length(a, i);
    for (int64_t n = 0; n < (matrix.sorted ? length : min64(length, MOST_UNSORTED_SEARCHES)); n++)
        if (find_entry(a, matrix.sorted, j, a.columns[a.offsets[i] + n]) >= 0)
            return true;
    return false;
}

RAP_FN bool repeats_first_mode(rap_local_csr a, rap_modes modes, int64_t i)
{
    const double rounding = rounding_in_row(modes, i);
    const rap_wide own = mode_of(modes, i, 0);
    for (int64_t j = i - 1; j >= max64(0, i - RAP_MOST_NODE_ROWS) && magnitude(own) > rounding; j--)
        if (magnitude(mode_of(modes, j, 0) - own) <= rounding)
            return have_same_columns(a, i, j);
    return false;
}

RAP_FN bool joins_previous(rap_local_csr a, rap_modes modes, int64_t i)
{
    if (has_next_translation(modes, i))
        return share_a_column(a, i, i - 1);
    return have_same_columns(a, i, i - 1) && !repeats_first_mode(a, modes, i);
}

static void find_joins(rap_queue *queue, rap_local_csr a, rap_modes modes, uint8_t *joins)
{
    RAP_FOR_EACH(queue, i, a.rows, joins[i] = i > 0 && joins_previous(a, modes, i));
}

#endif

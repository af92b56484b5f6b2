/* Exports the table of reorder/kernels.h. */
#include "amg/reorder/kernels.h"
#include "backend/kernel.h"
#include "sell/kernels.h"

RAP_FN int64_t row_at(const void *rows, int64_t place)
{
    return rows ? ((const rap_index *)rows)[place] : place;
}

RAP_FN int64_t renumbered(rap_renumbering how, int64_t j)
{
    return how.places && j >= how.first && j < how.first + how.count
               ? how.first + ((const rap_index *)how.places)[j - how.first]
               : j;
}

RAP_FN rap_index parent_of(csr p, rap_renumbering columns, int64_t i)
{
    int64_t parent = p.cols;
    double largest = 0;
    for (rap_offset k = p.offsets[i]; k < p.offsets[i + 1]; k++) {
        const double size = magnitude(widen(p.values[k]));
        parent = size > largest ? p.columns[k] : parent;
        largest = size > largest ? size : largest;
    }
    return (rap_index)renumbered(columns, parent);
}

static void label_parents(rap_queue *queue, rap_local_csr p, rap_renumbering columns, void *labels)
{
    RAP_FOR_EACH(queue, i, p.rows, ((rap_index *)labels)[i] = parent_of(typed(p), columns, i));
}

static void invert(rap_queue *queue, int64_t n, rap_permutation order)
{
    RAP_FOR_EACH(queue, i, n, ((rap_index *)order.places)[row_at(order.rows, i)] = (rap_index)i);
}

/* Of 64 bytes of doubles. */
enum { LINE_VALUES = 8 };

RAP_FN void mark_lines(csr a, const void *rows, rap_renumbering columns, uint8_t *tables,
                       int64_t item)
{
    const int64_t sample = item / RAP_PANEL_ROWS;
    const int64_t place = a.rows / RAP_SAMPLED_PANELS * sample + item % RAP_PANEL_ROWS;
    if (place >= a.rows)
        return;
    const int64_t i = row_at(rows, place);
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++) {
        const uint64_t line = (uint64_t)renumbered(columns, a.columns[k]) / LINE_VALUES;
        atomic_set(tables + sample * RAP_LINE_TABLE + scramble(line) % RAP_LINE_TABLE, 1);
    }
}

static int64_t count_lines(rap_queue *queue, rap_local_csr a, const void *rows,
                           rap_renumbering columns, uint8_t *tables)
{
    int64_t count;
    RAP_FOR_EACH(queue, item, (int64_t)RAP_SAMPLED_PANELS * RAP_PANEL_ROWS,
                 mark_lines(typed(a), rows, columns, tables, item));
    RAP_SUM(queue, int64_t, count, k, (int64_t)RAP_SAMPLED_PANELS * RAP_LINE_TABLE, tables[k]);
    return count;
}

static void count_pattern(rap_queue *queue, rap_local_csr from, const void *rows, rap_local_csr to)
{
    RAP_FOR_EACH(queue, i, to.rows,
                 typed(to).offsets[i] = row_length(typed(from), row_at(rows, i)));
}

RAP_FN void fill_row(csr from, int64_t row, rap_renumbering columns, csr to, int64_t i, int lane)
{
    for (int64_t n = lane; n < row_length(to, i); n += SHORT_ROW_LANES)
        to.columns[to.offsets[i] + n] =
            (rap_index)renumbered(columns, from.columns[from.offsets[row] + n]);
}

static void fill_pattern(rap_queue *queue, rap_local_csr from, const void *rows,
                         rap_renumbering columns, rap_local_csr to)
{
    RAP_FOR_EACH_IN_ROW(queue, to.rows, i, lane,
                        fill_row(typed(from), row_at(rows, i), columns, typed(to), i, lane));
}

static void renumber(rap_queue *queue, int64_t n, const int64_t *from, rap_renumbering how,
                     int64_t *to)
{
    RAP_FOR_EACH(queue, k, n, to[k] = renumbered(how, from[k]));
}

RAP_FN void gather_row(rap_row_factors from, int64_t row, rap_row_factors to, int64_t place)
{
    ((rap_value *)to.l1_inverse)[place] = ((const rap_value *)from.l1_inverse)[row];
    if (to.lumps)
        to.lumps[place] = from.lumps[row];
}

static void gather_diagonal(rap_queue *queue, int64_t n, const void *rows, rap_row_factors from,
                            rap_row_factors to)
{
    RAP_FOR_EACH(queue, i, n, gather_row(from, ((const rap_index *)rows)[i], to, i));
}

RAP_KERNEL_TABLE(rap_reorder_value_kernels) = {
    .label_parents = label_parents,
    .invert = invert,
    .count_lines = count_lines,
    .count_pattern = count_pattern,
    .fill_pattern = fill_pattern,
    .renumber = renumber,
    .gather_diagonal = gather_diagonal,
};

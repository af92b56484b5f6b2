/* C's columns and values in one pass, for a product that is used once. */
#ifndef RAP_SPGEMM_KERNELS_CPU_SINGLE_PASS_H
#define RAP_SPGEMM_KERNELS_CPU_SINGLE_PASS_H

#include "spgemm/kernels/cpu/column_set.h"
#include "spgemm/kernels/cpu/expansion.h"
#include "spgemm/kernels/cpu/numeric.h"
#include "spgemm/kernels/cpu/sort_row.h"
#include "spgemm/kernels/operands.h"

enum { WIDE_WIDTH = 12 };

RAP_FN void expand(rap_value factor, const rap_value *restrict row, int64_t length, int width,
                   rap_value *restrict products)
{
    int64_t k = 0;
    do {
        RAP_SIMD
        for (int lane = 0; lane < width; lane++)
            products[k + lane] = factor * row[k + lane];
        k += width;
    } while (k < length);
}

/* The place in C of a column with this mark: the one it has, or the next, at *end. Arithmetic
 * stands in for a branch that would be a coin toss. */
RAP_FN rap_offset place_of(rap_offset *mark, rap_offset row_begin, rap_offset *end)
{
    const rap_offset is_new = *mark < row_begin;
    const rap_offset place = *mark ^ ((*mark ^ *end) & -is_new);
    *mark = place;
    *end += is_new;
    return place;
}

typedef struct filling_row {
    rap_offset begin, end;
} filling_row;

/* The row's values start as zeros. The stores to C have a loop of their own: each would hold up the
 * next load of a mark, which the processor has learnt may depend on an earlier store. */
RAP_FN void add_products(rap_offset *marks, const rap_index *columns, const rap_value *products,
                         int64_t count, csr c, filling_row *row)
{
    rap_offset places[BUFFER];
    for (int64_t k = 0; k < count; k++)
        places[k] = place_of(&marks[columns[k]], row->begin, &row->end);
    for (int64_t k = 0; k < count; k++) {
        c.columns[places[k]] = columns[k];
        c.values[places[k]] += products[k];
    }
}

RAP_FN void multiply_and_fill_row(csr a, csr b, csr c, rap_offset *marks, int64_t i, int width)
{
    rap_index columns[BUFFER];
    rap_value products[BUFFER];
    filling_row row = {c.offsets[i], c.offsets[i]};
    int64_t count = 0;
    const int64_t end = a.offsets[i + 1];
    for (int64_t entry = a.offsets[i]; entry < end; entry++) {
        const int64_t begin = b.offsets[a.columns[entry]];
        const int64_t length = b.offsets[a.columns[entry] + 1] - begin;
        const bool fits = can_expand(b, begin, length, width);
        if (!fits || count >= EXPANDED) {
            add_products(marks, columns, products, count, c, &row);
            count = 0;
        }
        if (fits) {
            expand_columns(b.columns + begin, length, width, columns + count);
            expand(a.values[entry], b.values + begin, length, width, products + count);
            count += length;
        }
        for (int64_t k = begin; !fits && k < begin + length; k++) {
            const rap_value product = a.values[entry] * b.values[k];
            add_products(marks, b.columns + k, &product, 1, c, &row);
        }
    }
    add_products(marks, columns, products, count, c, &row);
}

/* Sorts the columns, and then has each fetch its value from where it was. */
RAP_FN void sort_with_values(csr c, rap_offset *marks, int64_t i)
{
    const rap_offset begin = c.offsets[i];
    const rap_offset end = c.offsets[i + 1];
    sort_row(c.columns + begin, end - begin, c.columns + begin);
    if (end - begin <= BUFFER) {
        rap_value values[BUFFER];
        memcpy(values, c.values + begin, (size_t)(end - begin) * sizeof *values);
        for (rap_offset k = begin; k < end; k++)
            c.values[k] = values[marks[c.columns[k]] - begin];
        return;
    }
    /* In place: a value that was swapped away is found by following the swaps. */
    for (rap_offset k = begin; k < end; k++) {
        rap_offset from = marks[c.columns[k]];
        while (from < k)
            from = marks[c.columns[from]];
        marks[c.columns[k]] = from;
        const rap_value value = c.values[from];
        c.values[from] = c.values[k];
        c.values[k] = value;
    }
}

RAP_VECTORISED static void multiply_and_fill(const operands *in, const rap_product_layout *layout,
                                             rap_value alpha, csr c, rap_offset *marks, span rows)
{
    const bool narrow_rows = has_narrow_rows(in->a, layout);
    for (int64_t i = rows.begin; i < rows.end; i++) {
        if (row_length(c, i) == 0)
            continue;
        rap_value *values = c.values + c.offsets[i];
        memset(values, 0, (size_t)row_length(c, i) * sizeof *values);
        if (narrow_rows)
            multiply_and_fill_row(in->a, in->b, c, marks, i, NARROW_WIDTH);
        else
            multiply_and_fill_row(in->a, in->b, c, marks, i, WIDE_WIDTH);
        if (!layout->any_order)
            sort_with_values(c, marks, i);
        scale_values(alpha, values, row_length(c, i));
    }
}

static bool fill_and_multiply(rap_queue *queue, const rap_operands *in,
                              const rap_product_layout *layout, rap_scalar alpha, rap_view *c,
                              void *workspace)
{
    if (!is_direct(in, c->cols))
        return false;
    const operands typed_in = typed_operands(in);
    const int threads = threads_for_steps(queue, layout, c->rows);
    const int parts = threads * PARTS_PER_THREAD;
#pragma omp parallel num_threads(threads)
    {
        const column_set set = set_of_this_thread(in, c->cols, workspace);
#pragma omp for schedule(monotonic : dynamic)
        for (int part = 0; part < parts; part++)
            multiply_and_fill(&typed_in, layout, load_scalar(alpha), typed(*c), set.marks,
                              rows_of_part(layout, c->rows, part, parts));
    }
    c->sorted = !layout->any_order;
    return true;
}

#endif

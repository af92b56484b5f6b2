/* The values of a tile without a schedule: each product's column is looked up in its row of C. */
#ifndef RAP_SPGEMM_KERNELS_CPU_LOOK_UP_H
#define RAP_SPGEMM_KERNELS_CPU_LOOK_UP_H

#include "spgemm/kernels/cpu/expansion.h"
#include "spgemm/kernels/operands.h"

/* Adds the products of one entry of A. With no `lookup` it searches row i of C. */
RAP_FN void multiply_entry(csr a, csr b, csr c, const rap_offset *lookup, int64_t i, int64_t entry)
{
    const rap_value factor = a.values[entry];
    const rap_offset end = b.offsets[a.columns[entry] + 1];
    for (rap_offset k = b.offsets[a.columns[entry]]; k < end; k++) {
        const rap_index column = b.columns[k];
        const int64_t place = lookup
                                  ? lookup[column]
                                  : lower_bound(c.columns, c.offsets[i], c.offsets[i + 1], column);
        c.values[place] += factor * b.values[k];
    }
}

RAP_FN void scale_piece(rap_value factor, const rap_value *restrict row, int width,
                        rap_value *restrict products)
{
    RAP_SIMD
    for (int lane = 0; lane < width; lane++)
        products[lane] = factor * row[lane];
}

/* This loop is separate from the lookups. Otherwise each store would delay the next lookup, since
 * the processor learns that such a load may depend on an earlier store. */
RAP_FN void add_products(const rap_offset *places, const rap_value *products, int64_t count, csr c)
{
    for (int64_t k = 0; k < count; k++)
        c.values[places[k]] += products[k];
}

/* These two multiply entries of A until they meet one that they cannot take, or their buffers are
 * full. They return the first entry that is left. */

RAP_FN int64_t multiply_single_entries(csr a, csr b, csr c, const rap_offset *lookup, span entries)
{
    rap_offset places[EXPANDED];
    rap_value products[EXPANDED];
    const int64_t most = min64(entries.end - entries.begin, EXPANDED);
    int64_t count = 0;
    for (; count < most && row_length(b, a.columns[entries.begin + count]) == 1; count++) {
        const int64_t k = b.offsets[a.columns[entries.begin + count]];
        places[count] = lookup[b.columns[k]];
        products[count] = a.values[entries.begin + count] * b.values[k];
    }
    add_products(places, products, count, c);
    return entries.begin + count;
}

RAP_FN int64_t multiply_entries(csr a, csr b, csr c, const rap_offset *lookup, span entries,
                                int width)
{
    rap_index columns[BUFFER];
    rap_offset places[BUFFER];
    rap_value products[BUFFER];
    int64_t count = 0;
    int64_t entry = entries.begin;
    for (; entry < entries.end && count < EXPANDED; entry++) {
        const int64_t begin = b.offsets[a.columns[entry]];
        const int64_t length = b.offsets[a.columns[entry] + 1] - begin;
        if (__builtin_expect(!can_expand(b, begin, length, width), false))
            break;
        prefetch_columns(a, b, entry, width);
        prefetch_values(a, b, entry, width);
        int64_t k = 0;
        do {
            copy_columns(b.columns + begin + k, width, columns + count + k);
            scale_piece(a.values[entry], b.values + begin + k, width, products + count + k);
            k += width;
            keep_scalar();
        } while (__builtin_expect(k < length, false));
        count += length;
    }
    /* Rounding the count up avoids a mispredicted end of the loop. */
    memset(columns + count, 0, MIDDLE_WIDTH * sizeof *columns);
    for (int64_t k = 0; k < count; k += MIDDLE_WIDTH) {
        for (int lane = 0; lane < MIDDLE_WIDTH; lane++) {
            places[k + lane] = lookup[columns[k + lane]];
            keep_scalar();
        }
    }
    add_products(places, products, count, c);
    return entry;
}

RAP_FN void multiply_rows(csr a, csr b, csr c, rap_offset *lookup, span rows, int width)
{
    for (int64_t i = rows.begin; i < rows.end; i++) {
        const rap_offset c_end = c.offsets[i + 1];
        for (rap_offset k = c.offsets[i]; lookup && k < c_end; k++)
            lookup[c.columns[k]] = k;
        const int64_t end = a.offsets[i + 1];
        for (int64_t entry = a.offsets[i]; entry < end;) {
            if (lookup && width == SINGLE_WIDTH)
                entry = multiply_single_entries(a, b, c, lookup, (span){entry, end});
            else if (lookup)
                entry = multiply_entries(a, b, c, lookup, (span){entry, end}, width);
            if (entry < end)
                multiply_entry(a, b, c, lookup, i, entry++);
        }
    }
}

RAP_VECTORISED static void multiply_by_looking_up(const operands *in, const rap_tile *tile,
                                                  int width, rap_offset *lookup, csr c)
{
    const span rows = {tile->row, tile[1].row};
    memset(c.values + tile->c_entry, 0,
           (size_t)(tile[1].c_entry - tile->c_entry) * sizeof *c.values);
    if (!lookup)
        multiply_rows(in->a, in->b, c, NULL, rows, 1);
    else if (width == SINGLE_WIDTH)
        multiply_rows(in->a, in->b, c, lookup, rows, SINGLE_WIDTH);
    else if (width == NARROW_WIDTH)
        multiply_rows(in->a, in->b, c, lookup, rows, NARROW_WIDTH);
    else if (width == MIDDLE_WIDTH)
        multiply_rows(in->a, in->b, c, lookup, rows, MIDDLE_WIDTH);
    else
        multiply_rows(in->a, in->b, c, lookup, rows, WIDE_WIDTH);
}

#endif

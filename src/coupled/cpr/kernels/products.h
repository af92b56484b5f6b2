/* Products with the cells' inverses and weights, which store no columns. */
#ifndef RAP_COUPLED_CPR_KERNELS_PRODUCTS_H
#define RAP_COUPLED_CPR_KERNELS_PRODUCTS_H

#include "coupled/cpr/kernels.h"
#include "coupled/kernels/entries.h"

/* A cell's own rows. */
typedef struct cell_rows {
    int64_t first;
    int size;
} cell_rows;

RAP_FN cell_rows rows_of_cell(rap_cell_arrays c, int64_t k)
{
    const int64_t first = label_at(c.pressure_rows, k);
    const int64_t end = k + 1 < c.inverses.rows ? label_at(c.pressure_rows, k + 1) : c.a.rows;
    const cell_rows rows = {first, (int)(end - first)};
    return rows;
}

RAP_FN rap_value *inverse_of_cell(rap_cell_arrays c, int64_t k)
{
    return typed(c.inverses).values + typed(c.inverses).offsets[k];
}

RAP_FN void multiply_block(const rap_value *m, int64_t first, int64_t size, int64_t width,
                           rap_cell_product product)
{
    const rap_value *from = (const rap_value *)product.from + first * width;
    rap_value *to = (rap_value *)product.to + first * width;
    const int64_t down = product.is_transposed ? 1 : size;
    const int64_t across = product.is_transposed ? size : 1;
    for (int64_t i = 0; i < size; i++) {
        for (int64_t col = 0; col < width; col++) {
            rap_value sum = product.adds ? to[i * width + col] : from_real(0);
            for (int64_t j = 0; j < size; j++)
                sum = sum + m[i * down + j * across] * from[j * width + col];
            to[i * width + col] = sum;
        }
    }
}

/* With constant sizes, the compiler unrolls the loops. */
RAP_FN void apply_inverse(rap_cell_arrays c, rap_cell_product product, int64_t k)
{
    const cell_rows cell = rows_of_cell(c, k);
    const rap_value *m = inverse_of_cell(c, k);
    if (product.width == 1 && cell.size == 2)
        multiply_block(m, cell.first, 2, 1, product);
    else if (product.width == 1 && cell.size == 3)
        multiply_block(m, cell.first, 3, 1, product);
    else
        multiply_block(m, cell.first, cell.size, product.width, product);
    rap_value *to = (rap_value *)product.to + cell.first * product.width;
    for (int col = 0; product.pressures && col < product.width; col++)
        to[col] = to[col] + ((const rap_value *)product.pressures)[k * product.width + col];
}

static void apply_inverses(rap_queue *queue, rap_cell_arrays cells, rap_cell_product product)
{
    RAP_FOR_EACH(queue, k, cells.inverses.rows, apply_inverse(cells, product, k));
}

RAP_FN void weigh_cell(rap_cell_arrays c, rap_cell_product product, int64_t width, int64_t k)
{
    const cell_rows cell = rows_of_cell(c, k);
    const rap_value *weights = (const rap_value *)c.weights;
    const rap_value *from = (const rap_value *)product.from;
    rap_value *to = (rap_value *)product.to;
    for (int64_t col = 0; col < width; col++) {
        rap_value sum = from_real(0);
        for (int64_t i = cell.first; i < cell.first + cell.size; i++) {
            if (product.is_transposed)
                to[i * width + col] = to[i * width + col] + weights[i] * from[k * width + col];
            else
                sum = sum + weights[i] * from[i * width + col];
        }
        if (!product.is_transposed)
            to[k * width + col] = sum;
    }
}

static void apply_weights(rap_queue *queue, rap_cell_arrays cells, rap_cell_product product)
{
    if (product.width == 1)
        RAP_FOR_EACH(queue, k, cells.inverses.rows, weigh_cell(cells, product, 1, k));
    else
        RAP_FOR_EACH(queue, k, cells.inverses.rows, weigh_cell(cells, product, product.width, k));
}

#endif

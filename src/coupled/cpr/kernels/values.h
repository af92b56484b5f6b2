/* The weights, the block inverses and the pressure matrix of a reservoir; exports the table. */
#include "amg/operator/kernels/elimination.h"
#include "coupled/cpr/kernels/products.h"

RAP_FN void lay_out_cell(rap_cell_arrays c, rap_offset *cell_offsets, int64_t k)
{
    if (k == c.inverses.rows) {
        cell_offsets[k] = typed(c.a).offsets[c.a.rows];
        return;
    }
    const cell_rows cell = rows_of_cell(c, k);
    cell_offsets[k] = typed(c.a).offsets[cell.first];
    typed(c.inverses).offsets[k] = (rap_offset)cell.size * cell.size;
}

static void lay_out_cells(rap_queue *queue, rap_cell_arrays cells, void *cell_offsets)
{
    RAP_FOR_EACH(queue, k, cells.inverses.rows + 1,
                 lay_out_cell(cells, (rap_offset *)cell_offsets, k));
}

/* m = the diagonal block, with all columns but the pressure's times `factor`. A row that is wholly
 * zero, as in an inactive cell, gets the identity's. */
RAP_FN void load_block(rap_cell_arrays c, cell_rows cell, double factor, rap_value *m)
{
    const csr a = typed(c.a);
    for (int e = 0; e < cell.size; e++, m += cell.size) {
        const int64_t i = cell.first + e;
        for (int u = 0; u < cell.size; u++)
            m[u] = from_real(u == e && magnitude(value_at(c.sizes, i)) == 0);
        for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++) {
            const int64_t u = a.columns[k] - c.first_column - cell.first;
            if (u >= 0 && u < cell.size)
                m[u] = m[u] + narrow((u == 0 ? 1 : factor) * widen(a.values[k]));
        }
    }
}

/* Summed over all cells, each equation's fluxes cancel and leave its accumulation term. A well is a
 * cell of another size, and has other equations. */
RAP_FN void add_column_sums(rap_cell_arrays c, cell_rows cell, rap_value *m)
{
    const csr t = typed(c.transpose);
    for (int u = 1; u < cell.size; u++) {
        for (rap_offset k = t.offsets[cell.first + u]; k < t.offsets[cell.first + u + 1]; k++) {
            const int e = c.places[t.columns[k]] - cell.size * RAP_MOST_CELL_ROWS;
            if (e >= 0 && e < cell.size)
                m[e * cell.size + u] = m[e * cell.size + u] + t.values[k];
        }
    }
}

RAP_FN void take_weights(const rap_value *inverse, int size, rap_value *weights)
{
    double largest = 0;
    for (int e = 0; e < size; e++)
        if (magnitude(widen(inverse[e])) > largest)
            largest = magnitude(widen(inverse[e]));
    for (int e = 0; e < size; e++)
        weights[e] = narrow(widen(inverse[e]) / largest);
}

/* True IMPES weights cancel the accumulation of every unknown but the pressure. They are the first
 * row of the inverse of the column sums, whatever the first column of those is; the diagonal
 * block's gives the pressure matrix a positive diagonal. Where nothing accumulates, a trace of that
 * block decides instead, which gives the quasi-IMPES weights. */
RAP_FN void invert_cell(rap_cell_arrays c, cell_rows cell, rap_value *m, uint64_t *fault)
{
    rap_value *weights = (rap_value *)c.weights + cell.first;
    bool has_weights = !c.places;
    if (!has_weights) {
        load_block(c, cell, sqrt(RAP_EPSILON), m);
        add_column_sums(c, cell, m);
        has_weights = invert_block(m, cell.size);
        if (has_weights)
            take_weights(m, cell.size, weights);
    }
    load_block(c, cell, 1, m);
    if (!invert_block(m, cell.size))
        report_row(fault, c.a.rows, cell.first);
    else if (!has_weights)
        take_weights(m, cell.size, weights);
}

RAP_FN void combine_equations(rap_cell_arrays c, cell_rows cell, int64_t k)
{
    const csr a = typed(c.a);
    const csr p = typed(c.pressure);
    for (rap_offset at = p.offsets[k]; at < p.offsets[k + 1]; at++)
        p.values[at] = from_real(0);
    for (int64_t i = cell.first; i < cell.first + cell.size; i++) {
        const rap_value weight = ((const rap_value *)c.weights)[i];
        int64_t at = p.offsets[k];
        for (rap_offset entry = a.offsets[i]; entry < a.offsets[i + 1]; entry++) {
            const int64_t column = label_at(c.pressure_labels, a.columns[entry]);
            if (column < 0)
                continue;
            /* A cell's rows mostly have the same pressures, in order. */
            if (at == p.offsets[k + 1] || p.columns[at] != column)
                at = find_entry(p, true, k, column);
            p.values[at] = p.values[at] + weight * a.values[entry];
            at++;
        }
    }
}

RAP_FN void compute_cell(rap_cell_arrays c, uint64_t *fault, int64_t k)
{
    const cell_rows cell = rows_of_cell(c, k);
    rap_value *inverse = inverse_of_cell(c, k);
    /* With a constant size, the compiler unrolls the loops over a block. */
    const cell_rows two = {cell.first, 2};
    const cell_rows three = {cell.first, 3};
    if (cell.size == 2)
        invert_cell(c, two, inverse, fault);
    else if (cell.size == 3)
        invert_cell(c, three, inverse, fault);
    else
        invert_cell(c, cell, inverse, fault);
    combine_equations(c, cell, k);
}

static void compute_cells(rap_queue *queue, rap_cell_arrays cells, uint64_t *cell)
{
    RAP_FOR_EACH(queue, k, cells.inverses.rows, compute_cell(cells, cell, k));
}

RAP_FN bool is_constraint(csr a, int64_t first_column, int32_t size, int64_t i)
{
    int inside = 0;
    for (rap_offset k = a.offsets[i]; k < a.offsets[i + 1]; k++) {
        const int64_t place = a.columns[k] - first_column;
        if (is_zero(a.values[k]))
            continue;
        if (place < 0 || place >= size)
            return false;
        inside++;
    }
    return inside > 1;
}

RAP_FN bool has_constraint(csr a, int64_t first_column, int32_t size, int64_t node)
{
    for (int64_t i = node * size; i < (node + 1) * size; i++)
        if (is_constraint(a, first_column + node * size, size, i))
            return true;
    return false;
}

static int64_t count_constrained_nodes(rap_queue *queue, rap_local_csr a, int64_t first_column,
                                       int32_t size)
{
    int64_t count;
    RAP_SUM(queue, int64_t, count, node, a.rows / size,
            has_constraint(typed(a), first_column, size, node));
    return count;
}

RAP_KERNEL_TABLE(rap_cpr_value_kernels) = {
    .lay_out_cells = lay_out_cells,
    .compute_cells = compute_cells,
    .apply_inverses = apply_inverses,
    .apply_weights = apply_weights,
    .count_constrained_nodes = count_constrained_nodes,
};

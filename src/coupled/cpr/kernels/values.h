/* The weights and the block inverses of a reservoir's cells; exports the table. */
#include "amg/operator/kernels/elimination.h"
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
    const int64_t end = k + 1 < c.weights.rows ? label_at(c.pressure_rows, k + 1) : c.a.rows;
    const cell_rows rows = {first, (int)(end - first)};
    return rows;
}

RAP_FN void lay_out_cell(rap_cell_arrays c, int64_t k)
{
    const cell_rows cell = rows_of_cell(c, k);
    const csr weights = typed(c.weights);
    const csr inverses = typed(c.inverses);
    for (int64_t i = cell.first; i < cell.first + cell.size; i++) {
        if (!weights.columns) {
            weights.offsets[k] = inverses.offsets[i] = cell.size;
            continue;
        }
        weights.columns[i] = (rap_index)i;
        for (int j = 0; j < cell.size; j++)
            inverses.columns[inverses.offsets[i] + j] = (rap_index)(cell.first + j);
    }
}

static void lay_out_cells(rap_queue *queue, rap_cell_arrays cells)
{
    RAP_FOR_EACH(queue, k, cells.weights.rows, lay_out_cell(cells, k));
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
        largest = fmax(largest, magnitude(widen(inverse[e])));
    for (int e = 0; e < size; e++)
        weights[e] = narrow(widen(inverse[e]) / largest);
}

/* True IMPES weights cancel the accumulation of every unknown but the pressure. They are the first
 * row of the inverse of the column sums, whatever the first column of those is; the diagonal
 * block's gives the pressure matrix a positive diagonal. Where nothing accumulates, a trace of that
 * block decides instead, which gives the quasi-IMPES weights. */
RAP_FN void invert_cell(rap_cell_arrays c, uint64_t *fault, int64_t k)
{
    const cell_rows cell = rows_of_cell(c, k);
    rap_value *m = typed(c.inverses).values + typed(c.inverses).offsets[cell.first];
    rap_value *weights = typed(c.weights).values + cell.first;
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

static void invert_cells(rap_queue *queue, rap_cell_arrays cells, uint64_t *cell)
{
    RAP_FOR_EACH(queue, k, cells.weights.rows, invert_cell(cells, cell, k));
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
    .invert_cells = invert_cells,
    .count_constrained_nodes = count_constrained_nodes,
};

#include "coupled/direct.h"

#include "support/random.h"

typedef struct dense_row {
    number *entries;
    int64_t end; /* of those that are not zero */
    number b;
} dense_row;

static dense_row *dense_rows(host_matrix a, const number *b)
{
    dense_row *rows = new_array(a.rows, sizeof *rows);
    number *entries = new_array(a.rows * a.rows, sizeof *entries);
    for (int64_t i = 0; i < a.rows; i++) {
        rows[i] = (dense_row){entries + i * a.rows, 0, b[i]};
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++) {
            rows[i].entries[a.columns[k]] += a.values[k];
            rows[i].end = a.columns[k] < rows[i].end ? rows[i].end : a.columns[k] + 1;
        }
    }
    return rows;
}

static void eliminate_column(dense_row *rows, int64_t count, int64_t column)
{
    int64_t best = column;
    for (int64_t i = column; i < count; i++)
        if (rows[i].entries[column] != 0 &&
            cabs(rows[i].entries[column]) > cabs(rows[best].entries[column]))
            best = i;
    const dense_row pivot = rows[best];
    rows[best] = rows[column];
    rows[column] = pivot;
    for (dense_row *row = rows + column + 1; row < rows + count; row++) {
        if (row->entries[column] == 0)
            continue;
        const number factor = row->entries[column] / pivot.entries[column];
        for (int64_t j = column; j < pivot.end; j++)
            row->entries[j] -= factor * pivot.entries[j];
        row->b -= factor * pivot.b;
        row->end = row->end < pivot.end ? pivot.end : row->end;
    }
}

number *direct_solve(host_matrix a, const number *b)
{
    number *x = new_array(a.rows, sizeof *x);
    const size_t mark = keep_mark();
    dense_row *rows = dense_rows(a, b);
    for (int64_t column = 0; column < a.rows; column++)
        eliminate_column(rows, a.rows, column);
    for (int64_t i = a.rows - 1; i >= 0; i--) {
        number sum = rows[i].b;
        for (int64_t j = i + 1; j < rows[i].end; j++)
            sum -= rows[i].entries[j] * x[j];
        x[i] = sum / rows[i].entries[i];
    }
    release_to(mark);
    return x;
}

int64_t assert_solves_directly(const hierarchy *h, double tolerance)
{
    generator random = {.state = 7, .type = h->form.type.value, .inexact = true};
    const number *b = random_numbers(&random, h->a.rows);
    const solution s = try_solve(h, b, NULL, (rap_solve_options){0});
    ASSERT_OK(h->ctx, s.status);
    assert_values_near(s.x, direct_solve(h->a, b), h->a.rows, tolerance);
    return s.report.iterations;
}

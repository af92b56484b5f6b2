#include "amg/cycle_checks.h"

#include "support/random.h"
#include "support/reference.h"

#include <math.h>

int smoother_count(void)
{
    int count = 0;
    while (rap_smoother_name(1 + count))
        count++;
    return count;
}

const number *noise(const hierarchy *h, int count, uint64_t seed)
{
    generator random = {.state = seed, .type = h->form.type.value, .inexact = true};
    return random_numbers(&random, count * h->a.rows);
}

columns random_columns(const hierarchy *h, int count, int seed)
{
    generator random = {.state = (uint64_t)seed, .type = h->form.type.value, .inexact = true};
    return (columns){count, random_numbers(&random, count * h->a.rows), (rap_layout)(seed % 2)};
}

int64_t count_to_right_x(const hierarchy *h)
{
    const number *exact = noise(h, 1, 1);
    const solution s = try_solve(h, reference_spmv(h->a, exact), NULL, (rap_solve_options){0});
    ASSERT_OK(h->ctx, s.status);
    assert_values_near(s.x, exact, h->a.rows, 1e-5);
    return s.report.iterations;
}

host_matrix with_uneven_diagonal(host_matrix a)
{
    const host_matrix changed = scaled_matrix(a, 1);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            changed.values[k] *= a.columns[k] == i ? 1 + 0.05 * (double)(i % 3) : 1;
    return changed;
}

/* x^T y, with x conjugated if the op is. */
static number form(rap_op op, const number *x, const number *y, int64_t rows)
{
    number sum = 0;
    for (int64_t i = 0; i < rows; i++)
        sum += (op == RAP_OP_TRANSPOSE ? x[i] : conj(x[i])) * y[i];
    return sum;
}

void assert_transposed_cycle(const hierarchy *h, rap_op op, int count)
{
    const int64_t rows = h->a.rows;
    const number *r = noise(h, 1, 1);
    const number *z = apply(h, r);
    const number *left = noise(h, count, 2);
    const number *images = apply_to_columns(h, op, (columns){.count = count, .values = left});
    const double allowed =
        (is_single(h->form.type.value) ? 1e-4 : 1e-11) * sqrt(creal(reference_dot(z, z, rows)));
    for (int64_t k = 0; k < count * rows; k += rows)
        ck_assert_double_le(cabs(form(op, images + k, r, rows) - form(op, left + k, z, rows)),
                            allowed);
}

void assert_cycles_as_alone(const hierarchy *h, int count, int seed)
{
    const columns r = random_columns(h, count, seed);
    const number *z = apply_to_columns(h, RAP_OP_NONE, r);
    for (int column = 0; column < count; column += test_size(1, count - 1))
        assert_values_near(z + column * h->a.rows, apply(h, r.values + column * h->a.rows),
                           h->a.rows, is_single(h->form.type.value) ? 1e-3 : 1e-11);
}

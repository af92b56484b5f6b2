/* The solver's vector kernels; exports its table. */
#include "backend/places.h"
#include "krylov/kernels.h"

#include "krylov/kernels/basis.h"
#include "krylov/kernels/history.h"
#include "krylov/kernels/residual.h"
#include "krylov/kernels/scales.h"

RAP_FN double update_entry(rap_value alpha, const rap_value *p, const rap_value *q,
                           rap_row_weights weights, rap_value *x, rap_value *r, int64_t k,
                           int64_t row)
{
    const rap_value residual = r[k] - alpha * q[k];
    x[k] += alpha * p[k];
    r[k] = residual;
    return squared_magnitude(weighted(weights, widen(residual), row));
}

static double update_iterate(rap_queue *queue, int64_t n, rap_scalar alpha, const void *p,
                             const void *q, rap_row_weights weights, void *x, void *r)
{
    double sum;
    RAP_SUM(queue, double, sum, i, n,
            update_entry(load_scalar(alpha), (const rap_value *)p, (const rap_value *)q, weights,
                         (rap_value *)x, (rap_value *)r, i, i));
    return sum;
}

static rap_by_place update_iterate_by_place(rap_queue *queue, int64_t n, int width, unsigned places,
                                            rap_by_place alpha, const void *p, const void *q,
                                            rap_row_weights weights, void *x, void *r)
{
    const placed_values alphas = values_by_place(alpha);
    const int bits = __builtin_ctz((unsigned)width);
    rap_by_place sums;
    RAP_SUM_BY_PLACE(queue, sums, k, place, n * width,
                     make_wide(places >> place & 1
                                   ? update_entry(value_at(&alphas, place), (const rap_value *)p,
                                                  (const rap_value *)q, weights, (rap_value *)x,
                                                  (rap_value *)r, k, k >> bits)
                                   : 0,
                               0));
    return sums;
}

static rap_by_place add_sizes_by_place(rap_queue *queue, int64_t n, const void *x)
{
    rap_by_place sums;
    RAP_SUM_BY_PLACE(queue, sums, k, place, n,
                     make_wide(magnitude(widen(((const rap_value *)x)[k])), 0));
    return sums;
}

RAP_FN rap_value weigh_entry(rap_weighing how, double weight, rap_value x)
{
    if (weight == 0)
        return from_real(0);
    if (how == RAP_WHERE_WEIGHTED)
        return x;
    return narrow(how == RAP_TIMES_WEIGHTS ? weight * widen(x) : widen(x) / weight);
}

static void weigh(rap_queue *queue, int64_t n, int cols, rap_weighing how, rap_row_weights weights,
                  const void *x, void *to)
{
    const int bits = __builtin_ctz((unsigned)cols);
    RAP_FOR_EACH(queue, k, n * cols,
                 ((rap_value *)to)[k] =
                     weigh_entry(how, row_weight(weights, k >> bits), ((const rap_value *)x)[k]));
}

static void fill_ones(rap_queue *queue, int64_t n, void *x)
{
    RAP_FOR_EACH(queue, i, n, ((rap_value *)x)[i] = from_real(1));
}

RAP_KERNEL_TABLE(rap_krylov_value_kernels) = {
    .update_iterate = update_iterate,
    .update_iterate_by_place = update_iterate_by_place,
    .weigh = weigh,
    .fill_ones = fill_ones,
    .find_scales = find_scales,
    .weigh_entries = weigh_entries,
    .find_lost_row = find_lost_row,
    .find_large_row = find_large_row,
    .find_leaks = find_leaks,
    .add_up = add_up,
    .add_sizes_by_place = add_sizes_by_place,
    .keep_fixed_rows = keep_fixed_rows,
    .bound_rounding = bound_rounding,
    .precise_residual = precise_residual,
    .dot_basis = dot_basis,
    .add_basis = add_basis,
    .dot_columns = dot_columns,
    .add_columns = add_columns,
    .dot_pairs = dot_pairs,
    .rotate_columns = rotate_columns,
};

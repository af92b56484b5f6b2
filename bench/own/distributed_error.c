#include "own/distributed_error.h"

#include "team/slab.h"
#include "verify.h"

#include <math.h>
#include <rapamg/ranks.h>
#include <stdlib.h>

static rap_rows_report rows_of(const rap_matrix *matrix)
{
    rap_rows_report report = {.struct_size = sizeof report};
    (void)rap_matrix_get_rows_report(matrix, &report);
    return report;
}

/* Returns A * from, which is NaN after a failure. The vectors are wrapped, so that they stay out of
 * the context's peak. The product is called even without them, since the other ranks wait in it. */
static double *multiply(rap_context *ctx, const rap_matrix *a, double *from, int64_t length)
{
    const double one = 1, zero = 0;
    const int64_t rows = rows_of(a).rows;
    double *to = slab_allocate(rows, sizeof *to);
    rap_vector *x = NULL, *y = NULL;
    (void)rap_vector_wrap(ctx, RAP_VALUE_DOUBLE, length, from, RAP_MEMORY_HOST, &x);
    (void)rap_vector_wrap(ctx, RAP_VALUE_DOUBLE, rows, to, RAP_MEMORY_HOST, &y);
    if (rap_spmv(a, &one, x, &zero, y) != RAP_SUCCESS)
        for (int64_t i = 0; i < rows; i++)
            to[i] = NAN;
    rap_vector_destroy(y);
    rap_vector_destroy(x);
    return to;
}

static bench_digest digest_of(bench_team team, rap_context *ctx, const rap_matrix *const *factors,
                              int count)
{
    const rap_rows_report left = rows_of(factors[0]), right = rows_of(factors[count - 1]);
    int64_t length = right.cols;
    double *vector = slab_allocate(length, sizeof *vector);
    for (int64_t i = 0; i < length; i++)
        vector[i] = bench_right_probe(right.first_col + i);
    for (int i = count - 1; i >= 0; i--) {
        double *image = multiply(ctx, factors[i], vector, length);
        free(vector);
        vector = image;
        length = rows_of(factors[i]).rows;
    }
    double value = 0, squares = 0;
    for (int64_t i = 0; i < length; i++) {
        value += bench_left_probe(left.first_row + i) * vector[i];
        squares += vector[i] * vector[i];
    }
    free(vector);
    value = team_sum(team, value);
    return (bench_digest){value, sqrt(team_sum(team, squares))};
}

double distributed_level_error(bench_team team, rap_context *ctx, const rap_level_report *fine,
                               const rap_matrix *coarse)
{
    const rap_matrix *const factors[] = {fine->r, fine->a, fine->p};
    const bench_digest expected = digest_of(team, ctx, factors, 3);
    return bench_digest_error(digest_of(team, ctx, &coarse, 1).value, expected);
}

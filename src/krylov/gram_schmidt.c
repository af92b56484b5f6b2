#include "krylov/gram_schmidt.h"

#include <math.h>

/* The rows in a part of a sum. A GPU needs many parts, and the CPU some that fit its cache. */
enum { GPU_PART_ROWS = 64, CPU_PART_ROWS = 2048, MOST_PARTS = 1 << 15 };

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t part_count(const rap_solver *solver)
{
    const int64_t rows = solver->ctx->on_gpu ? GPU_PART_ROWS : CPU_PART_ROWS;
    return least(1 + solver->workspace.shape.length / rows, MOST_PARTS);
}

static size_t doubles_in_sum(const rap_solver *solver)
{
    return rap_is_complex(solver->workspace.shape.type) ? 2 : 1;
}

size_t rap_gram_schmidt_bytes(const rap_solver *solver)
{
    return (size_t)part_count(solver) * 2 * RAP_MOST_DOTS * doubles_in_sum(solver) * sizeof(double);
}

/* For as many v_i from `first` on as one pass takes: v_i^H x, and for i < k also v_k^H v_i. The
 * last group is filled up with x, which it reads anyway. */
static void take_dots(const rap_solver *solver, rap_vec_run v, int64_t first, int64_t k, rap_vec x,
                      double complex *with_x, double complex *with_newest)
{
    rap_context *ctx = solver->ctx;
    const int64_t count = least(k + 1 - first, RAP_MOST_DOTS);
    const size_t doubles = doubles_in_sum(solver);
    rap_basis_dots job = {.n = x.length,
                          .parts = part_count(solver),
                          .groups = (count + RAP_DOT_GROUP - 1) / RAP_DOT_GROUP,
                          .x = x.values,
                          .y = rap_vec_in_run(v, k).values,
                          .sums = solver->workspace.sums};
    double sums[4 * RAP_MOST_DOTS] = {0};
    for (int64_t j = 0; j < RAP_MOST_DOTS; j++)
        job.vectors[j] = j < count ? rap_vec_in_run(v, first + j).values : x.values;
    rap_krylov_kernels(solver)->dot_basis(&ctx->queue, job);
    rap_download(ctx, sums, job.sums, 2 * (size_t)count * doubles * sizeof *sums);
    rap_sums_of_ranks(ctx, sums, 2 * (size_t)count * doubles);
    for (int64_t j = 0; j < 2 * count; j++) {
        const double *parts = sums + (size_t)j * doubles;
        const double complex sum = parts[0] + (doubles > 1 ? parts[1] : 0) * (double complex)I;
        const int64_t i = first + j / 2;
        if (j % 2 == 0)
            with_x[i] = sum;
        else if (i < k)
            with_newest[i] = conj(sum);
    }
}

/* Returns this rank's part of the square of x's norm, if it `measures`. */
static double add_run(const rap_solver *solver, rap_vec_run v, int64_t count, double sign,
                      const double complex *factors, rap_vec x, bool measures)
{
    double square = 0;
    for (int64_t first = 0; first < count; first += RAP_WIDE_MULTIVECTOR) {
        rap_basis_terms terms = {.count = (int)least(count - first, RAP_WIDE_MULTIVECTOR)};
        for (int j = 0; j < terms.count; j++) {
            terms.vectors[j] = rap_vec_in_run(v, first + j).values;
            terms.factors.re[j] = sign * creal(factors[first + j]);
            terms.factors.im[j] = sign * cimag(factors[first + j]);
        }
        square =
            rap_krylov_kernels(solver)->add_basis(&solver->ctx->queue, x.length, terms, x.values,
                                                  measures && first + terms.count == count);
    }
    return square;
}

void rap_add_run(const rap_solver *solver, rap_vec_run v, int64_t count,
                 const double complex *factors, rap_vec x)
{
    (void)add_run(solver, v, count, 1, factors, x, false);
}

double rap_orthogonalise(const rap_solver *solver, rap_vec_run v, int64_t k, rap_vec w,
                         double complex *lower, double complex *h)
{
    for (int64_t first = 0; first <= k; first += RAP_MOST_DOTS)
        take_dots(solver, v, first, k, w, h, lower + k * (k - 1) / 2);
    for (int64_t i = 1; i <= k; i++)
        for (int64_t j = 0; j < i; j++)
            h[i] -= *lower++ * h[j];
    const double square = rap_sum_of_ranks(solver->ctx, add_run(solver, v, k + 1, -1, h, w, true));
    return isnormal(square) ? sqrt(square) : rap_norm(solver->ctx, w);
}

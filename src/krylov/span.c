#include "krylov/span.h"

#include <math.h>

enum { WIDE = RAP_WIDE_MULTIVECTOR };

/* A rest of no more than this many eps of the vector is rounding error. */
static const double ROUNDING = 8;

/* A Gram matrix is summed in parts of at least so many rows, and in at most so many parts. */
enum { LEAST_PART_ROWS = 128, MOST_PARTS = 8192 };

/* The first `count` of a kernel's sums, added up over the ranks. */
static void add_up_ranks(const rap_solver *solver, const rap_by_place *sums, int count,
                         double complex *totals)
{
    const bool is_complex = rap_is_complex(solver->a->csr.value_type);
    double parts[2 * WIDE * WIDE];
    for (int k = 0; k < count; k++) {
        parts[k] = sums[k / WIDE].re[k % WIDE];
        parts[count + k] = sums[k / WIDE].im[k % WIDE];
    }
    rap_sums_of_ranks(solver->ctx, parts, (size_t)count * (is_complex ? 2 : 1));
    for (int k = 0; k < count; k++)
        totals[k] = parts[k] + parts[count + k] * (double complex)I;
}

void rap_span_dots(const rap_solver *solver, rap_span q, rap_vec x, double complex *dots)
{
    rap_by_place sums[RAP_MAX_SPAN / WIDE];
    for (int g = 0; g < rap_groups_for(q.count); g++)
        sums[g] = rap_krylov_kernels(solver)->dot_columns(&solver->ctx->queue, x.length,
                                                          q.groups[g].values, x.values);
    add_up_ranks(solver, sums, q.count, dots);
}

void rap_span_add(const rap_solver *solver, rap_span q, const double complex *factors, rap_vec x)
{
    for (int g = 0; g < rap_groups_for(q.count); g++) {
        rap_scalars of_group = {0};
        for (int k = g * WIDE; k < (g + 1) * WIDE && k < q.count; k++)
            of_group.of[k % WIDE] = factors[k];
        rap_krylov_kernels(solver)->add_columns(&solver->ctx->queue, x.length,
                                                rap_place_scalars(of_group, WIDE),
                                                q.groups[g].values, x.values);
    }
}

static int64_t gram_parts(const rap_solver *solver)
{
    const int64_t parts = solver->a->csr.rows / LEAST_PART_ROWS + 1;
    return parts < MOST_PARTS ? parts : MOST_PARTS;
}

size_t rap_gram_scratch_bytes(const rap_solver *solver)
{
    return (size_t)gram_parts(solver) * WIDE * WIDE * sizeof(double complex);
}

void rap_span_gram(const rap_solver *solver, rap_span left, rap_span right, void *scratch,
                   rap_gram *gram)
{
    for (int g = 0; g < rap_groups_for(left.count); g++) {
        const int rows = left.count - g * WIDE < WIDE ? left.count - g * WIDE : WIDE;
        for (int h = g; h < rap_groups_for(right.count); h++) {
            rap_by_place sums[WIDE];
            double complex totals[WIDE * WIDE];
            rap_krylov_kernels(solver)->dot_pairs(&solver->ctx->queue, left.groups->length,
                                                  left.groups[g].values, right.groups[h].values,
                                                  gram_parts(solver), scratch, sums);
            add_up_ranks(solver, sums, rows * WIDE, totals);
            for (int k = 0; k < rows * WIDE; k++)
                gram->at[g * WIDE + k / WIDE][h * WIDE + k % WIDE] = totals[k];
        }
    }
}

/* Moves x's part in the span to `dots`, and returns the norm of what is left. */
static double orthogonalise(const rap_solver *solver, rap_span q, rap_vec x, double complex *dots)
{
    double complex found[RAP_MAX_SPAN];
    rap_span_dots(solver, q, x, found);
    for (int k = 0; k < q.count; k++) {
        dots[k] += found[k];
        found[k] = -found[k];
    }
    rap_span_add(solver, q, found, x);
    return rap_norm(solver->ctx, x);
}

double rap_span_split(const rap_solver *solver, rap_span q, rap_vec x, double complex *dots,
                      rap_vec rest)
{
    for (int k = 0; k < q.count; k++)
        dots[k] = 0;
    rap_assign(solver->ctx, x, rest);
    double left = orthogonalise(solver, q, rest, dots);
    double whole = left;
    for (int k = 0; k < q.count; k++)
        whole = hypot(whole, cabs(dots[k]));
    const double noise = ROUNDING * rap_epsilon(x.type) * whole;
    if (left > noise)
        left = orthogonalise(solver, q, rest, dots);
    return left > noise ? left : 0;
}

/* The carried vector is the unit vector along x's part in the columns that the rotations have
 * passed, and `length` the size of that part. In the end it is x / |x|, and becomes column 0. */
int rap_span_insert(const rap_solver *solver, rap_span q, rap_vec x, rap_vec scratch)
{
    double complex dots[RAP_MAX_SPAN];
    double length = rap_span_split(solver, q, x, dots, scratch);
    const int count = q.count + (length > 0);
    double scale = length > 0 ? 1 / length : 0;
    if (!isfinite(length) || !isfinite(scale))
        return 0;
    for (int g = q.count / WIDE; g >= 0; g--) {
        rap_rotations by = {.scale = scale};
        for (int col = WIDE - 1; col >= 0; col--) {
            const int k = g * WIDE + col - 1;
            double complex cosine = k < 0;
            by.sines[col] = k >= q.count;
            if (k >= 0 && k < q.count) {
                const double longer = hypot(length, cabs(dots[k]));
                cosine = longer > 0 ? dots[k] / longer : 1;
                by.sines[col] = longer > 0 ? length / longer : 0;
                length = longer;
            }
            by.cosines.re[col] = creal(cosine);
            by.cosines.im[col] = cimag(cosine);
        }
        rap_krylov_kernels(solver)->rotate_columns(&solver->ctx->queue, x.length, by,
                                                   g > 0 ? q.groups[g - 1].values : NULL,
                                                   q.groups[g].values, scratch.values);
        scale = 1;
    }
    return count;
}

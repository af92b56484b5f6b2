/* KLU reads columns, so what it factorises is the transpose. */
#include "amg/coarse/sparse_lu.h"

#include "core/ranks.h"

#include <klu.h>
#include <math.h>
#include <string.h>

/* Backward errors of a solve. Above the first, pivots that were chosen for other values are chosen
 * again. Above the second, the factors are of no use. */
static const double STABLE_ERROR = 1e-10;
static const double USABLE_ERROR = 1e-8;

/* The diagonal is the pivot unless it is below this fraction of its column. The ordering counts on
 * it: where a system's diagonal is faint, other pivots can take a hundred times the work. So the
 * second fraction is only for values that the first leaves unstable. */
static const double BOLD_PIVOT = 1e-8;
static const double SAFE_PIVOT = 1e-2;

struct rap_sparse_lu {
    rap_context *ctx;
    rap_host_csr a;
    klu_common common;
    klu_symbolic *symbolic;
    klu_numeric *numeric; /* NULL until there are pivots */
    double *probe;        /* a vector */
};

static rap_status check_klu(const rap_sparse_lu *lu)
{
    if (lu->common.status >= KLU_OK)
        return RAP_SUCCESS;
    return RAP_FAIL(lu->ctx, RAP_ERROR_OUT_OF_MEMORY,
                    "KLU has no room for the factors of the coarsest level, of %d rows (its status "
                    "is %d): lower coarse_rows",
                    lu->a.rows, lu->common.status);
}

rap_status rap_analyse_lu(rap_arena *arena, rap_host_csr a, rap_sparse_lu **lu, rap_lu_cost *cost)
{
    double *probe = rap_allocate_host(arena, (int64_t)a.rows * a.parts, sizeof *probe);
    rap_sparse_lu *made = rap_allocate_host(arena, 1, sizeof *made);
    RAP_TRY(arena->status);
    *made = (rap_sparse_lu){.ctx = arena->ctx, .a = a, .probe = probe};
    *lu = made;
    (void)klu_defaults(&made->common);
    made->common.btf = 0;   /* which would move the pivots off the diagonal */
    made->common.scale = 0; /* the caller has */
    made->symbolic = klu_analyze(a.rows, a.offsets, a.columns, &made->common);
    RAP_TRY(check_klu(made));
    *cost = (rap_lu_cost){made->symbolic->lnz + made->symbolic->unz, made->symbolic->est_flops};
    return RAP_SUCCESS;
}

static void release_numeric(rap_sparse_lu *lu)
{
    (void)(lu->a.parts == 1 ? klu_free_numeric : klu_z_free_numeric)(&lu->numeric, &lu->common);
}

void rap_release_lu(rap_sparse_lu *lu)
{
    if (!lu)
        return;
    release_numeric(lu);
    (void)klu_free_symbolic(&lu->symbolic, &lu->common);
}

void rap_solve_lu(rap_sparse_lu *lu, bool is_transposed, int count, double *x)
{
    const int rows = lu->a.rows;
    if (is_transposed)
        (void)(lu->a.parts == 1 ? klu_solve : klu_z_solve)(lu->symbolic, lu->numeric, rows, count,
                                                           x, &lu->common);
    else if (lu->a.parts == 1)
        (void)klu_tsolve(lu->symbolic, lu->numeric, rows, count, x, &lu->common);
    else
        (void)klu_z_tsolve(lu->symbolic, lu->numeric, rows, count, x, 0, &lu->common);
}

/* From 0 to 1, so that it has a part in smooth modes as in any others. */
static double right_side(int row)
{
    return ldexp((double)rap_fold(0, row + 1), -64);
}

static double norm_of_probe(const rap_sparse_lu *lu)
{
    double sum = 0;
    for (int k = 0; k < lu->a.rows * lu->a.parts; k++)
        sum += lu->probe[k] * lu->probe[k];
    return sqrt(sum);
}

/* Leaves the solution in the probe. */
static double backward_error(rap_sparse_lu *lu)
{
    const rap_host_csr a = lu->a;
    double sum = 0;
    memset(lu->probe, 0, (size_t)a.rows * (size_t)a.parts * sizeof *lu->probe);
    for (int i = 0; i < a.rows; i++)
        lu->probe[(int64_t)i * a.parts] = right_side(i);
    rap_solve_lu(lu, false, 1, lu->probe);
    for (int i = 0; i < a.rows; i++) {
        double complex residual = right_side(i);
        for (int k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            residual -= rap_host_value(a, a.values, k) * rap_host_value(a, lu->probe, a.columns[k]);
        sum += creal(residual * conj(residual));
    }
    return sqrt(sum) / norm_of_probe(lu);
}

static bool keeps_pivots(rap_sparse_lu *lu)
{
    const rap_host_csr a = lu->a;
    return lu->numeric &&
           (a.parts == 1 ? klu_refactor : klu_z_refactor)(a.offsets, a.columns, a.values,
                                                          lu->symbolic, lu->numeric, &lu->common) &&
           backward_error(lu) <= STABLE_ERROR;
}

static bool finds_pivots(rap_sparse_lu *lu, double fraction, double most_error)
{
    const rap_host_csr a = lu->a;
    release_numeric(lu);
    lu->common.tol = fraction;
    lu->numeric = (a.parts == 1 ? klu_factor : klu_z_factor)(a.offsets, a.columns, a.values,
                                                             lu->symbolic, &lu->common);
    return lu->numeric && backward_error(lu) <= most_error;
}

/* A second solve is a step of inverse iteration. */
rap_status rap_factorise_lu(rap_sparse_lu *lu, double *inverse_norm)
{
    *inverse_norm = (double)INFINITY;
    if (!keeps_pivots(lu) && !finds_pivots(lu, BOLD_PIVOT, STABLE_ERROR) &&
        !finds_pivots(lu, SAFE_PIVOT, USABLE_ERROR))
        return check_klu(lu);
    const double before = norm_of_probe(lu);
    rap_solve_lu(lu, true, 1, lu->probe);
    *inverse_norm = fmin(norm_of_probe(lu) / before, (double)INFINITY);
    return RAP_SUCCESS;
}

int64_t rap_lu_bytes(const rap_sparse_lu *lu)
{
    return lu ? (int64_t)lu->common.memusage : 0;
}

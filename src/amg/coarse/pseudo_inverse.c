/* With the singular value decomposition A = U * S * V^H, pinv(A) = V * pinv(S) * U^H.
 *
 * The bits must not depend on the thread count. In a threaded LAPACK those of xGELSY, xGELSS and
 * xGEQP3 do, because they call GEMV. The Jacobi method of xGESVJ is slower, but works on two
 * columns at a time, which are too short to be shared between threads.
 *
 * A matrix that is far from singular takes the LU of xGETC2, which has no such sums either. On a
 * singular Hermitian one that could pivot off the diagonal, and lose the symmetry. */
#include "amg/coarse/pseudo_inverse.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

/* Fortran passes the lengths of the three strings last. */
void dgesvj_(const char *joba, const char *jobu, const char *jobv, const int *m, const int *n,
             double *a, const int *lda, double *sva, const int *mv, double *v, const int *ldv,
             double *work, const int *lwork, int *info, size_t, size_t, size_t);
void zgesvj_(const char *joba, const char *jobu, const char *jobv, const int *m, const int *n,
             double *a, const int *lda, double *sva, const int *mv, double *v, const int *ldv,
             double *cwork, const int *lwork, double *rwork, const int *lrwork, int *info, size_t,
             size_t, size_t);
void dgetc2_(const int *n, double *a, const int *lda, int *ipiv, int *jpiv, int *info);
void zgetc2_(const int *n, double *a, const int *lda, int *ipiv, int *jpiv, int *info);
void dgesc2_(const int *n, const double *a, const int *lda, double *rhs, const int *ipiv,
             const int *jpiv, double *scale);
void zgesc2_(const int *n, const double *a, const int *lda, double *rhs, const int *ipiv,
             const int *jpiv, double *scale);

/* Below this condition number, LU keeps half of the digits of any symmetry. */
static const double WELL_CONDITIONED = 1e8;

/* Thousands of times the rounding error, yet too small to matter to a solve. */
static const double TIE_QUANTUM = 1e-12;

static int64_t doubles_in_matrix(rap_inversion job)
{
    return job.rows * job.rows * job.parts;
}

/* The largest real or imaginary part of a square array, or infinity if one is not finite. */
static double largest_part(rap_inversion job, const double *a)
{
    double largest = 0;
    for (int64_t k = 0; k < doubles_in_matrix(job); k++) {
        if (!isfinite(a[k]))
            return (double)INFINITY;
        largest = fabs(a[k]) > largest ? fabs(a[k]) : largest;
    }
    return largest;
}

/* Returns whether the inverse shows every singular value to be above `least`. With 30 rows the SVD
 * would take 7% of an H100's step on finite volumes. */
static bool invert_by_lu(rap_inversion job, double least)
{
    const int n = (int)job.rows;
    const size_t bytes = (size_t)doubles_in_matrix(job) * sizeof(double);
    double *factors = job.work;
    int *pivots = (int *)(void *)(factors + doubles_in_matrix(job));
    int info = 0;
    double scale = 1;
    memcpy(factors, job.matrix, bytes);
    memset(job.inverse, 0, bytes);
    (job.parts == 1 ? dgetc2_ : zgetc2_)(&n, factors, &n, pivots, pivots + n, &info);
    for (int64_t j = 0; j < n && info == 0 && scale == 1; j++) {
        double *column = job.inverse + j * n * job.parts;
        column[j * job.parts] = 1;
        (job.parts == 1 ? dgesc2_ : zgesc2_)(&n, factors, &n, column, pivots, pivots + n, &scale);
    }
    return info == 0 && scale == 1 &&
           (double)(n * job.parts) * largest_part(job, job.inverse) * least < 1;
}

/* a = D * a * D, where D is diagonal, with distinct entries very near 1.
 *
 * Rows that are equal or opposite, as in [1 -1; -1 1], round alike and stay so. The null columns
 * then never become orthogonal to the others but shrink until they underflow, and xGESVJ fails.
 * D * pinv(D * A * D) * D avoids that. It is still inv(A) if there is one, and Hermitian if A is.
 */
static void break_ties(rap_inversion job, double *a)
{
    for (int64_t j = 0; j < job.rows; j++)
        for (int64_t i = 0; i < job.rows; i++)
            for (int64_t part = 0; part < job.parts; part++)
                a[(j * job.rows + i) * job.parts + part] *=
                    (1 + TIE_QUANTUM * (double)i) * (1 + TIE_QUANTUM * (double)j);
}

/* Leaves U in `matrix`, V in `inverse`, and the singular values, largest first, at the start of
 * `work`. `jobv` is "V" to start V afresh, or "A" to go on from it. Returns LAPACK's `info`. */
static int run_jacobi(rap_inversion job, const char *jobv)
{
    const int n = (int)job.rows;
    const int work_size = (RAP_SVD_VECTORS - 1) * n;
    const int complex_work_size = 2 * n;
    double *singular_values = job.work;
    double *work = job.work + n;
    int info = 0;
    if (job.parts == 1)
        dgesvj_("G", "U", jobv, &n, &n, job.matrix, &n, singular_values, &n, job.inverse, &n, work,
                &work_size, &info, 1, 1, 1);
    else
        zgesvj_("G", "U", jobv, &n, &n, job.matrix, &n, singular_values, &n, job.inverse, &n,
                work + work_size, &complex_work_size, work, &work_size, &info, 1, 1, 1);
    /* They come divided by a scale that keeps them in range. */
    for (int k = 0; k < n; k++)
        singular_values[k] *= work[0];
    return info;
}

/* xGESVJ sorts the columns while it sweeps over their pairs. If the matrix falls into blocks, it
 * can miss a pair and still report success. A second run, on the sorted U * S, meets every pair,
 * and usually takes one sweep. */
static bool decompose(rap_inversion job)
{
    const int64_t length = job.rows * job.parts;
    const double *singular_values = job.work;
    if (run_jacobi(job, "V") != 0)
        return false;
    for (int64_t j = 0; j < job.rows; j++)
        for (int64_t i = 0; i < length; i++)
            job.matrix[j * length + i] *= singular_values[j];
    return run_jacobi(job, "A") == 0;
}

static int64_t count_above(rap_inversion job, double noise)
{
    const double *singular_values = job.work;
    int64_t count = 0;
    while (count < job.rows && singular_values[count] > noise)
        count++;
    return count;
}

/* y += conj(u) / s * x, for columns x and y and one value u. */
static void add_column(rap_inversion job, const double *u, double s, const double *x, double *y)
{
    const double real = u[0] / s;
    if (job.parts == 1) {
        for (int64_t i = 0; i < job.rows; i++)
            y[i] += real * x[i];
        return;
    }
    const double imaginary = -u[1] / s;
    for (int64_t i = 0; i < 2 * job.rows; i += 2) {
        y[i] += real * x[i] - imaginary * x[i + 1];
        y[i + 1] += real * x[i + 1] + imaginary * x[i];
    }
}

static void transpose(rap_inversion job, double *a)
{
    for (int64_t j = 0; j < job.rows; j++) {
        for (int64_t i = 0; i < j; i++) {
            for (int64_t part = 0; part < job.parts; part++) {
                double *upper = a + (j * job.rows + i) * job.parts + part;
                double *lower = a + (i * job.rows + j) * job.parts + part;
                const double kept = *upper;
                *upper = *lower;
                *lower = kept;
            }
        }
    }
}

/* V * pinv(S) * U^H, not by GEMM, whose bits depend on the thread count. Column j of the product
 * needs only column j of U^T, and takes its place. */
static void multiply_factors(rap_inversion job, int64_t rank)
{
    const int64_t length = job.rows * job.parts;
    const size_t bytes = (size_t)length * sizeof(double);
    const double *singular_values = job.work;
    double *sum = job.work + job.rows;
    transpose(job, job.matrix);
    for (int64_t j = 0; j < job.rows; j++) {
        double *column = job.matrix + j * length;
        memset(sum, 0, bytes);
        for (int64_t k = 0; k < rank; k++)
            add_column(job, column + k * job.parts, singular_values[k], job.inverse + k * length,
                       sum);
        memcpy(column, sum, bytes);
    }
    memcpy(job.inverse, job.matrix, (size_t)job.rows * bytes);
}

static int64_t fail(rap_inversion job)
{
    for (int64_t k = 0; k < doubles_in_matrix(job); k++)
        job.inverse[k] = (double)NAN;
    return -1;
}

int64_t rap_pseudo_invert(rap_inversion job, double noise)
{
    const double largest = largest_part(job, job.matrix);
    if (isfinite(largest) && invert_by_lu(job, fmax(noise, largest / WELL_CONDITIONED)))
        return job.rows;
    break_ties(job, job.matrix);
    /* LAPACK ends the program when it is given an infinite entry. */
    if (isinf(largest_part(job, job.matrix)) || !decompose(job))
        return fail(job);
    const int64_t rank = count_above(job, noise);
    for (int64_t k = rank; k < job.least_rank; k++)
        job.work[k] = noise;
    multiply_factors(job, rank > job.least_rank ? rank : job.least_rank);
    break_ties(job, job.inverse);
    return rank;
}

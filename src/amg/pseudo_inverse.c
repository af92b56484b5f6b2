/* Householder QR with column pivoting, stopped where the rest is noise, gives A * P = Q * [R S]
 * with R triangular. The columns of N = [-inv(R) * S; I] span the null space of A * P, and
 *
 *     pinv(A) = P * (I - N * pinv(N)) * [inv(R) * Q^H; 0].
 *
 * This is not a call to LAPACK because the bits must not depend on the thread count. In OpenBLAS
 * those of xGELSY, xGELSS and xGEQP3 do, even unblocked, and only a setting of the whole process
 * prevents it. Those of xGESVJ do not, but it takes ten times as long as xGELSY. */
#include "amg/pseudo_inverse.h"

#include <complex.h>
#include <float.h>
#include <math.h>
#include <string.h>

typedef double complex scalar;

/* Consecutive values: part of a column. */
typedef struct span {
    double *values;
    int64_t length, parts;
} span;

static span column_of(const rap_inversion *job, double *array, int64_t j)
{
    return (span){array + j * job->rows * job->parts, job->rows, job->parts};
}

static span before(span x, int64_t end)
{
    return (span){x.values, end, x.parts};
}

static span from(span x, int64_t start)
{
    return (span){x.values + start * x.parts, x.length - start, x.parts};
}

static scalar get(span x, int64_t i)
{
    return x.parts == 1 ? x.values[i] : x.values[2 * i] + x.values[2 * i + 1] * (scalar)I;
}

static void set(span x, int64_t i, scalar value)
{
    x.values[i * x.parts] = creal(value);
    if (x.parts == 2)
        x.values[2 * i + 1] = cimag(value);
}

static void clear(span x)
{
    memset(x.values, 0, (size_t)(x.length * x.parts) * sizeof(double));
}

static void swap(span x, span y)
{
    for (int64_t k = 0; k < x.length * x.parts; k++) {
        const double kept = x.values[k];
        x.values[k] = y.values[k];
        y.values[k] = kept;
    }
}

/* The real part of x^H * y. Four sums in a fixed order let the compiler use vector instructions. */
static double real_dot(span x, span y)
{
    const int64_t count = x.length * x.parts;
    double sums[4] = {0};
    int64_t k = 0;
    for (; k + 4 <= count; k += 4)
        for (int lane = 0; lane < 4; lane++)
            sums[lane] += x.values[k + lane] * y.values[k + lane];
    for (; k < count; k++)
        sums[0] += x.values[k] * y.values[k];
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

static scalar dot(span x, span y)
{
    if (x.parts == 1)
        return real_dot(x, y);
    double plus = 0;
    double minus = 0;
    for (int64_t k = 0; k < 2 * x.length; k += 2) {
        plus += x.values[k] * y.values[k + 1];
        minus += x.values[k + 1] * y.values[k];
    }
    return real_dot(x, y) + (plus - minus) * (scalar)I;
}

/* y -= factor * x */
static void subtract(scalar factor, span x, span y)
{
    const double real = creal(factor);
    const double imaginary = cimag(factor);
    if (x.parts == 1) {
        for (int64_t k = 0; k < x.length; k++)
            y.values[k] -= real * x.values[k];
        return;
    }
    for (int64_t k = 0; k < 2 * x.length; k += 2) {
        const double x_real = x.values[k];
        const double x_imaginary = x.values[k + 1];
        y.values[k] -= real * x_real - imaginary * x_imaginary;
        y.values[k + 1] -= real * x_imaginary + imaginary * x_real;
    }
}

/* Overwrites x with the v for which (I - v * v^H) * x is zero below its first entry, and returns
 * that entry. x must not be zero. */
static scalar make_reflector(span x)
{
    const double norm = sqrt(real_dot(x, x));
    const scalar first = get(x, 0);
    const double size = cabs(first);
    const scalar image = size > 0 ? -norm * (first / size) : -norm;
    const double scale = 1 / sqrt(norm * (norm + size));
    set(x, 0, first - image);
    for (int64_t k = 0; k < x.length * x.parts; k++)
        x.values[k] *= scale;
    return image;
}

static void reflect(span v, span x)
{
    subtract(dot(v, x), v, x);
}

/* The factors share the matrix's array: column k holds R or S above the diagonal, and its reflector
 * from there down. The diagonal of R is kept apart, as reciprocals. */
static span matrix_column(const rap_inversion *job, int64_t k)
{
    return column_of(job, job->matrix, k);
}

static span reciprocals(const rap_inversion *job)
{
    return column_of(job, job->work, 0);
}

/* x = inv(R) * x, for the leading block of R that is as large as x. */
static void back_substitute(const rap_inversion *job, span x)
{
    for (int64_t k = x.length - 1; k >= 0; k--) {
        const scalar solved = get(x, k) * get(reciprocals(job), k);
        set(x, k, solved);
        subtract(solved, before(matrix_column(job, k), k), x);
    }
}

/* Exchanges column k with the one that is longest from row k down, and returns that length. */
static double pivot(const rap_inversion *job, int64_t k)
{
    double longest = 0;
    job->pivots[k] = k;
    for (int64_t j = k; j < job->rows; j++) {
        const span rest = from(matrix_column(job, j), k);
        const double square = real_dot(rest, rest);
        if (square > longest) {
            longest = square;
            job->pivots[k] = j;
        }
    }
    swap(matrix_column(job, k), matrix_column(job, job->pivots[k]));
    return sqrt(longest);
}

/* Estimates the smallest singular value that R would have with column k, as one over the length of
 * the last column of its inverse. The diagonal alone overstates it by up to sqrt(k + 1) for a
 * constant null vector. */
static double smallest_singular_value(const rap_inversion *job, int64_t k, double diagonal)
{
    const span x = before(column_of(job, job->work, 1), k);
    memcpy(x.values, matrix_column(job, k).values, (size_t)(k * x.parts) * sizeof(double));
    back_substitute(job, x);
    return diagonal / sqrt(1 + real_dot(x, x));
}

/* Returns the rank: the size at which R's condition number would pass 1 / tolerance. */
static int64_t factorise(const rap_inversion *job, double tolerance)
{
    double largest = 0;
    for (int64_t k = 0; k < job->rows; k++) {
        const double diagonal = pivot(job, k);
        largest = fmax(largest, diagonal);
        if (smallest_singular_value(job, k, diagonal) <= tolerance * largest) {
            swap(matrix_column(job, k), matrix_column(job, job->pivots[k]));
            return k;
        }
        const span v = from(matrix_column(job, k), k);
        set(reciprocals(job), k, 1 / make_reflector(v));
        for (int64_t j = k + 1; j < job->rows; j++)
            reflect(v, from(matrix_column(job, j), k));
    }
    return job->rows;
}

/* Reflector k of the QR factorisation of N, which takes the place of S and of the noise below it.
 */
static span null_reflector(const rap_inversion *job, int64_t rank, int64_t k)
{
    return from(matrix_column(job, rank + k), k);
}

static void factorise_null_space(const rap_inversion *job, int64_t rank)
{
    for (int64_t k = 0; rank + k < job->rows; k++) {
        const span null_vector = matrix_column(job, rank + k);
        back_substitute(job, before(null_vector, rank));
        clear(from(null_vector, rank));
        set(null_vector, rank + k, -1);
        for (int64_t earlier = 0; earlier < k; earlier++)
            reflect(null_reflector(job, rank, earlier), from(null_vector, earlier));
        (void)make_reflector(null_reflector(job, rank, k));
    }
}

static void remove_null_space(const rap_inversion *job, int64_t rank, span x)
{
    const int64_t nullity = job->rows - rank;
    for (int64_t k = 0; k < nullity; k++)
        reflect(null_reflector(job, rank, k), from(x, k));
    clear(before(x, nullity));
    for (int64_t k = nullity - 1; k >= 0; k--)
        reflect(null_reflector(job, rank, k), from(x, k));
}

/* x = pinv(A) * x */
static void solve(const rap_inversion *job, int64_t rank, span x)
{
    for (int64_t k = 0; k < rank; k++)
        reflect(from(matrix_column(job, k), k), from(x, k));
    back_substitute(job, before(x, rank));
    clear(from(x, rank));
    remove_null_space(job, rank, x);
    for (int64_t k = rank - 1; k >= 0; k--)
        swap(before(from(x, k), 1), from(x, job->pivots[k]));
}

/* Divides the matrix by its largest entry, so that no square overflows, and returns that entry. */
static double normalise(const rap_inversion *job)
{
    const int64_t count = job->rows * job->rows * job->parts;
    double largest = DBL_MIN;
    for (int64_t k = 0; k < count; k++)
        if (fabs(job->matrix[k]) > largest)
            largest = fabs(job->matrix[k]);
    for (int64_t k = 0; k < count; k++)
        job->matrix[k] /= largest;
    return largest;
}

int64_t rap_pseudo_invert(rap_inversion job, double noise)
{
    const double largest = normalise(&job);
    const int64_t rank = factorise(&job, fmin(0.5, noise / largest));
    factorise_null_space(&job, rank);
    for (int64_t j = 0; j < job.rows; j++) {
        const span x = column_of(&job, job.inverse, j);
        clear(x);
        set(x, j, 1 / largest);
        solve(&job, rank, x);
    }
    return rank;
}

#include "amg/coarse/laplacian.h"

#include <math.h>
#include <stdbool.h>

/* A diagonal is restored if that moves it by no more than this many times its noise. */
static const double NOISE_MARGIN = 8;

/* A link or a sum can make a mode as small as the noise if it is within this factor of that. */
static const double FAINT_MARGIN = 1e4;

static double *place_of(rap_inversion dense, int64_t i, int64_t j)
{
    return dense.matrix + (j * dense.rows + i) * dense.parts;
}

static double complex entry(rap_inversion dense, int64_t i, int64_t j)
{
    const double *parts = place_of(dense, i, j);
    return dense.parts == 1 ? parts[0] : parts[0] + parts[1] * (double complex)I;
}

void rap_set_dense_entry(rap_inversion dense, int64_t i, int64_t j, double complex value)
{
    double *parts = place_of(dense, i, j);
    parts[0] = creal(value);
    if (dense.parts == 2)
        parts[1] = cimag(value);
}

/* Returns the row's rounding error afterwards. A row that is not restored takes its sum as it is.
 */
static double restore_row(rap_inversion dense, rap_laplacian_row *rows, int64_t i, double noise,
                          double restored_noise, double size)
{
    double complex beside = 0;
    double links = 0;
    for (int64_t j = 0; j < dense.rows; j++) {
        beside += j == i ? 0 : entry(dense, i, j) * rows[j].mode;
        links += j == i ? 0 : cabs(entry(dense, i, j) * rows[j].mode);
    }
    const double complex diagonal = (rows[i].sum - beside) / rows[i].mode;
    if (!(cabs(diagonal - entry(dense, i, i)) <= NOISE_MARGIN * noise * size)) {
        rows[i].sum = beside + entry(dense, i, i) * rows[i].mode;
        return noise * size;
    }
    rap_set_dense_entry(dense, i, i, diagonal);
    return (2 * restored_noise * links + noise * cabs(rows[i].sum)) / cabs(rows[i].mode);
}

static int64_t part_of(const rap_laplacian_row *rows, int64_t i)
{
    while (rows[i].part != i)
        i = rows[i].part;
    return i;
}

static void find_connected_parts(rap_inversion dense, rap_laplacian_row *rows)
{
    for (int64_t i = 0; i < dense.rows; i++)
        rows[i].part = i;
    for (int64_t i = 0; i < dense.rows; i++)
        for (int64_t j = 0; j < i; j++)
            if (entry(dense, i, j) != 0 || entry(dense, j, i) != 0)
                rows[part_of(rows, j)].part = i;
    for (int64_t i = dense.rows - 1; i >= 0; i--)
        rows[i].part = rows[rows[i].part].part;
}

/* Whether the part's mode has an energy beyond what is left when its sums cancel. */
static bool has_row_sum(int64_t count, const rap_laplacian_row *rows, int64_t part, double noise)
{
    double complex energy = 0;
    double terms = 0;
    for (int64_t i = 0; i < count; i++) {
        const double complex term = rows[i].part == part ? conj(rows[i].mode) * rows[i].sum : 0;
        energy += term;
        terms += cabs(term);
    }
    return cabs(energy) > sqrt(noise) * terms;
}

static bool has_faint_tie(rap_inversion dense, const rap_laplacian_row *rows, int64_t i,
                          double error)
{
    const double faint = FAINT_MARGIN * error;
    for (int64_t j = 0; j < dense.rows; j++)
        if (j != i && entry(dense, i, j) != 0 && cabs(entry(dense, i, j)) <= faint)
            return true;
    return rows[i].sum != 0 && cabs(rows[i].sum) <= faint * cabs(rows[i].mode);
}

/* Each connected part without a row sum has one null mode. Any further tiny mode is real if a
 * faint tie can explain it, and else is null in a form other than the constant. */
int64_t rap_restore_laplacian(rap_inversion dense, rap_laplacian_row *rows, double noise,
                              double restored_noise, double *sizes)
{
    bool has_faint_ties = false;
    int64_t floating_parts = 0;
    for (int64_t i = 0; i < dense.rows; i++) {
        if (sizes[i] == 0)
            continue;
        const double error = restore_row(dense, rows, i, noise, restored_noise, sizes[i]);
        has_faint_ties |= has_faint_tie(dense, rows, i, restored_noise * cabs(entry(dense, i, i)));
        sizes[i] = error / restored_noise;
    }
    find_connected_parts(dense, rows);
    for (int64_t i = 0; i < dense.rows; i++)
        floating_parts +=
            rows[i].part == i && sizes[i] > 0 && !has_row_sum(dense.rows, rows, i, noise);
    return has_faint_ties ? floating_parts : dense.rows;
}

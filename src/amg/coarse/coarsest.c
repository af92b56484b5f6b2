#include "amg/coarse/coarsest.h"

#include "amg/operator/diagonal.h"

#include <math.h>
#include <string.h>

static int64_t parts_of(rap_local_csr a)
{
    return rap_is_complex(a.value_type) ? 2 : 1;
}

/* The inverse is a full CSR matrix, so that SpMV applies it. */
static void upload_full_pattern(rap_context *ctx, rap_local_csr inverse, void *staged)
{
    for (int64_t i = 0; i <= inverse.rows; i++)
        rap_set_integer(staged, i, rap_offset_size(inverse.index_type), i * inverse.cols);
    rap_upload(ctx, inverse.offsets, staged, rap_offsets_bytes(inverse));
    for (int64_t k = 0; k < inverse.nnz; k++)
        rap_set_integer(staged, k, rap_column_size(inverse.index_type), k % inverse.cols);
    rap_upload(ctx, inverse.columns, staged, rap_columns_bytes(inverse));
}

static rap_status allocate_inverse(rap_arena *arena, const rap_dist_matrix *a,
                                   rap_coarsest *coarsest)
{
    rap_dist_matrix *inverse = &coarsest->inverse;
    inverse->rows = a->rows;
    inverse->columns = coarsest->level.map;
    inverse->csr = rap_csr_like(a->csr, a->rows.count, rap_local_size(&inverse->columns));
    inverse->csr.nnz = inverse->csr.rows * inverse->csr.cols;
    RAP_TRY(rap_allocate_offsets(arena, &inverse->csr));
    return rap_allocate_entries(arena, &inverse->csr);
}

rap_status rap_coarsest_setup(rap_operator *op, rap_coarsest *coarsest)
{
    rap_arena *arena = &op->arena;
    RAP_TRY(rap_gather_pattern(arena, op, 0, &coarsest->level));
    const rap_local_csr a = coarsest->level.pattern;
    const int64_t n = a.rows;
    const size_t wide = (size_t)parts_of(a) * sizeof(double);
    coarsest->staged = rap_allocate_host(arena, n * n + 1, wide);
    coarsest->laplacian = rap_allocate_host(arena, n, sizeof *coarsest->laplacian);
    coarsest->scales = rap_allocate_host(arena, n, sizeof(double));
    coarsest->dense = (rap_inversion){.rows = n, .parts = parts_of(a)};
    coarsest->dense.matrix = rap_allocate_host(arena, n * n, wide);
    coarsest->dense.inverse = rap_allocate_host(arena, n * n, wide);
    coarsest->dense.work = rap_allocate_host(arena, rap_inversion_work(n), wide);
    RAP_TRY(allocate_inverse(arena, &op->matrix, coarsest));
    upload_full_pattern(arena->ctx, coarsest->inverse.csr, coarsest->staged);
    return RAP_SUCCESS;
}

static void read_matrix(const rap_operator *op, rap_coarsest *coarsest)
{
    const rap_gathered *level = &coarsest->level;
    const rap_local_csr a = level->pattern;
    rap_gather_values(op, level);
    memset(coarsest->dense.matrix, 0, (size_t)(a.rows * a.rows * parts_of(a)) * sizeof(double));
    for (int64_t i = 0, k = 0; i < a.rows; i++)
        for (; k < rap_gathered_offset(level, i + 1); k++)
            rap_set_dense_entry(coarsest->dense, i, rap_gathered_column(level, k),
                                rap_staged_value(level, k));
}

/* Returns whether the rank has a matrix to invert. Its scales start as the rows' full sizes. */
static bool read_level(const rap_operator *op, rap_coarsest *coarsest)
{
    coarsest->amplification = 0;
    coarsest->dropped_modes = coarsest->dense.least_rank = 0;
    coarsest->is_unresolved = false;
    if (!rap_is_inverted(coarsest))
        return false;
    read_matrix(op, coarsest);
    memcpy(coarsest->scales, coarsest->level.full_sizes,
           (size_t)coarsest->dense.rows * sizeof(double));
    return coarsest->dense.rows > 0 && op->ctx->ranks.failure == RAP_SUCCESS;
}

/* Dividing both sides by the root of the rows' sizes makes rounding error the same size in every
 * entry. Returns the number of rows that have a size; the others are zeroed. */
static int64_t scale_matrix(rap_coarsest *coarsest)
{
    const rap_inversion dense = coarsest->dense;
    double *scales = coarsest->scales;
    int64_t count = 0;
    for (int64_t i = 0; i < dense.rows; i++) {
        count += scales[i] > 0;
        scales[i] = scales[i] > 0 ? 1 / sqrt(scales[i]) : 0;
    }
    for (int64_t j = 0; j < dense.rows; j++)
        for (int64_t k = 0; k < dense.rows * dense.parts; k++)
            dense.matrix[j * dense.rows * dense.parts + k] *= scales[k / dense.parts] * scales[j];
    return count;
}

/* False if a value is not finite, which can be because it does not fit the matrix's type. */
static bool stage_inverse(rap_coarsest *coarsest)
{
    const rap_local_csr inverse = coarsest->inverse.csr;
    const int64_t n = inverse.cols;
    const int64_t parts = parts_of(inverse);
    bool is_finite = true;
    for (int64_t i = 0; i < n; i++) {
        for (int64_t j = 0; j < n; j++) {
            for (int64_t part = 0; part < parts; part++) {
                const int64_t at = (i * n + j) * parts + part;
                rap_set_real(coarsest->staged, at, inverse.value_type,
                             coarsest->scales[i] * coarsest->scales[j] *
                                 coarsest->dense.inverse[(j * n + i) * parts + part]);
                if (!isfinite(rap_get_real(coarsest->staged, at, inverse.value_type)))
                    is_finite = false;
            }
        }
    }
    return is_finite;
}

static double amplification_of(const rap_coarsest *coarsest)
{
    const rap_inversion dense = coarsest->dense;
    double largest = 0;
    for (int64_t i = 0; i < dense.rows; i++) {
        const double rescaling = coarsest->scales[i] * sqrt(coarsest->level.full_sizes[i]);
        for (int64_t k = 0; k < dense.rows * dense.parts; k++) {
            const int64_t j = k / dense.parts;
            largest =
                fmax(largest, fabs(dense.inverse[i * dense.rows * dense.parts + k]) * rescaling *
                                  coarsest->scales[j] * sqrt(coarsest->level.full_sizes[j]));
        }
    }
    return largest;
}

/* Drops at most `most_null` modes, of those within this fraction of the rows' sizes. */
static rap_status invert(rap_context *ctx, double noise, int64_t most_null, rap_coarsest *coarsest)
{
    const rap_local_csr a = coarsest->level.pattern;
    const rap_dist_matrix *inverse = &coarsest->inverse;
    const int64_t sized_rows = scale_matrix(coarsest);
    coarsest->dense.least_rank = sized_rows - most_null;
    const int64_t rank = rap_pseudo_invert(coarsest->dense, noise);
    if (rank < 0)
        return RAP_FAIL(ctx, RAP_ERROR_NOT_FINITE,
                        "LAPACK could not invert the coarsest operator, of %" PRId64 " rows",
                        a.rows);
    coarsest->is_unresolved = rank < coarsest->dense.least_rank;
    coarsest->dropped_modes = coarsest->is_unresolved ? most_null : sized_rows - rank;
    coarsest->amplification = amplification_of(coarsest);
    const bool is_finite = stage_inverse(coarsest);
    const size_t skipped = (size_t)(inverse->rows.first * a.rows) * rap_value_size(a.value_type);
    rap_upload(ctx, inverse->csr.values, (char *)coarsest->staged + skipped,
               rap_values_bytes(inverse->csr));
    if (!is_finite)
        return RAP_FAIL(
            ctx, RAP_ERROR_NOT_FINITE,
            "the inverse of the coarsest operator overflows %s values: scale the matrix",
            rap_value_name(a.value_type));
    return RAP_SUCCESS;
}

rap_status rap_coarsest_update(const rap_operator *op, bool is_only_level, rap_coarsest *coarsest)
{
    rap_context *ctx = op->ctx;
    const rap_value_type type = op->square.value_type;
    const int64_t rows = coarsest->dense.rows;
    const double noise =
        is_only_level ? (double)rows * rap_epsilon(type) : rap_null_tolerance(type);
    return read_level(op, coarsest) ? invert(ctx, noise, rows, coarsest) : ctx->ranks.failure;
}

rap_status rap_coarsest_keep_all(const rap_operator *op, rap_coarsest *coarsest)
{
    rap_context *ctx = op->ctx;
    return read_level(op, coarsest) ? invert(ctx, rap_epsilon(op->square.value_type), 0, coarsest)
                                    : ctx->ranks.failure;
}

rap_status rap_coarsest_restore(const rap_operator *op, rap_vec sums, rap_vec mode,
                                rap_coarsest *coarsest)
{
    rap_context *ctx = op->ctx;
    rap_laplacian_row *rows = coarsest->laplacian;
    if (!rap_is_inverted(coarsest))
        return RAP_SUCCESS;
    rap_gather_vector(ctx, sums, &coarsest->level);
    for (int64_t i = 0; i < coarsest->dense.rows; i++)
        rows[i].sum = rap_staged_value(&coarsest->level, i);
    rap_gather_vector(ctx, mode, &coarsest->level);
    for (int64_t i = 0; i < coarsest->dense.rows; i++)
        rows[i].mode = rap_staged_value(&coarsest->level, i);
    if (!read_level(op, coarsest))
        return ctx->ranks.failure;
    const double noise = rap_null_tolerance(RAP_VALUE_DOUBLE);
    const int64_t most_null = rap_restore_laplacian(
        coarsest->dense, rows, rap_null_tolerance(sums.type), noise, coarsest->scales);
    return invert(ctx, noise, most_null, coarsest);
}

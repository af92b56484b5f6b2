#include "amg/coarse/factors.h"

#include "amg/operator/diagonal.h"

#include <limits.h>
#include <math.h>

static void list_columns(const rap_gathered *level, rap_host_csr scaled)
{
    int count = 0;
    scaled.offsets[0] = 0;
    for (int i = 0; i < scaled.rows; i++) {
        scaled.columns[count++] = i;
        for (int64_t k = rap_gathered_offset(level, i); k < rap_gathered_offset(level, i + 1); k++)
            if (rap_gathered_column(level, k) != i)
                scaled.columns[count++] = (int)rap_gathered_column(level, k);
        scaled.offsets[i + 1] = count;
    }
}

static rap_status analyse(const rap_operator *op, rap_factors *factors, rap_lu_cost *cost)
{
    rap_arena *arena = &factors->arena;
    RAP_TRY(rap_gather_pattern(arena, op, RAP_WIDE_MULTIVECTOR, &factors->level));
    const rap_local_csr a = factors->level.pattern;
    const int parts = rap_is_complex(a.value_type) ? 2 : 1;
    const size_t wide = (size_t)parts * sizeof(double);
    factors->scaled = (rap_host_csr){.rows = (int)a.rows, .parts = parts};
    factors->scaled.offsets = rap_allocate_host(arena, a.rows + 1, sizeof(int));
    factors->scaled.columns = rap_allocate_host(arena, a.nnz + a.rows, sizeof(int));
    factors->scaled.values = rap_allocate_host(arena, a.nnz + a.rows, wide);
    factors->scales = rap_allocate_host(arena, a.rows, sizeof(double));
    factors->vectors = rap_allocate_host(arena, a.rows * RAP_WIDE_MULTIVECTOR, wide);
    RAP_TRY(arena->status);
    RAP_TRY(rap_agree(op->ctx, RAP_SUCCESS));
    list_columns(&factors->level, factors->scaled);
    return a.rows > 0 ? rap_analyse_lu(arena, factors->scaled, &factors->lu, cost) : RAP_SUCCESS;
}

rap_status rap_plan_factors(const rap_operator *op, rap_lu_cost limit, rap_factors *factors)
{
    const int64_t rows = op->matrix.rows.total;
    rap_lu_cost cost = {0};
    if (rows > RAP_MOST_FACTORISED_ROWS || (double)op->nnz > fmin(limit.entries, INT_MAX / 2.0))
        return RAP_SUCCESS;
    factors->arena.ctx = op->ctx;
    RAP_TRY(analyse(op, factors, &cost));
    if (rap_on_any_rank(op->ctx, cost.entries > limit.entries || cost.flops > limit.flops))
        rap_release_factors(factors);
    return op->ctx->ranks.failure;
}

void rap_release_factors(rap_factors *factors)
{
    rap_release_lu(factors->lu);
    rap_release_all(&factors->arena);
    *factors = (rap_factors){0};
}

static void set_value(rap_host_csr a, double *values, int64_t k, double complex value)
{
    values[k * a.parts] = creal(value);
    if (a.parts == 2)
        values[2 * k + 1] = cimag(value);
}

static void scale_values(const rap_factors *factors)
{
    const rap_gathered *level = &factors->level;
    const rap_host_csr scaled = factors->scaled;
    double *scales = factors->scales;
    for (int i = 0; i < scaled.rows; i++)
        scales[i] = level->full_sizes[i] > 0 ? 1 / sqrt(level->full_sizes[i]) : 0;
    for (int i = 0; i < scaled.rows; i++) {
        const int first = scaled.offsets[i];
        int last = first;
        for (int64_t k = rap_gathered_offset(level, i); k < rap_gathered_offset(level, i + 1);
             k++) {
            const int64_t j = rap_gathered_column(level, k);
            set_value(scaled, scaled.values, j == i ? first : ++last,
                      scales[i] * rap_staged_value(level, k) * scales[j]);
        }
        if (scales[i] == 0)
            set_value(scaled, scaled.values, first, 1);
    }
}

rap_status rap_update_factors(const rap_operator *op, rap_factors *factors)
{
    rap_context *ctx = op->ctx;
    double norm = 0;
    factors->can_solve = false;
    rap_gather_values(op, &factors->level);
    if (factors->lu && ctx->ranks.failure == RAP_SUCCESS) {
        scale_values(factors);
        RAP_TRY(rap_factorise_lu(factors->lu, &norm));
    }
    const bool is_regular = norm * rap_null_tolerance(op->square.value_type) < 1;
    factors->can_solve = !rap_on_any_rank(ctx, !is_regular);
    factors->amplification = factors->can_solve ? rap_greatest_of_ranks(ctx, norm) : 0;
    return ctx->ranks.failure;
}

/* A multivector has its columns side by side, and KLU one after the other. */
void rap_solve_by_factors(const rap_factors *factors, bool is_transposed, rap_vec b, rap_vec x)
{
    rap_context *ctx = factors->arena.ctx;
    const rap_gathered *level = &factors->level;
    const rap_host_csr a = factors->scaled;
    const int count = rap_column_count(b);
    rap_gather_vector(ctx, b, level);
    if (!factors->lu)
        return;
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t c = 0; c < count; c++)
            set_value(a, factors->vectors, c * a.rows + i,
                      factors->scales[i] * rap_staged_value(level, i * count + c));
    rap_solve_lu(factors->lu, is_transposed, count, factors->vectors);
    for (int64_t i = 0, row = level->map.own.first; i < x.length; i++, row++)
        for (int64_t c = 0; c < count; c++)
            rap_stage_value(level, i * count + c,
                            factors->scales[row] *
                                rap_host_value(a, factors->vectors, c * a.rows + row));
    rap_upload(ctx, x.values, level->staged, rap_vec_bytes(x));
}

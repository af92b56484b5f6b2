#include "coupled/whole.h"

#include <math.h>

rap_status rap_plan_whole(rap_whole *whole, const rap_matrix *a)
{
    rap_context *ctx = a->ctx;
    rap_operator *op = &whole->op;
    const rap_dist_matrix given = rap_dist_of(a);
    *whole = (rap_whole){.op = rap_empty_operator(ctx), .pattern = a->id};
    RAP_TRY(rap_import_pattern(op, &given, 1, (rap_scales){0}, &whole->import));
    op->diagonal.positions = rap_allocate_counts(&op->arena, op->square, op->square.rows);
    whole->sizes = rap_allocate_values(&op->arena, op->square, given.rows.count);
    RAP_TRY(op->arena.status);
    rap_operator_pattern(ctx, op->square)
        ->find_diagonal(&ctx->queue, op->square, op->diagonal.positions);
    return RAP_SUCCESS;
}

rap_status rap_fit_whole(rap_whole *whole, const rap_matrix *a, bool *fits)
{
    whole->import.takes_subset = false;
    *fits = !rap_on_any_rank(a->ctx, !rap_same_pattern(a->id, whole->pattern));
    if (!*fits)
        RAP_TRY(rap_agree(a->ctx, rap_plan_subset(&whole->op, a, &whole->import)));
    *fits = *fits || whole->import.takes_subset;
    return a->ctx->ranks.failure;
}

static rap_status refuse_row(const rap_whole *whole, rap_status status, const char *what)
{
    rap_context *ctx = whole->op.ctx;
    const int64_t row = rap_reported_row(ctx, whole->op.matrix.rows);
    RAP_TRY(ctx->ranks.failure);
    if (row < 0)
        return RAP_SUCCESS;
    return RAP_FAIL(ctx, status, "%s in row %" PRId64 " (counting from 0) on level 0", what, row);
}

static uint64_t hash_of_values(const rap_matrix *a)
{
    return rap_core_values(a->ctx, a->csr)->hash_values(&a->ctx->queue, a->csr.nnz, a->csr.values);
}

bool rap_has_other_values(const rap_whole *whole, const rap_matrix *a)
{
    return rap_on_any_rank(a->ctx, hash_of_values(a) != whole->values_hash);
}

/* One pass over the values serves the copy, the sizes and the hash. */
static void fill_copy(rap_whole *whole, const rap_matrix *a)
{
    const rap_dist_matrix *own = &whole->op.matrix;
    const bool is_callers = own->csr.values == a->csr.values && own->sell.arrays.panels;
    const rap_row_totals totals = {.sizes = whole->sizes,
                                   .hash = is_callers ? rap_clear_cells(a->ctx) : NULL};
    rap_fill_sell(a->ctx, &own->sell, own->csr, totals);
    if (totals.hash)
        rap_read_cells(a->ctx, &whole->values_hash, 1);
    else
        whole->values_hash = hash_of_values(a);
}

rap_status rap_take_whole(rap_whole *whole, const rap_matrix *a)
{
    rap_context *ctx = a->ctx;
    rap_import_values(&whole->op, &whole->import, rap_dist_of(a).csr);
    const rap_dist_matrix *own = &whole->op.matrix;
    fill_copy(whole, a);
    if (rap_has_sell(&own->sell) &&
        isfinite(rap_largest_size(ctx, rap_vec_at(rap_row_shape(own), whole->sizes))))
        return ctx->ranks.failure;
    rap_coupled_values(ctx, own->csr)
        ->measure_rows(&ctx->queue, own->csr, whole->sizes, rap_clear_cells(ctx));
    return refuse_row(whole, RAP_ERROR_NOT_FINITE, "not finite: NaN or infinity");
}

rap_status rap_refuse_reported_row(const rap_whole *whole, const char *what)
{
    return refuse_row(whole, RAP_ERROR_ZERO_DIAGONAL, what);
}

void rap_release_whole(rap_whole *whole)
{
    rap_release_all(&whole->import.merge.arena);
    rap_release_all(&whole->op.arena);
    *whole = (rap_whole){0};
}

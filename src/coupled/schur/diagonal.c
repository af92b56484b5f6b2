#include "coupled/schur/diagonal.h"

#include <math.h>

/* So many rows of a field give each fraction to about 0.01. */
enum { SAMPLE_ROWS = 4096 };

rap_status rap_plan_saddle(rap_arena *arena, const rap_whole *a, const uint8_t *marks,
                           rap_saddle *saddle)
{
    const rap_operator *op = &a->op;
    const size_t size = rap_value_size(op->square.value_type);
    saddle->a = a;
    RAP_TRY(rap_make_field(arena, &op->matrix, marks, 0, &saddle->first));
    RAP_TRY(rap_make_field(arena, &op->matrix, marks, 1, &saddle->second));
    rap_saddle_arrays *s = &saddle->arrays;
    *s = (rap_saddle_arrays){.positions = op->diagonal.positions,
                             .sizes = a->sizes,
                             .first_count = saddle->first.map.own.count,
                             .second_count = saddle->second.map.own.count,
                             .first_rows = saddle->first.rows,
                             .second_rows = saddle->second.rows,
                             .second_labels = saddle->second.of_columns};
    s->first_inverse = rap_allocate_zeros(arena, op->square.rows, size);
    s->second_inverse = rap_allocate_zeros(arena, op->square.rows, size);
    s->couplings = rap_allocate(arena, s->second_count, size);
    return arena->status;
}

static void read_contrast(rap_context *ctx, rap_saddle *saddle)
{
    uint64_t cells[RAP_DIAGONAL_CELLS] = {0};
    rap_read_cells(ctx, cells, RAP_DIAGONAL_CELLS);
    const rap_reduction all =
        rap_reduce(ctx, (rap_reduction){.maxima = {cells[RAP_STIFFEST], cells[RAP_SOFTEST]}});
    const double softest = rap_size_in_cell(all.maxima[1]);
    saddle->contrast = rap_size_in_cell(all.maxima[0]) * softest;
    saddle->least_stiffness = softest > 0 ? 1 / softest : 0;
}

int64_t rap_update_saddle(rap_saddle *saddle)
{
    const rap_operator *op = &saddle->a->op;
    rap_context *ctx = op->ctx;
    const rap_schur_value_kernels *kernels = rap_schur_values(ctx, op->square);
    rap_saddle_arrays *s = &saddle->arrays;
    s->a = op->square;
    s->mirror = rap_refresh_mirror(ctx, &op->mirror, &op->matrix);
    kernels->invert_first(&ctx->queue, *s, rap_clear_cells(ctx));
    (void)rap_exchange_values(op, s->first_inverse);
    kernels->invert_second(&ctx->queue, *s, ctx->cells);
    (void)rap_exchange_values(op, s->second_inverse);
    read_contrast(ctx, saddle);
    return rap_reported_row(ctx, op->matrix.rows);
}

static rap_field_vectors vectors_of(const rap_saddle *saddle, rap_vec whole, rap_vec first,
                                    rap_vec second)
{
    return (rap_field_vectors){whole.length,          rap_column_count(whole),
                               saddle->first.of_rows, saddle->second.of_rows,
                               whole.values,          first.values,
                               second.values};
}

void rap_split_fields(rap_context *ctx, const rap_saddle *saddle, rap_vec whole, rap_vec first,
                      rap_vec second)
{
    rap_schur_values(ctx, saddle->first.like)
        ->split_fields(&ctx->queue, vectors_of(saddle, whole, first, second));
}

void rap_join_fields(rap_context *ctx, const rap_saddle *saddle, rap_vec first, rap_vec second,
                     rap_vec whole)
{
    rap_schur_values(ctx, saddle->first.like)
        ->join_fields(&ctx->queue, vectors_of(saddle, whole, first, second));
}

int64_t rap_sample_stride(int64_t rows)
{
    return 1 + rows / SAMPLE_ROWS;
}

void rap_add_up_cells(rap_context *ctx, double *counts, size_t count)
{
    uint64_t cells[RAP_SADDLE_COUNTS];
    rap_read_cells(ctx, cells, count);
    for (size_t k = 0; k < count; k++)
        counts[k] = (double)cells[k];
    rap_sums_of_ranks(ctx, counts, count);
}

rap_saddle_facts rap_survey_saddle(const rap_saddle *saddle)
{
    rap_context *ctx = saddle->a->op.ctx;
    double counts[RAP_SADDLE_COUNTS];
    rap_schur_values(ctx, saddle->arrays.a)
        ->survey(&ctx->queue, saddle->arrays, rap_sample_stride(saddle->first.map.own.total),
                 rap_sample_stride(saddle->second.map.own.total), rap_clear_cells(ctx));
    rap_add_up_cells(ctx, counts, RAP_SADDLE_COUNTS);
    const double first = fmax(1, counts[RAP_FIRST_ROWS]);
    const double second = fmax(1, counts[RAP_SECOND_ROWS]);
    return (rap_saddle_facts){.constrained = counts[RAP_CONSTRAINED_ROWS] / first,
                              .with_mass = counts[RAP_ROWS_WITH_MASS] / first,
                              .skew = counts[RAP_SKEW] / RAP_SKEW_UNIT / first,
                              .stabilised = counts[RAP_STABILISED_ROWS] / second,
                              .diffusive = counts[RAP_DIFFUSIVE_ROWS] / second,
                              .opposing = counts[RAP_OPPOSING_ROWS] / second,
                              .differencing = counts[RAP_DIFFERENCING_ROWS] / second};
}

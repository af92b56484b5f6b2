#include "amg/reuse/contrast.h"

#include <math.h>

/* For the standard deviation of the diagonal's changes, in powers of ten. Layers with a contrast of
 * 1000 reach it when they appear, and a front when it has crossed a third of the domain. */
static const double TOLERATED_DEVIATION = 1.4;

rap_status rap_record_contrasts(rap_operator *op, bool is_hermitian, rap_contrast_record *record)
{
    rap_context *ctx = op->ctx;
    const int64_t rows = op->matrix.rows.count;
    const int64_t bytes_for_mean_row = op->nnz / (8 * op->matrix.rows.total + 1) + 1;
    record->link_bytes = bytes_for_mean_row < 4 ? (int)bytes_for_mean_row : 4;
    record->strong_links = rap_allocate(&op->arena, rows, (size_t)record->link_bytes);
    record->log_diagonals = rap_allocate(&op->arena, rows, sizeof *record->log_diagonals);
    RAP_TRY(op->arena.status);
    const rap_local_csr mirror =
        is_hermitian ? (rap_local_csr){0} : rap_refresh_mirror(ctx, &op->mirror, &op->matrix);
    rap_reuse_values(ctx, op->square)
        ->record_contrasts(&ctx->queue, op->square, mirror, !is_hermitian, op->diagonal.positions,
                           *record);
    return ctx->ranks.failure;
}

/* The sum over all ranks' sampled rows of a power of the diagonal's change. */
static double moment(const rap_operator *op, rap_contrast_record record, int power)
{
    rap_context *ctx = op->ctx;
    const int64_t own = rap_reuse_values(ctx, op->square)
                            ->sum_changes(&ctx->queue, op->square, op->diagonal.positions, record,
                                          rap_sample_rows(op), power);
    return (double)rap_count_of_ranks(ctx, own);
}

/* The changes lie from `least` to `most`, in the units of the record. */
static bool diagonal_has_drifted(const rap_operator *op, rap_contrast_record record, double least,
                                 double most)
{
    const double decade = RAP_UNITS_IN_OCTAVE * log2(10);
    if (most - least <= 2 * TOLERATED_DEVIATION * decade)
        return false;
    const double rows = fmax(1, moment(op, record, 0));
    const double mean = moment(op, record, 1) / rows;
    const double variance = moment(op, record, 2) / rows - mean * mean;
    return variance > pow(TOLERATED_DEVIATION * decade, 2) ||
           fmax(most - mean, mean - least) > log10(RAP_TOLERATED_CONTRAST) * decade;
}

double rap_new_contrast(const rap_operator *op, rap_contrast_record record)
{
    rap_context *ctx = op->ctx;
    uint64_t cells[RAP_CONTRAST_CELLS];
    rap_read_cells(ctx, cells, RAP_CONTRAST_CELLS);
    const double of_links = rap_size_in_cell(rap_max_of_ranks(ctx, cells[RAP_FAINTEST_LINK]));
    const rap_reduction all = rap_reduce(
        ctx, (rap_reduction){.maxima = {cells[RAP_LARGEST_RISE], cells[RAP_LARGEST_FALL]}});
    const double most = (double)all.maxima[0] - RAP_CHANGE_BIAS;
    const double least = RAP_CHANGE_BIAS - (double)all.maxima[1];
    if (of_links == 0 && !diagonal_has_drifted(op, record, least, most))
        return 1;
    return fmax(of_links, exp2((most - least) / RAP_UNITS_IN_OCTAVE));
}

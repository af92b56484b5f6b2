#include "amg/reuse/fit.h"

#include "amg/reuse/contrast.h"

/* Of row-sum ratio, in whole rows. On a 2D grid, freeing this many fixed cells costs about four
 * iterations. */
static const double TOLERATED_LOSS = 8;

static bool depends_on_values(const rap_hierarchy *h)
{
    const int64_t given = h->options.prolongator_count;
    if (given + 1 >= h->options.max_levels || given >= h->count)
        return false;
    const bool is_inverted = given + 1 == h->count && rap_is_inverted(&h->coarsest);
    return !is_inverted;
}

const void *rap_sum_finest_rows(const rap_hierarchy *h)
{
    const rap_operator *op = &h->levels->a;
    void *sums = rap_work_vec(op, rap_scratch_of(h), 0).values;
    rap_reuse_values(h->ctx, op->square)->sum_rows(&h->ctx->queue, op->matrix.csr, sums);
    return sums;
}

rap_status rap_record_build(rap_hierarchy *h, rap_build_record *record)
{
    rap_operator *op = &h->levels->a;
    *record = (rap_build_record){0};
    if (!depends_on_values(h))
        return RAP_SUCCESS;
    uint16_t *ratios = rap_allocate(&op->arena, op->matrix.rows.count, sizeof *ratios);
    RAP_TRY(op->arena.status);
    rap_reuse_values(h->ctx, op->square)
        ->find_ratios(&h->ctx->queue, op->matrix.csr, rap_own_positions(op), rap_sum_finest_rows(h),
                      ratios);
    record->ratios = ratios;
    return rap_record_contrasts(op, rap_is_hermitian(h), &record->contrasts);
}

static rap_misfit compare(const rap_operator *op, rap_build_record record, const void *sums)
{
    rap_context *ctx = op->ctx;
    const rap_fit_job job = {.a = op->square,
                             .positions = op->diagonal.positions,
                             .record = record,
                             .sums = sums,
                             .tolerated_fraction = 1 / RAP_TOLERATED_CONTRAST,
                             .cells = rap_clear_cells(ctx)};
    const double lost = rap_reuse_values(ctx, op->square)->compare_rows(&ctx->queue, job);
    const double contrast = rap_new_contrast(op, record.contrasts);
    return (rap_misfit){contrast, rap_sum_of_ranks(ctx, lost) > TOLERATED_LOSS};
}

rap_misfit rap_misfit_of(const rap_hierarchy *h, rap_build_record record, const void *row_sums)
{
    return record.ratios ? compare(&h->levels->a, record, row_sums) : (rap_misfit){.contrast = 1};
}

double rap_contrast_beyond(const rap_hierarchy *h, rap_build_record record)
{
    return record.ratios ? compare(&h->levels->a, record, NULL).contrast : 1;
}

#include "amg/reuse/fit.h"

#include "amg/reuse/anchoring.h"
#include "amg/reuse/contrast.h"

static bool depends_on_values(const rap_hierarchy *h)
{
    const int64_t given = h->options.prolongator_count;
    if (given + 1 >= h->options.max_levels || given >= h->count)
        return false;
    const bool is_inverted = given + 1 == h->count && rap_is_inverted(&h->coarsest);
    return !is_inverted;
}

rap_status rap_record_build(rap_hierarchy *h, rap_build_record *record)
{
    *record = (rap_build_record){0};
    if (!depends_on_values(h))
        return RAP_SUCCESS;
    RAP_TRY(rap_record_anchoring(h->levels, &record->anchoring));
    RAP_TRY(rap_learn_hermiticity(h));
    return rap_record_contrasts(h->levels, h->hermiticity == RAP_HERMITIAN, &record->contrasts);
}

static rap_misfit compare(const rap_level *level, rap_build_record record, const void *sums)
{
    rap_context *ctx = level->arena.ctx;
    const rap_fit_job job = {level->a, level->diagonal.positions,  record,
                             sums,     1 / RAP_TOLERATED_CONTRAST, rap_clear_cells(ctx)};
    const double lost = rap_amg_values(ctx, level->a)->compare_rows(&ctx->queue, job);
    const double contrast = rap_new_contrast(level, record.contrasts);
    return (rap_misfit){contrast, contrast > 1 || rap_is_unanchored(ctx, lost)};
}

rap_misfit rap_misfit_of(const rap_hierarchy *h, rap_build_record record)
{
    return record.anchoring ? compare(h->levels, record, rap_finest_row_sums(h->levels))
                            : (rap_misfit){.contrast = 1};
}

double rap_contrast_beyond(const rap_hierarchy *h, rap_build_record record)
{
    return record.anchoring ? compare(h->levels, record, NULL).contrast : 1;
}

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

bool rap_has_lost_anchors(const rap_hierarchy *h, rap_build_record record)
{
    return record.anchoring && rap_is_unanchored(h->levels, record.anchoring);
}

double rap_misfit_of(const rap_hierarchy *h, rap_build_record record)
{
    return record.anchoring ? rap_new_contrast(h->levels, record.contrasts) : 1;
}

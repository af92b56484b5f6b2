/* The sums of an assembly. */
#ifndef RAP_CORE_KERNELS_TRIPLETS_H
#define RAP_CORE_KERNELS_TRIPLETS_H

#include "backend/kernel.h"
#include "core/kernels.h"

RAP_FN int64_t listed_at(const void *list, bool is_wide, int64_t k)
{
    return is_wide ? ((const int64_t *)list)[k] : ((const int32_t *)list)[k];
}

RAP_FN rap_value triplet_value(rap_summation job, int64_t source)
{
    if (source >= job.own_begin && source < job.own_end)
        return ((const rap_value *)job.own)[source - job.own_begin];
    const int64_t skipped = source < job.own_begin ? 0 : job.own_end - job.own_begin;
    return ((const rap_value *)job.received)[source - skipped];
}

RAP_FN rap_value sum_of_entry(rap_summation job, int64_t entry)
{
    const int64_t end = listed_at(job.starts, job.is_wide, entry + 1);
    rap_value sum = from_real(0);
    for (int64_t k = listed_at(job.starts, job.is_wide, entry); k < end; k++)
        sum += triplet_value(job, listed_at(job.sources, job.is_wide, k));
    return sum;
}

static void sum_triplets(rap_queue *queue, rap_summation job, void *to)
{
    RAP_FOR_EACH(queue, entry, job.entries, ((rap_value *)to)[entry] = sum_of_entry(job, entry));
}

#endif

/* Writes the schedule of a product of blocks. */
#ifndef RAP_SPGEMM_KERNELS_BLOCK_SLOTS_H
#define RAP_SPGEMM_KERNELS_BLOCK_SLOTS_H

#include "spgemm/kernels/block_job.h"

RAP_FN int64_t slots_of_row(block_job job, int64_t i)
{
    int64_t count = 0;
    for (rap_offset k = job.a.offsets[i]; k < job.a.offsets[i + 1]; k++)
        count += row_length(job.b, job.a.columns[k]);
    return count;
}

static void count_slots(rap_queue *queue, const rap_block_plan *plan)
{
    const block_job job = block_job_of(plan);
    RAP_FOR_EACH(queue, i, job.c.rows, job.first_slots[i] = slots_of_row(job, i));
}

RAP_FN void write_row_slots(block_job job, int64_t i, int lane)
{
    uint16_t *slots = job.slots + job.first_slots[i];
    for (rap_offset k = job.a.offsets[i]; k < job.a.offsets[i + 1]; k++) {
        const rap_offset begin = job.b.offsets[job.a.columns[k]];
        const rap_offset count = row_length(job.b, job.a.columns[k]);
        for (int64_t n = lane; n < count; n += SHORT_ROW_LANES)
            slots[n] = (uint16_t)search_slot(job, i, begin + n);
        slots += count;
    }
}

static void write_slots(rap_queue *queue, const rap_block_plan *plan)
{
    const block_job job = block_job_of(plan);
    RAP_FOR_EACH_IN_ROW(queue, job.c.rows, i, lane, write_row_slots(job, i, lane));
}

#endif

/* Divides the rows of a product among threads, by their work. */
#ifndef RAP_SPGEMM_KERNELS_CPU_PARTS_H
#define RAP_SPGEMM_KERNELS_CPU_PARTS_H

#include "spgemm/kernels/operands.h"

/* Enough parts to balance threads that run at different speeds. */
enum { PARTS_PER_THREAD = 16 };

static inline int threads_for_tasks(const rap_queue *queue, const rap_spgemm_layout *layout,
                                    int64_t rows)
{
    return threads_for(queue, layout->products / 8 + rows);
}

/* The first row that has at least `work` before it, counting one for each row and task. */
static inline int64_t row_at_tasks(const int64_t *tasks_before, int64_t rows, int64_t work)
{
    int64_t begin = 0;
    while (begin < rows) {
        const int64_t middle = begin + (rows - begin) / 2;
        if (tasks_before[middle] + middle < work)
            begin = middle + 1;
        else
            rows = middle;
    }
    return begin;
}

static inline span rows_of_part(const rap_spgemm_layout *layout, int64_t rows, int part, int parts)
{
    const span work = split_evenly(layout->tasks + rows, part, parts);
    return (span){row_at_tasks(layout->tasks_before, rows, work.begin),
                  row_at_tasks(layout->tasks_before, rows, work.end)};
}

/* One of [0, n) from each of `samples` equal stretches, picked by a hash. */
static inline int64_t sample_of(int64_t n, int64_t sample, int64_t samples)
{
    const span from = split_evenly(n, sample, samples);
    return from.begin + (int64_t)(scramble((uint64_t)sample) % (uint64_t)(from.end - from.begin));
}

#endif

/* The values of a tile, from a schedule of tasks. */
#ifndef RAP_SPGEMM_KERNELS_CPU_FOLLOW_TASKS_H
#define RAP_SPGEMM_KERNELS_CPU_FOLLOW_TASKS_H

#include "spgemm/kernels/cpu/schedule.h"
#include "spgemm/kernels/operands.h"

/* Entries of B are prefetched this many tasks ahead. On an AMD Zen 3, 48 to 128 are alike. */
enum { TASKS_AHEAD = 64 };

/* `entry` is the previous task's entry of A. Returns this task's. */
RAP_FN int64_t run_task(const rap_value *a, const rap_value *b, const char *task, int64_t entry,
                        rap_value *restrict sums, int width)
{
    const source from = source_of(task);
    entry += (int64_t)(from & 1);
    const rap_value *row = b + (from >> 1);
    rap_value products[WIDE_TASK];
    size_t slots[WIDE_TASK];
    RAP_SIMD
    for (int lane = 0; lane < width; lane++)
        products[lane] = a[entry] * row[lane];
    for (int lane = 0; lane < width; lane++)
        slots[lane] = slot_of(task, lane);
    for (int lane = 0; lane < width; lane++)
        sums[slots[lane]] += products[lane];
    return entry;
}

/* Also prefetches `c`, where the sums will be stored. */
RAP_FN void follow_tasks(const operands *in, const rap_tile *tile, const char *schedule,
                         rap_value *restrict sums, const char *c, int width)
{
    const rap_value *a = in->a.values;
    const rap_value *b = in->b.values;
    const int64_t size = task_bytes(width);
    const char *task = schedule + tile->task * size;
    const char *last_to_look_ahead = schedule + max64(0, tile[1].task - TASKS_AHEAD) * size;
    const char *end = schedule + tile[1].task * size;
    const int64_t c_pace = (tile[1].c_entry - tile->c_entry) * (int64_t)sizeof *sums /
                           max64(1, tile[1].task - tile->task - TASKS_AHEAD);
    int64_t entry = tile->a_entry - 1;
    for (; task < last_to_look_ahead; task += size, c += c_pace) {
        __builtin_prefetch(c, 1, 2);
        __builtin_prefetch(b + (source_of(task + TASKS_AHEAD * size) >> 1) + width - 1);
        entry = run_task(a, b, task, entry, sums, width);
    }
    for (; task < end; task += size)
        entry = run_task(a, b, task, entry, sums, width);
}

RAP_VECTORISED static void multiply_by_tasks(const operands *in, const rap_tile *tile,
                                             const char *schedule, int width, rap_value *scratch,
                                             rap_value *c)
{
    rap_value on_stack[SPARE_SLOTS + TILE_ENTRIES];
    const size_t entries = (size_t)(tile[1].c_entry - tile->c_entry);
    rap_value *sums = entries <= TILE_ENTRIES ? on_stack : scratch;
    memset(sums, 0, (SPARE_SLOTS + entries) * sizeof *sums);
    if (width == WIDE_TASK)
        follow_tasks(in, tile, schedule, sums, (const char *)c, WIDE_TASK);
    else
        follow_tasks(in, tile, schedule, sums, (const char *)c, 1);
    memcpy(c, sums + SPARE_SLOTS, entries * sizeof *sums);
}

#endif

/* The values of a tile, from a schedule of steps. */
#ifndef RAP_SPGEMM_KERNELS_CPU_FOLLOW_STEPS_H
#define RAP_SPGEMM_KERNELS_CPU_FOLLOW_STEPS_H

#include "spgemm/kernels/cpu/schedule.h"
#include "spgemm/kernels/operands.h"

/* Steps whose entries of B are on their way from memory. On an AMD Zen 3, 48 to 128 are alike. */
enum { STEPS_AHEAD = 64 };

/* Returns the entry of A, which was `entry` for the step before. */
RAP_FN int64_t take_step(const rap_value *a, const rap_value *b, const char *step, int64_t entry,
                         rap_value *restrict sums, int width)
{
    const source from = source_of(step);
    entry += (int64_t)(from & 1);
    const rap_value *row = b + (from >> 1);
    rap_value products[WIDE_STEP];
    size_t slots[WIDE_STEP];
    RAP_SIMD
    for (int lane = 0; lane < width; lane++)
        products[lane] = a[entry] * row[lane];
    for (int lane = 0; lane < width; lane++)
        slots[lane] = slot_of(step, lane);
    for (int lane = 0; lane < width; lane++)
        sums[slots[lane]] += products[lane];
    return entry;
}

/* Meanwhile fetches `c`, where the sums are to go. */
RAP_FN void follow_steps(const operands *in, const rap_tile *tile, const char *schedule,
                         rap_value *restrict sums, const char *c, int width)
{
    const rap_value *a = in->a.values;
    const rap_value *b = in->b.values;
    const int64_t size = step_bytes(width);
    const char *step = schedule + tile->step * size;
    const char *last_to_look_ahead = schedule + max64(0, tile[1].step - STEPS_AHEAD) * size;
    const char *end = schedule + tile[1].step * size;
    const int64_t c_pace = (tile[1].c_entry - tile->c_entry) * (int64_t)sizeof *sums /
                           max64(1, tile[1].step - tile->step - STEPS_AHEAD);
    int64_t entry = tile->a_entry - 1;
    for (; step < last_to_look_ahead; step += size, c += c_pace) {
        __builtin_prefetch(c, 1, 2);
        __builtin_prefetch(b + (source_of(step + STEPS_AHEAD * size) >> 1) + width - 1);
        entry = take_step(a, b, step, entry, sums, width);
    }
    for (; step < end; step += size)
        entry = take_step(a, b, step, entry, sums, width);
}

RAP_VECTORISED static void multiply_by_steps(const operands *in, const rap_tile *tile,
                                             const char *schedule, int width, rap_value *scratch,
                                             rap_value *c)
{
    rap_value on_stack[SPARE_SLOTS + TILE_ENTRIES];
    const size_t entries = (size_t)(tile[1].c_entry - tile->c_entry);
    rap_value *sums = entries <= TILE_ENTRIES ? on_stack : scratch;
    memset(sums, 0, (SPARE_SLOTS + entries) * sizeof *sums);
    if (width == WIDE_STEP)
        follow_steps(in, tile, schedule, sums, (const char *)c, WIDE_STEP);
    else
        follow_steps(in, tile, schedule, sums, (const char *)c, 1);
    memcpy(c, sums + SPARE_SLOTS, entries * sizeof *sums);
}

#endif

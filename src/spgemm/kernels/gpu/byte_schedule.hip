/* The GPU's small schedule, for a product without D whose rows all fit an ordinary tile.
 *
 * A task's slot then fits a byte. Each batch also has a word, its `opening`, whose bits mark the
 * tasks that are the first of their entry of A. The numeric stage works out the rest: the turns
 * from the slots, and the entries of B from A's columns and B's offsets.
 *
 * It exists to save memory. On an H100 it takes the same time as the 16-bit schedule of
 * schedule.hip, and a hierarchy holds about a fifth less memory with it. */
#ifndef RAP_SPGEMM_KERNELS_GPU_BYTE_SCHEDULE_HIP
#define RAP_SPGEMM_KERNELS_GPU_BYTE_SCHEDULE_HIP

#include "spgemm/kernels/gpu/schedule.hip"

constexpr int IDLE_BYTE = 0xff;
static_assert(TILE_ENTRIES <= IDLE_BYTE, "a slot fits a byte");

struct byte_schedule {
    uint32_t *openings;
    uint8_t *slots;
};

static inline size_t openings_bytes(const rap_spgemm_layout *layout)
{
    const int64_t batches = first_code(layout->tasks, layout->tile_count) / GROUP_LANES;
    return rap_padded(size_t(batches) * sizeof(uint32_t));
}

static inline size_t byte_schedule_bytes(const rap_spgemm_layout *layout)
{
    return openings_bytes(layout) + size_t(first_code(layout->tasks, layout->tile_count));
}

static inline byte_schedule byte_schedule_of(const rap_spgemm_layout *layout)
{
    char *memory = static_cast<char *>(layout->schedule);
    return {reinterpret_cast<uint32_t *>(memory),
            reinterpret_cast<uint8_t *>(memory + openings_bytes(layout))};
}

/* The schedule from tile t's first batch on. */
RAP_FN byte_schedule from_tile(byte_schedule all, const rap_tile *tiles, int64_t t)
{
    const int64_t first = first_code(tiles[t].task, t);
    return {all.openings + uint64_t(first) / GROUP_LANES, all.slots + first};
}

#endif

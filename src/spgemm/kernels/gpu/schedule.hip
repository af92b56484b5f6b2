/* The GPU's general schedule.
 *
 * A lane group owns a tile and keeps its entries of C in shared memory. It takes the tile's tasks
 * in order, in batches of 32, so that all lanes work however short B's rows are, and their loads
 * are independent. Lanes that add to the same entry of C take turns, earlier tasks first. So there
 * are no atomics, and the sum is the serial one.
 *
 * Each task has a 16-bit code: its slot, its turn, and whether it opens an entry of A, that is,
 * whether it is that entry's first task. Counting the opening tasks gives the entry of A. Each
 * entry of A has a shift, and the task's number in its tile plus that shift is the entry of B.
 *
 * Where no row is longer than a tile, byte_schedule.hip has a smaller form. */
#ifndef RAP_SPGEMM_KERNELS_GPU_SCHEDULE_HIP
#define RAP_SPGEMM_KERNELS_GPU_SCHEDULE_HIP

#include "spgemm/kernels/operands.h"

#include <type_traits>

constexpr int SLOT_BITS = 10;
constexpr int NO_SLOT = (1 << SLOT_BITS) - 1;
constexpr int IDLE_CODE = NO_SLOT << 1;

RAP_FN int encode(int slot, int turn, bool opens_entry)
{
    return (turn << SLOT_BITS | slot) << 1 | int(opens_entry);
}

RAP_FN int slot_in(int code)
{
    return code >> 1 & NO_SLOT;
}

RAP_FN int turn_in(int code)
{
    return code >> (SLOT_BITS + 1);
}

RAP_FN bool opens_entry_in(int code)
{
    return code & 1;
}

constexpr int MAX_SCHEDULED_ROW = NO_SLOT;
/* 2 KiB of doubles for each group leaves a multiprocessor all its threads, and room for its cache.
 */
constexpr int TILE_ENTRIES = 255;

/* An unsigned offset. A shift may be negative: it wraps around, and the sum with a task's number is
 * in range again. */
using wrapping = std::make_unsigned_t<rap_offset>;

struct schedule {
    wrapping *shifts;
    uint16_t *codes;
};

static inline size_t shifts_bytes(const rap_operands *in)
{
    return rap_padded(size_t(in->a.nnz) * sizeof(wrapping));
}

static inline schedule schedule_of(const rap_operands *in, const rap_spgemm_layout *layout)
{
    char *memory = static_cast<char *>(layout->schedule);
    return {reinterpret_cast<wrapping *>(memory),
            reinterpret_cast<uint16_t *>(memory + shifts_bytes(in))};
}

/* A tile's codes start on a multiple of 32; one spare batch for each tile makes room for that. */
RAP_HOST_FN int64_t first_code(int64_t tasks_before, int64_t tiles_before)
{
    return (tasks_before / GROUP_LANES + tiles_before) * GROUP_LANES;
}

/* The shuffle tells the compiler that all lanes have the same value, which spares every later vote
 * and barrier a test for divergence. */
RAP_FN int uniform_group_in_block()
{
    return group_shuffle(group_in_block(), 0);
}

RAP_FN int64_t group_in_grid()
{
    return int64_t(blockIdx.x) * (blockDim.x / GROUP_LANES) + uniform_group_in_block();
}

RAP_FN int64_t groups_in_grid()
{
    return threads_in_grid() / GROUP_LANES;
}

constexpr size_t MAX_SHARED_BYTES = size_t(48) << 10;
constexpr int GROUPS_PER_BLOCK = 2;

static inline size_t aligned_16(size_t bytes)
{
    return (bytes + 15) / 16 * 16;
}

/* One group for each item, with `bytes` (a multiple of 16) of shared memory each. */
static inline grid grid_of_groups(int64_t items, size_t bytes)
{
    int groups = GROUPS_PER_BLOCK;
    while (size_t(groups) * bytes > MAX_SHARED_BYTES)
        groups /= 2;
    return {divide_up(items, groups), groups * GROUP_LANES, size_t(groups) * bytes};
}

RAP_FN char *shared_of_group(size_t bytes)
{
    return vendor::shared_memory() + size_t(uniform_group_in_block()) * bytes;
}

#endif

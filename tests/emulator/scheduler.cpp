/* Runs a grid on the calling thread, as far from lock step as the collectives allow.
 *
 * Blocks run one after another. Within a block one group runs until it ends or meets the block's
 * barrier, and then another. Within a group each lane runs in turn to its next collective: that is
 * a sweep. Every order is drawn from a seeded generator. A thread that ends passes its fiber to the
 * next one, so a kernel without collectives never switches. */
#include "emulator/device.hpp"
#include "emulator/fiber.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>

EMULATOR_THREAD_LOCAL dim3 threadIdx, blockIdx, blockDim, gridDim;
EMULATOR_THREAD_LOCAL int emulator::wave_size;
EMULATOR_THREAD_LOCAL char *emulator::shared_memory;

namespace
{
using namespace emulator;

constexpr unsigned LANES = 32;

/* Why a lane stopped. Positive values are the source lines of block barriers. */
enum : int { AT_END = -1, AT_BALLOT = -2, AT_SHUFFLE = -3, AT_GROUP_BARRIER = -4 };

struct grid_run {
    kernel_call call;
    size_t shared_bytes;
    fiber host;
    bool failed;

    unsigned blocks_left, block_stride;

    uint32_t live_groups; /* have not ended */
    uint32_t due_groups;  /* have not yet run since the last block barrier */
    int barrier_line;     /* where the others wait, or 0 */

    unsigned turn, lane_stride;
    int stop; /* of the sweep's first lane */
    uint32_t offered[LANES], published[LANES];
    uint32_t votes;
};

EMULATOR_THREAD_LOCAL grid_run run;
EMULATOR_THREAD_LOCAL fiber *fiber_of[MAX_BLOCK_THREADS]; /* null unless started and not ended */
EMULATOR_THREAD_LOCAL uint64_t generator;

/* Knuth's 64-bit linear congruential generator. */
uint32_t draw()
{
    generator = generator * 6364136223846793005U + 1442695040888963407U;
    return uint32_t(generator >> 32);
}

void seed_once()
{
    if (generator != 0)
        return;
    const char *seed = getenv("RAP_EMULATED_SEED");
    generator = seed ? strtoull(seed, nullptr, 10) : 0;
}

const char *name_of(int stop)
{
    static const char *const names[] = {"__syncthreads", "the kernel's end", "a ballot",
                                        "a shuffle", "a group barrier"};
    return names[stop > 0 ? 0 : -stop];
}

__attribute__((cold)) bool fail(const char *why)
{
    char text[256];
    (void)snprintf(text, sizeof text, "block %u of %u, thread %u of %u: %s", blockIdx.x, gridDim.x,
                   threadIdx.x, blockDim.x, why);
    report(hipErrorLaunchFailure, text);
    run.failed = true;
    return false;
}

__attribute__((cold, noinline)) bool fail_diverged(int stop, int others_stop)
{
    char text[128];
    if (stop > 0 && others_stop > 0)
        (void)snprintf(text, sizeof text, "at __syncthreads in line %d, but others in line %d",
                       stop, others_stop);
    else
        (void)snprintf(text, sizeof text, "at %s, but others of its group at %s", name_of(stop),
                       name_of(others_stop));
    return fail(text);
}

/* Any odd stride visits each lane once. */
void begin_sweep(unsigned group)
{
    const uint32_t random = draw();
    run.turn = 0;
    run.lane_stride = (random / LANES) | 1;
    threadIdx.x = group * LANES + random % LANES;
}

bool begin_block()
{
    if (run.blocks_left == 0)
        return false;
    run.blocks_left--;
    blockIdx.x = (blockIdx.x + run.block_stride) % gridDim.x;
    run.live_groups = UINT32_MAX >> (MAX_BLOCK_THREADS - blockDim.x) / LANES;
    if (shared_memory)
        fill_with_garbage(shared_memory, run.shared_bytes);
    return true;
}

/* These three set threadIdx to the thread that runs next, or return false if there is none. */

bool begin_group()
{
    if (run.live_groups == 0 && !begin_block())
        return false;
    if (run.due_groups == 0) {
        run.due_groups = run.live_groups;
        run.barrier_line = 0;
    }
    uint32_t rest = run.due_groups;
    for (uint32_t skip = draw() % uint32_t(__builtin_popcount(rest)); skip > 0; skip--)
        rest &= rest - 1;
    const unsigned group = unsigned(__builtin_ctz(rest));
    run.due_groups &= ~(1U << group);
    begin_sweep(group);
    return true;
}

__attribute__((noinline)) bool end_sweep()
{
    const unsigned group = threadIdx.x / LANES;
    if (run.stop == AT_END) {
        run.live_groups &= ~(1U << group);
        return begin_group();
    }
    if (run.stop > 0) {
        if (run.barrier_line != 0 && run.barrier_line != run.stop)
            return fail_diverged(run.stop, run.barrier_line);
        run.barrier_line = run.stop;
        return begin_group();
    }
    memcpy(run.published, run.offered, sizeof run.published);
    run.votes = 0;
    for (unsigned lane = 0; run.stop == AT_BALLOT && lane < LANES; lane++)
        run.votes |= run.offered[lane] << lane;
    begin_sweep(group);
    return true;
}

inline bool end_turn(int stop)
{
    if (run.turn == 0)
        run.stop = stop;
    else if (run.stop != stop)
        return fail_diverged(stop, run.stop);
    if (++run.turn == LANES)
        return end_sweep();
    threadIdx.x = (threadIdx.x & ~(LANES - 1)) | ((threadIdx.x + run.lane_stride) % LANES);
    return true;
}

/* The life of every fiber. */
void run_threads()
{
    fiber *const self = fiber_of[threadIdx.x];
    for (;;) {
        run.call.run(run.call.arguments);
        fiber_of[threadIdx.x] = nullptr;
        const bool more = end_turn(AT_END);
        if (more && !fiber_of[threadIdx.x]) {
            fiber_of[threadIdx.x] = self;
            continue;
        }
        return_fiber(self);
        switch_fiber(self, more ? fiber_of[threadIdx.x] : &run.host);
    }
}

inline fiber *next_fiber()
{
    fiber *&next = fiber_of[threadIdx.x];
    if (!next)
        next = take_fiber(run_threads);
    return next;
}

inline void wait_at(int stop)
{
    fiber *const self = fiber_of[threadIdx.x];
    switch_fiber(self, end_turn(stop) ? next_fiber() : &run.host);
}

const char *launch_refusal(unsigned blocks, unsigned threads, size_t shared_bytes)
{
    if (threads == 0 || threads > MAX_BLOCK_THREADS || threads % LANES != 0)
        return "a block must have 32 to 1024 threads, in whole groups";
    if (blocks == 0 || uint64_t(blocks) * threads > UINT32_MAX)
        return "a grid must have at least one block and fewer than 2^32 threads";
    if (shared_bytes > MAX_SHARED_BYTES)
        return "a block may have at most 48 KiB of shared memory";
    return wave_size == 0 ? "RAP_EMULATED_WAVE must be 32 or 64" : nullptr;
}
} // namespace

void emulator::run_grid(kernel_call call, unsigned blocks, unsigned threads, size_t shared_bytes)
{
    wave_size = configured_wave_size();
    if (const char *why = launch_refusal(blocks, threads, shared_bytes)) {
        report(hipErrorInvalidConfiguration, why);
        return;
    }
    const device_access access;
    seed_once();
    gridDim.x = blocks;
    blockDim.x = threads;
    blockIdx.x = draw() % blocks;
    shared_memory = shared_bytes ? static_cast<char *>(malloc(shared_bytes)) : nullptr;
    run = {};
    run.call = call;
    run.shared_bytes = shared_bytes;
    run.blocks_left = blocks;
    run.block_stride = draw() % 2 ? 1 : blocks - 1;
    begin_group();
    switch_fiber(&run.host, next_fiber());
    if (run.failed)
        memset(fiber_of, 0, sizeof fiber_of);
    free(shared_memory);
}

/* The other group of a wide wavefront may be anywhere, so its half of the mask is noise. */
uint64_t emulator::ballot(bool vote)
{
    run.offered[threadIdx.x % LANES] = vote;
    wait_at(AT_BALLOT);
    if (wave_size == LANES)
        return run.votes;
    const uint64_t noise = run.lane_stride * 0x9e3779b9U;
    return threadIdx.x & LANES ? uint64_t(run.votes) << 32 | noise : noise << 32 | run.votes;
}

uint32_t emulator::shuffle(uint32_t word, int wave_lane)
{
    if ((unsigned(wave_lane) ^ threadIdx.x) & LANES & unsigned(wave_size - 1)) {
        fail("a shuffle reads the other group of its wavefront");
        switch_fiber(fiber_of[threadIdx.x], &run.host);
    }
    run.offered[threadIdx.x % LANES] = word;
    wait_at(AT_SHUFFLE);
    return run.published[unsigned(wave_lane) % LANES];
}

void emulator::group_barrier()
{
    wait_at(AT_GROUP_BARRIER);
}

void emulator::block_barrier(int line)
{
    wait_at(line);
}

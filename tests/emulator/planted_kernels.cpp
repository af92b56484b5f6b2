#define RAP_WITH_PRIMITIVES
#include "emulator/planted_kernels.h"

#include "backend/gpu/lanes.hip"

RAP_FN uint32_t number()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

RAP_FN uint32_t *cells()
{
    return reinterpret_cast<uint32_t *>(vendor::shared_memory());
}

/* Each thread is handed its number by the thread `distance` away. */
RAP_FN void write_for_partner(unsigned distance)
{
    cells()[threadIdx.x ^ distance] = number() ^ distance;
}

static __global__ void exchange_in_group(bool faulty, uint32_t *out)
{
    write_for_partner(1);
    if (!faulty)
        group_barrier();
    out[number()] = cells()[threadIdx.x];
}

static __global__ void exchange_across_groups(bool faulty, uint32_t *out)
{
    write_for_partner(GROUP_LANES);
    if (faulty)
        group_barrier();
    else
        __syncthreads();
    out[number()] = cells()[threadIdx.x];
}

static __global__ void shuffle_from_first(bool faulty, uint32_t *out)
{
    const uint32_t first = faulty ? vendor::shuffle(number(), 0) : group_shuffle(number(), 0);
    out[number()] = first + uint32_t(lane_in_group());
}

static __global__ void rank_by_ballot(bool faulty, uint32_t *out)
{
    const uint32_t votes = faulty ? uint32_t(vendor::ballot(true)) : group_ballot(true);
    out[number()] = number() - uint32_t(lane_in_group() - __popc(votes & lanes_before()));
}

static __global__ void shuffle_in_branch(bool faulty, uint32_t *out)
{
    const bool takes_part = faulty ? lane_in_group() % 2 == 0 : group_in_block() % 2 == 0;
    out[number()] = takes_part ? group_shuffle(number(), lane_in_group()) : number();
}

static __global__ void barrier_in_branch(bool faulty, uint32_t *out)
{
    if (faulty ? group_in_block() == 0 : blockIdx.x == 0) {
        out[number()] = number();
        __syncthreads();
    } else {
        __syncthreads();
        out[number()] = number();
    }
}

static __global__ void add_in_shared(bool faulty, uint32_t *out)
{
    if (!faulty)
        cells()[threadIdx.x] = 0;
    atomicAdd(&cells()[threadIdx.x], number());
    out[number()] = cells()[threadIdx.x];
}

hipError_t run_planted(planted_kernel kernel, bool faulty, unsigned blocks, uint32_t *out)
{
    void (*const kernels[PLANTED_KERNELS])(bool, uint32_t *) = {
        exchange_in_group, exchange_across_groups, shuffle_from_first, rank_by_ballot,
        shuffle_in_branch, barrier_in_branch,      add_in_shared};
    vendor::launch(kernels[kernel], blocks, PLANTED_THREADS, PLANTED_THREADS * sizeof(uint32_t),
                   nullptr, faulty, out);
    return hipGetLastError();
}

static __global__ void increment(int shift, uint32_t *out)
{
    __syncthreads();
    out[int64_t(number()) + shift]++;
}

hipError_t run_increment(unsigned blocks, unsigned threads, size_t shared_bytes, int shift,
                         uint32_t *out)
{
    vendor::launch(increment, blocks, threads, shared_bytes, nullptr, shift, out);
    return hipGetLastError();
}

hipError_t run_scan(uint32_t *data, size_t n, size_t shortfall)
{
    size_t bytes = 0;
    void *scratch = nullptr;
    vendor::exclusive_scan(nullptr, bytes, data, n, nullptr);
    bytes -= shortfall;
    hipMalloc(&scratch, bytes);
    vendor::exclusive_scan(scratch, bytes, data, n, nullptr);
    hipFree(scratch);
    return hipGetLastError();
}

/* Chooses the GPU vendor, which only the files in vendor/ name. Everything else is written against
 * HIP's names, which map to the CUDA runtime under nvcc (HIP 5's own NVIDIA headers do not compile
 * with CUDA 13).
 *
 * Under RAP_WITH_PRIMITIVES it also brings scan and sort, from rocPRIM or CUB. Those follow
 * both libraries' rule: with a null `scratch` they only set `bytes`. Both libraries check their
 * launches through the thread's last error, which under CUDA and from ROCm 7 outlives the call that
 * set it, so it is cleared first. */
#ifndef RAP_BACKEND_GPU_VENDOR_HIP
#define RAP_BACKEND_GPU_VENDOR_HIP

#include <stddef.h>
#include <stdint.h>

/* How many of a kernel's thread blocks are to fit a multiprocessor, which limits its registers; 0
 * leaves that to the compiler. The figures for sm_90 are the fastest on an H100. The others are not
 * timed: they are near those, but low enough that ptxas does not spill, which `scripts/kernels
 * spills` checks. A kernel gives occupancy_bound of these as the second argument of
 * __launch_bounds__. */
struct resident_blocks {
    int before_sm_90, sm_90, sm_100, from_sm_110;
};

#if defined(RAP_GPU_EMULATED)
#include "emulator/emulated_vendor.h"
#elif defined(__NVCC__)
#include "backend/gpu/vendor/cuda.hip"
#include "backend/gpu/vendor/cuda_graph.hip"
#else
#include "backend/gpu/vendor/rocm.hip"
#endif

#ifndef RAP_GPU_EMULATED
namespace vendor
{
/* The thread block's dynamic shared memory, aligned to 16. */
static __device__ inline char *shared_memory()
{
    extern __shared__ uint4 dynamic_shared[];
    return reinterpret_cast<char *>(dynamic_shared);
}

template <typename... Parameters, typename... Arguments>
static void launch(void (*kernel)(Parameters...), unsigned blocks, unsigned threads,
                   size_t shared_bytes, hipStream_t on, Arguments... arguments)
{
    kernel<<<blocks, threads, shared_bytes, on>>>(arguments...);
}
} // namespace vendor
#endif

#ifndef RAP_VENDOR_HAS_EAGER_LAUNCHES
namespace vendor
{
static __device__ inline void allow_next_kernel() {}

static __device__ inline void await_earlier_kernel() {}

static inline bool can_launch_eagerly(const hipFuncAttributes & /*of_any_kernel*/)
{
    return false;
}

template <typename... Arguments> static void launch_eagerly(Arguments... arguments)
{
    launch(arguments...);
}
} // namespace vendor
#endif

#endif

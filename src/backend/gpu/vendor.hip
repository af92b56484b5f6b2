/* The only file that names the GPU vendor. Everything else is written against HIP's names, which
 * map to the CUDA runtime under nvcc (HIP 5's own NVIDIA headers do not compile with CUDA 13).
 *
 * Under RAP_WITH_PRIMITIVES it also brings scan and sort, from rocPRIM or CUB. Those follow
 * both libraries' rule: with a null `scratch` they only set `bytes`. Both libraries check their
 * launches through the thread's last error, which under CUDA and from ROCm 7 outlives the call that
 * set it, so it is cleared first. */
#ifndef RAP_BACKEND_GPU_VENDOR_HIP
#define RAP_BACKEND_GPU_VENDOR_HIP

#include <stddef.h>
#include <stdint.h>

/* How many of a kernel's blocks are to fit a multiprocessor, which limits its registers; 0 leaves
 * that to the compiler. The figures for sm_90 are the fastest on an H100. The others are not timed:
 * they are near those, but low enough that ptxas does not spill, which `scripts/kernels spills`
 * checks. A kernel gives occupancy_bound of these as the second argument of __launch_bounds__. */
struct resident_blocks {
    int before_sm_90, sm_90, sm_100, from_sm_110;
};

#if defined(RAP_GPU_EMULATED)
#include "emulator/emulated_vendor.h"

#elif defined(__NVCC__)
#include <cuda_runtime.h>
#include <type_traits>
#ifdef RAP_WITH_PRIMITIVES
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#endif

#define hipDeviceProp_t cudaDeviceProp
#define hipError_t cudaError_t
#define hipErrorNotSupported cudaErrorNotSupported
#define hipErrorOutOfMemory cudaErrorMemoryAllocation
#define hipFreeAsync cudaFreeAsync
#define hipFuncAttributes cudaFuncAttributes
#define hipFuncGetAttributes cudaFuncGetAttributes
#define hipGetDevice cudaGetDevice
#define hipGetDeviceCount cudaGetDeviceCount
#define hipGetDeviceProperties cudaGetDeviceProperties
#define hipGetErrorString cudaGetErrorString
#define hipGetLastError cudaGetLastError
#define hipMallocFromPoolAsync cudaMallocFromPoolAsync
#define hipMemAllocationTypePinned cudaMemAllocationTypePinned
#define hipMemLocationTypeDevice cudaMemLocationTypeDevice
#define hipMemPoolAttrReleaseThreshold cudaMemPoolAttrReleaseThreshold
#define hipMemPoolAttrUsedMemCurrent cudaMemPoolAttrUsedMemCurrent
#define hipMemPoolCreate cudaMemPoolCreate
#define hipMemPoolDestroy cudaMemPoolDestroy
#define hipMemPoolGetAttribute cudaMemPoolGetAttribute
#define hipMemPoolProps cudaMemPoolProps
#define hipMemPoolSetAttribute cudaMemPoolSetAttribute
#define hipMemPoolTrimTo cudaMemPoolTrimTo
#define hipMemPool_t cudaMemPool_t
#define hipMemcpy2DAsync cudaMemcpy2DAsync
#define hipMemcpyAsync cudaMemcpyAsync
#define hipMemcpyDeviceToDevice cudaMemcpyDeviceToDevice
#define hipMemcpyDeviceToHost cudaMemcpyDeviceToHost
#define hipMemcpyHostToDevice cudaMemcpyHostToDevice
#define hipMemcpyHostToHost cudaMemcpyHostToHost
#define hipMemcpyKind cudaMemcpyKind
#define hipMemsetAsync cudaMemsetAsync
#define hipStreamSynchronize cudaStreamSynchronize
#define hipStream_t cudaStream_t
#define hipSuccess cudaSuccess

namespace vendor
{
/* A memory pool splits and merges what it holds. */
constexpr bool POOL_SPLITS_BLOCKS = true;
constexpr auto POOL_HANDLE_TYPE = cudaMemHandleTypeNone;

#ifdef __CUDA_ARCH__
constexpr int ARCHITECTURE = __CUDA_ARCH__ / 10;
#else
constexpr int ARCHITECTURE = 0;
#endif

/* The threads that any multiprocessor of this architecture holds. ptxas ignores a higher bound. */
constexpr int MOST_RESIDENT_THREADS = ARCHITECTURE == 75 ? 1024 : 1536;

constexpr int occupancy_bound(int threads, resident_blocks wanted)
{
    const int blocks = ARCHITECTURE < 90    ? wanted.before_sm_90
                       : ARCHITECTURE < 100 ? wanted.sm_90
                       : ARCHITECTURE < 110 ? wanted.sm_100
                                            : wanted.from_sm_110;
    return blocks * threads <= MOST_RESIDENT_THREADS ? blocks : MOST_RESIDENT_THREADS / threads;
}

/* Lanes of a wavefront, which holds one or two lane groups. */
static __device__ inline int wave_size()
{
    return 32;
}

static __device__ inline uint64_t ballot(bool vote)
{
    return __ballot_sync(~0U, vote);
}

static __device__ inline uint32_t shuffle(uint32_t word, int wave_lane)
{
    return __shfl_sync(~0U, word, wave_lane);
}

static __device__ inline void group_barrier()
{
    __syncwarp();
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
#define RAP_VENDOR_HAS_GROUP_OPERATIONS
static __device__ inline uint32_t group_match(int value)
{
    return __match_any_sync(~0U, value);
}

static __device__ inline uint32_t group_or(uint32_t bits)
{
    return __reduce_or_sync(~0U, bits);
}
#endif

/* Starts to bring a run into the L2 cache. Both arguments are multiples of 16. */
static __device__ inline void prefetch([[maybe_unused]] const void *start,
                                       [[maybe_unused]] uint32_t bytes)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(start), "r"(bytes));
#endif
}

/* Reads past the L1 cache what no running kernel writes. */
template <typename Word> static __device__ inline Word load_once(const Word *at)
{
    static_assert(sizeof(Word) == 2 || sizeof(Word) == 4, "a word has 16 or 32 bits");
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
    uint32_t word;
    if constexpr (sizeof(Word) == 2)
        asm("ld.global.nc.L1::no_allocate.u16 %0, [%1];" : "=r"(word) : "l"(at));
    else
        asm("ld.global.nc.L1::no_allocate.u32 %0, [%1];" : "=r"(word) : "l"(at));
    return Word(word);
#else
    return *at;
#endif
}

#if CUDART_VERSION >= 12030 /* from which on graphs take such launches */
#define RAP_VENDOR_HAS_EAGER_LAUNCHES

/* An eager kernel is launched while the one before it still runs, which hides the microseconds
 * that a launch takes. It must call this before it touches memory. */
static __device__ inline void await_earlier_kernel()
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/* Code that was compiled for an older card runs on a newer one too, and would not wait. */
static inline bool can_launch_eagerly(const hipFuncAttributes &of_any_kernel)
{
    return of_any_kernel.ptxVersion >= 90;
}

template <typename... Parameters, typename... Arguments>
static void launch_eagerly(void (*kernel)(Parameters...), unsigned blocks, unsigned threads,
                           size_t shared_bytes, hipStream_t on, Arguments... arguments)
{
    cudaLaunchAttribute eager = {};
    eager.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    eager.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config = {dim3(blocks), dim3(threads), shared_bytes, on, &eager, 1};
    (void)cudaLaunchKernelEx(&config, kernel, arguments...);
}
#endif

static inline bool is_device_pointer(const void *pointer)
{
    cudaPointerAttributes attributes;
    return cudaPointerGetAttributes(&attributes, pointer) == cudaSuccess &&
           attributes.type == cudaMemoryTypeDevice;
}

static inline bool is_known_pointer(const void *pointer)
{
    cudaPointerAttributes attributes;
    return cudaPointerGetAttributes(&attributes, pointer) == cudaSuccess &&
           attributes.type != cudaMemoryTypeUnregistered;
}

/* Host memory that kernels can write, at the same address. */
static inline hipError_t allocate_pinned(void **block, size_t bytes)
{
    return cudaHostAlloc(block, bytes, cudaHostAllocMapped);
}

static inline void release_pinned(void *block)
{
    (void)cudaFreeHost(block);
}

/* Builds a graph that is one chain of nodes, and ends with its executable form, the recording.
 * Stream capture would be shorter, but in any of its modes a cudaDeviceSynchronize on another
 * thread then fails, or crashes the process. */
struct recorder {
    cudaGraph_t graph;
    cudaGraphNode_t last;
    bool last_is_kernel;
};

static inline bool begin_recording(recorder *into)
{
    *into = {};
    return cudaGraphCreate(&into->graph, 0) == cudaSuccess;
}

static inline hipError_t add_edge(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to,
                                  [[maybe_unused]] bool is_eager)
{
#ifdef RAP_VENDOR_HAS_EAGER_LAUNCHES
    cudaGraphEdgeData edge = {};
    if (is_eager) {
        edge.from_port = cudaGraphKernelNodePortProgrammatic;
        edge.type = cudaGraphDependencyTypeProgrammatic;
    }
#if CUDART_VERSION >= 13000
    return cudaGraphAddDependencies(graph, &from, &to, &edge, 1);
#else
    return cudaGraphAddDependencies_v2(graph, &from, &to, &edge, 1);
#endif
#else
    return cudaGraphAddDependencies(graph, &from, &to, 1);
#endif
}

/* Only a kernel can start an eager one early. */
static inline hipError_t append(recorder *into, cudaGraphNode_t node, bool is_kernel, bool is_eager)
{
    const recorder before = *into;
    into->last = node;
    into->last_is_kernel = is_kernel;
    return before.last ? add_edge(into->graph, before.last, node, is_eager && before.last_is_kernel)
                       : cudaSuccess;
}

/* The node copies the arguments, which must therefore have the parameters' own types. */
template <typename... Parameters>
static hipError_t record_launch(recorder *into, void (*kernel)(Parameters...), unsigned blocks,
                                unsigned threads, size_t shared_bytes, bool is_eager,
                                std::decay_t<Parameters>... arguments)
{
    void *addresses[] = {&arguments..., nullptr};
    cudaKernelNodeParams call = {};
    call.func = reinterpret_cast<void *>(kernel);
    call.gridDim = dim3(blocks);
    call.blockDim = dim3(threads);
    call.sharedMemBytes = unsigned(shared_bytes);
    call.kernelParams = addresses;
    cudaGraphNode_t node = nullptr;
    const hipError_t result = cudaGraphAddKernelNode(&node, into->graph, nullptr, 0, &call);
    return result == cudaSuccess ? append(into, node, true, is_eager) : result;
}

/* Within device memory. */
static inline hipError_t record_copy(recorder *into, void *to, const void *from, size_t bytes)
{
    cudaGraphNode_t node = nullptr;
    const hipError_t result = cudaGraphAddMemcpyNode1D(&node, into->graph, nullptr, 0, to, from,
                                                       bytes, cudaMemcpyDeviceToDevice);
    return result == cudaSuccess ? append(into, node, false, false) : result;
}

static inline hipError_t record_fill(recorder *into, void *to, int byte, size_t bytes)
{
    cudaMemsetParams fill = {};
    fill.dst = to;
    fill.value = uint8_t(byte);
    fill.elementSize = 1;
    fill.width = bytes;
    fill.height = 1;
    cudaGraphNode_t node = nullptr;
    const hipError_t result = cudaGraphAddMemsetNode(&node, into->graph, nullptr, 0, &fill);
    return result == cudaSuccess ? append(into, node, false, false) : result;
}

static inline void *end_recording(recorder *from, bool is_wanted)
{
    cudaGraphExec_t recording = nullptr;
    if (is_wanted && cudaGraphInstantiateWithFlags(&recording, from->graph, 0) != cudaSuccess)
        recording = nullptr;
    (void)cudaGraphDestroy(from->graph);
    return recording;
}

static inline bool is_being_captured(hipStream_t stream)
{
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    return cudaStreamIsCapturing(stream, &status) != cudaSuccess ||
           status != cudaStreamCaptureStatusNone;
}

static inline hipError_t replay(void *recording, hipStream_t on)
{
    return cudaGraphLaunch(static_cast<cudaGraphExec_t>(recording), on);
}

static inline void forget(void *recording)
{
    (void)cudaGraphExecDestroy(static_cast<cudaGraphExec_t>(recording));
}

#ifdef RAP_WITH_PRIMITIVES
/* Older releases take a scan's count as an int. */
constexpr size_t MAX_SCAN_ITEMS = CUB_VERSION >= 200800 ? SIZE_MAX : INT32_MAX;

template <typename T>
static hipError_t exclusive_scan(void *scratch, size_t &bytes, T *data, size_t n, hipStream_t on)
{
    if (n > MAX_SCAN_ITEMS)
        return hipErrorNotSupported;
    (void)hipGetLastError();
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, data, data, n, on);
}

template <typename K, typename V>
static hipError_t sort_pairs(void *scratch, size_t &bytes, const K *keys, K *sorted_keys,
                             const V *values, V *sorted_values, size_t n, int bits, hipStream_t on)
{
    (void)hipGetLastError();
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, sorted_keys, values, sorted_values,
                                           n, 0, bits, on);
}
#endif
} // namespace vendor

#else
#include <hip/hip_runtime.h>
#ifdef RAP_WITH_PRIMITIVES
#include <rocprim/device/device_radix_sort.hpp>
#include <rocprim/device/device_scan.hpp>
#endif

namespace vendor
{
/* A memory pool reuses a block whole or not at all. */
constexpr bool POOL_SPLITS_BLOCKS = false;

/* ROCm 7 puts a pool on a virtual-memory heap, for which crashes in hipMemPoolDestroy and lost data
 * are reported, unless the pool can be exported. Ours never is, so it opens no file. */
constexpr auto POOL_HANDLE_TYPE =
    HIP_VERSION_MAJOR >= 7 ? hipMemHandleTypePosixFileDescriptor : hipMemHandleTypeNone;

/* Here the bound counts wavefronts for each execution unit, not blocks. One sets no limit: the
 * compiler then aims for as many as it can have without spilling. */
constexpr int occupancy_bound(int /*threads*/, resident_blocks /*wanted*/)
{
    return 1;
}

static __device__ inline int wave_size()
{
    return warpSize;
}

static __device__ inline uint64_t ballot(bool vote)
{
    return __ballot(vote);
}

static __device__ inline uint32_t shuffle(uint32_t word, int wave_lane)
{
    return __shfl(word, wave_lane);
}

/* A wavefront runs in lock step, so it is enough to stop the compiler from moving accesses. */
static __device__ inline void group_barrier()
{
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

static __device__ inline void prefetch(const void * /*start*/, uint32_t /*bytes*/) {}

template <typename Word> static __device__ inline Word load_once(const Word *at)
{
    return *at;
}

/* Before ROCm 6 an unknown pointer is an error, and the field has another name. */
static inline bool is_device_pointer(const void *pointer)
{
    hipPointerAttribute_t attributes;
    if (hipPointerGetAttributes(&attributes, pointer) != hipSuccess)
        return false;
#if HIP_VERSION_MAJOR >= 6
    return attributes.type == hipMemoryTypeDevice && !attributes.isManaged;
#else
    return attributes.memoryType == hipMemoryTypeDevice && !attributes.isManaged;
#endif
}

static inline bool is_known_pointer(const void *pointer)
{
    hipPointerAttribute_t attributes;
    if (hipPointerGetAttributes(&attributes, pointer) != hipSuccess)
        return false;
#if HIP_VERSION_MAJOR >= 6
    return attributes.type != hipMemoryTypeUnregistered;
#else
    return true;
#endif
}

static inline hipError_t allocate_pinned(void **block, size_t bytes)
{
    return hipHostMalloc(block, bytes, hipHostMallocMapped | hipHostMallocCoherent);
}

static inline void release_pinned(void *block)
{
    (void)hipHostFree(block);
}

/* HIP's graphs are not used until they have been tried on an AMD card. */
struct recorder {
};

static inline bool begin_recording(recorder * /*into*/)
{
    return false;
}

template <typename... Arguments> static hipError_t record_launch(Arguments... /*arguments*/)
{
    return hipErrorNotSupported;
}

static inline hipError_t record_copy(recorder * /*into*/, void * /*to*/, const void * /*from*/,
                                     size_t /*bytes*/)
{
    return hipErrorNotSupported;
}

static inline hipError_t record_fill(recorder * /*into*/, void * /*to*/, int /*byte*/,
                                     size_t /*bytes*/)
{
    return hipErrorNotSupported;
}

static inline void *end_recording(recorder * /*from*/, bool /*is_wanted*/)
{
    return nullptr;
}

static inline bool is_being_captured(hipStream_t /*stream*/)
{
    return false;
}

static inline hipError_t replay(void * /*recording*/, hipStream_t /*on*/)
{
    return hipErrorNotSupported;
}

static inline void forget(void * /*recording*/) {}

#ifdef RAP_WITH_PRIMITIVES
/* Just below 2^32 items a scan takes a second launch, which reads input that the first has
 * overwritten if the scan is in place. */
constexpr size_t MAX_SCAN_ITEMS = UINT32_MAX - (1 << 20);

template <typename T>
static hipError_t exclusive_scan(void *scratch, size_t &bytes, T *data, size_t n, hipStream_t on)
{
    if (n > MAX_SCAN_ITEMS)
        return hipErrorNotSupported;
    (void)hipGetLastError();
    return rocprim::exclusive_scan(scratch, bytes, data, data, T(0), n, rocprim::plus<T>(), on);
}

template <typename K, typename V>
static hipError_t sort_pairs(void *scratch, size_t &bytes, const K *keys, K *sorted_keys,
                             const V *values, V *sorted_values, size_t n, int bits, hipStream_t on)
{
    (void)hipGetLastError();
    return rocprim::radix_sort_pairs(scratch, bytes, keys, sorted_keys, values, sorted_values, n,
                                     0U, unsigned(bits), on);
}
#endif
} // namespace vendor
#endif

#ifndef RAP_GPU_EMULATED
namespace vendor
{
/* The block's dynamic shared memory, aligned to 16. */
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

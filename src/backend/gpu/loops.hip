/* Kernel launches, and the loops of backend/kernel.h on the GPU. */
#ifndef RAP_BACKEND_GPU_LOOPS_HIP
#define RAP_BACKEND_GPU_LOOPS_HIP

#include "backend/gpu/lanes.hip"
#include "backend/gpu/results.hip"

/* HIP's device pass would emit a constant table too, and miss the host functions in it. */
#ifdef __HIP_DEVICE_COMPILE__
#define RAP_KERNEL_TABLE(type) [[maybe_unused]] static type table_of_the_device_pass
#else
#define RAP_KERNEL_TABLE(type) extern "C" const type RAP_TABLE_NAME
#endif

constexpr int RAP_ROW_LANES = GROUP_LANES;
constexpr int BLOCK_THREADS = 256;
constexpr int FEW_THREADS = 64; /* spreads few items over all multiprocessors */

/* Kernels stride over their work, since HIP allows fewer than 2^32 threads in a grid. */
constexpr int64_t MAX_BLOCKS = int64_t(1) << 22;

static inline hipStream_t stream_of(const rap_queue *queue)
{
    return static_cast<hipStream_t>(queue->stream);
}

static inline void note_result(rap_queue *queue, hipError_t result)
{
    if (result != hipSuccess && !queue->failure)
        queue->failure = hipGetErrorString(result);
}

static inline vendor::recorder *recorder_of(const rap_queue *queue)
{
    return static_cast<vendor::recorder *>(queue->recorder);
}

/* Is called before anything that a recording cannot hold. It marks the queue as failed, which stops
 * the rest of the work too, until `record` clears that. */
static inline void abandon_any_recording(rap_queue *queue)
{
    if (queue->recorder)
        queue->failure = "the work cannot be recorded";
}

RAP_HOST_FN int64_t divide_up(int64_t n, int64_t by)
{
    return (n + by - 1) / by;
}

struct grid {
    int64_t blocks;
    int threads;
    size_t shared_bytes;   /* at most 48 KiB, which every GPU grants unasked */
    bool is_eager = false; /* only for a kernel that calls vendor::await_earlier_kernel */
};

static inline grid eager(grid shape)
{
    shape.is_eager = true;
    return shape;
}

template <typename... Parameters, typename... Arguments>
static void launch(rap_queue *queue, void (*kernel)(Parameters...), grid shape,
                   Arguments... arguments)
{
    if (queue->failure || shape.blocks == 0)
        return;
    const unsigned blocks = unsigned(shape.blocks < MAX_BLOCKS ? shape.blocks : MAX_BLOCKS);
    const unsigned threads = unsigned(shape.threads);
    const bool is_eager =
        shape.is_eager && queue->launches_eagerly && (queue->recorder || !queue->must_finish);
    (void)hipGetLastError(); /* an error that the caller has handled is not ours */
    if (queue->recorder)
        note_result(queue, vendor::record_launch(recorder_of(queue), kernel, blocks, threads,
                                                 shape.shared_bytes, is_eager, arguments...));
    else if (is_eager)
        vendor::launch_eagerly(kernel, blocks, threads, shape.shared_bytes, stream_of(queue),
                               arguments...);
    else
        vendor::launch(kernel, blocks, threads, shape.shared_bytes, stream_of(queue), arguments...);
    note_result(queue, hipGetLastError());
    queue->ran_backward = false;
    if (!queue->recorder)
        queue->must_finish = false;
}

RAP_FN int64_t thread_in_grid()
{
    return int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
}

RAP_FN int64_t threads_in_grid()
{
    return int64_t(gridDim.x) * blockDim.x;
}

/* Waits for the queue, and reads `count` values of device memory. */
template <typename T> static void read_back(rap_queue *queue, T *to, const T *from, size_t count)
{
    const size_t bytes = count * sizeof(T);
    rap_gpu_runtime.copy(queue, to, RAP_MEMORY_HOST, from, RAP_MEMORY_DEVICE,
                         {1, bytes, bytes, bytes});
}

template <typename Body>
static __global__ void __launch_bounds__(BLOCK_THREADS) for_each_kernel(int64_t n, Body body)
{
    vendor::await_earlier_kernel();
    for (int64_t i = thread_in_grid(); i < n; i += threads_in_grid())
        body(i);
}

template <typename Body>
static void for_each(rap_queue *queue, int64_t n, Body body, int threads = BLOCK_THREADS)
{
    launch(queue, for_each_kernel<Body>, eager({divide_up(n, threads), threads, 0}), n, body);
}

template <typename T, typename Term>
static __global__ void __launch_bounds__(BLOCK_THREADS)
    sum_kernel(int64_t n, Term term, T *partials)
{
    vendor::await_earlier_kernel();
    T *of_group = reinterpret_cast<T *>(vendor::shared_memory());
    T sum = T();
#pragma unroll 2
    for (int64_t i = thread_in_grid(); i < n; i += threads_in_grid())
        sum = sum + term(i);
    sum = group_sum(sum);
    if (lane_in_group() == 0)
        of_group[group_in_block()] = sum;
    __syncthreads();
    if (threadIdx.x != 0)
        return;
    for (int group = 1; group < BLOCK_THREADS / GROUP_LANES; group++)
        sum = sum + of_group[group];
    partials[blockIdx.x] = sum;
}

template <typename T, typename Term> static T sum_terms(rap_queue *queue, int64_t n, Term term)
{
    static_assert(sizeof(T) <= RAP_PARTIAL_BYTES, "the queue has no room for such partial sums");
    const int64_t wanted = divide_up(n, BLOCK_THREADS);
    const int64_t blocks = wanted < RAP_MAX_PARTIALS ? wanted : int64_t(RAP_MAX_PARTIALS);
    T *partials = expect_results<T>(queue, blocks);
    launch(queue, sum_kernel<T, Term>,
           eager({blocks, BLOCK_THREADS, BLOCK_THREADS / GROUP_LANES * sizeof(T)}), n, term,
           partials);
    await_results<T>(queue, blocks);
    T total = T();
    for (int64_t block = 0; !queue->failure && block < blocks; block++)
        total = total + partials[block];
    return total;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared names, types and statements
 */
#define RAP_FOR_EACH(queue, i, n, call) for_each(queue, n, [=] __device__(int64_t i) { call; })

#define RAP_FOR_EACH_LARGE(queue, i, n, call)                                                      \
    for_each(                                                                                      \
        queue, n, [=] __device__(int64_t i) { call; }, FEW_THREADS)

#define RAP_SUM(queue, type, total, i, n, term)                                                    \
    total = sum_terms<type>(queue, n, [=] __device__(int64_t i) -> type { return term; })
/* NOLINTEND(bugprone-macro-parentheses) */

RAP_FN void atomic_increment(uint32_t *cell)
{
    atomicAdd(cell, 1U);
}

RAP_FN void atomic_add(uint64_t *cell, uint64_t value)
{
    atomicAdd(reinterpret_cast<unsigned long long *>(cell), (unsigned long long)value);
}

/* Most calls change nothing, and the plain read spares them the atomic. But the threads that start
 * first all find the cell low, and each atomic on it waits for the one before. */
RAP_FN void atomic_raise(uint64_t *cell, uint64_t value)
{
    if (*static_cast<volatile uint64_t *>(cell) >= value)
        return;
#ifdef RAP_VENDOR_HAS_GROUP_OPERATIONS
    if (!vendor::has_greatest(cell, value))
        return;
#endif
    atomicMax(reinterpret_cast<unsigned long long *>(cell), (unsigned long long)value);
}

/* An aligned word is read and written whole, and no caller minds an old value. */
RAP_FN uint32_t atomic_read(const uint32_t *cell)
{
    return *cell;
}

RAP_FN void atomic_write(uint32_t *cell, uint32_t value)
{
    *cell = value;
}

RAP_FN void atomic_set(uint8_t *cell, uint8_t value)
{
    *cell = value;
}

#endif

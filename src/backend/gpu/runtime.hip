/* The GPU back end's device, memory and copies. */
#include "backend/gpu/loops.hip"
#include "backend/gpu/pool.hip"
#include "backend/gpu/primitives.hpp"
#include "backend/gpu/staging.hip"

#include <stdio.h>

/* Its attributes exist only if this build has code for the device. */
static __global__ void probe_kernel() {}

static hipError_t describe_device(rap_queue *queue, const hipDeviceProp_t &properties)
{
    queue->processors = properties.multiProcessorCount;
    (void)snprintf(queue->name, sizeof queue->name, "%.127s", properties.name);
    hipFuncAttributes attributes = {};
    const hipError_t result =
        hipFuncGetAttributes(&attributes, reinterpret_cast<const void *>(probe_kernel));
    queue->launches_eagerly = vendor::can_launch_eagerly(attributes);
    return result;
}

constexpr size_t PINNED_BYTES = size_t(RAP_MAX_PARTIALS) * RAP_PARTIAL_BYTES * RAP_WIDE_MULTIVECTOR;

static const char *open_gpu(rap_queue *queue, int place)
{
    int devices = 0;
    int device = 0;
    hipDeviceProp_t properties = {};
    hipError_t result = hipGetDeviceCount(&devices);
    if (result == hipSuccess && devices == 0)
        return "no device was found";
    if (result == hipSuccess && place >= 0)
        result = hipSetDevice(place % devices);
    if (result == hipSuccess)
        result = hipGetDevice(&device);
    if (result == hipSuccess)
        result = hipGetDeviceProperties(&properties, device);
    if (result == hipSuccess)
        result = describe_device(queue, properties);
    if (result == hipSuccess)
        result = vendor::allocate_pinned(&queue->results, PINNED_BYTES);
    if (result == hipSuccess)
        result = create_pool(queue, device, properties.totalGlobalMem);
    if (result == hipSuccess)
        return nullptr;
    if (queue->results)
        vendor::release_pinned(queue->results);
    queue->results = nullptr;
    (void)hipGetLastError();
    return hipGetErrorString(result);
}

static void synchronize(rap_queue *queue)
{
    abandon_any_recording(queue);
    if (!queue->recorder)
        note_result(queue, hipStreamSynchronize(stream_of(queue)));
}

static void close_gpu(rap_queue *queue)
{
    synchronize(queue);
    (void)hipMemPoolDestroy(pool_of(queue));
    vendor::release_pinned(queue->results);
    release_buffer(&queue->staging);
    release_buffer(&queue->messages);
}

static bool reserve_messages(rap_queue *queue, size_t bytes)
{
    return reserve_buffer(queue, &queue->messages, bytes);
}

static void *allocate(rap_queue *queue, size_t bytes)
{
    abandon_any_recording(queue);
    void *buffer = nullptr;
    const hipError_t result = allocate_from_pool(queue, bytes, &buffer);
    if (result == hipSuccess)
        return buffer;
    (void)hipGetLastError();
    if (result != hipErrorOutOfMemory)
        note_result(queue, result);
    return nullptr;
}

static void release(rap_queue *queue, void *buffer)
{
    abandon_any_recording(queue);
    note_result(queue, hipFreeAsync(buffer, stream_of(queue)));
}

/* Pinned and managed memory passes for either space. */
static bool is_in(const void *pointer, rap_memory memory)
{
    const bool usable = memory == RAP_MEMORY_HOST ? !vendor::is_device_pointer(pointer)
                                                  : vendor::is_known_pointer(pointer);
    (void)hipGetLastError();
    return usable;
}

static hipMemcpyKind direction(rap_memory to, rap_memory from)
{
    if (from == RAP_MEMORY_HOST)
        return to == RAP_MEMORY_HOST ? hipMemcpyHostToHost : hipMemcpyHostToDevice;
    return to == RAP_MEMORY_HOST ? hipMemcpyDeviceToHost : hipMemcpyDeviceToDevice;
}

static void copy_line(rap_queue *queue, char *to, const char *from, size_t bytes,
                      hipMemcpyKind kind)
{
    if (kind == hipMemcpyHostToDevice && can_stage(queue, from, bytes))
        staged_copy{queue, to, from, bytes}.upload();
    else if (kind == hipMemcpyDeviceToHost && can_stage(queue, to, bytes))
        staged_copy{queue, to, from, bytes}.download();
    else
        note_result(queue, hipMemcpyAsync(to, from, bytes, kind, stream_of(queue)));
}

/* Two-dimensional copies take pitches below 2^31 only; lines that far apart are few. */
static void queue_copy(rap_queue *queue, char *to, const char *from, rap_copy_shape shape,
                       hipMemcpyKind kind)
{
    const hipStream_t on = stream_of(queue);
    if (shape.lines > 1 && shape.to_pitch <= INT32_MAX && shape.from_pitch <= INT32_MAX) {
        note_result(queue, hipMemcpy2DAsync(to, shape.to_pitch, from, shape.from_pitch, shape.bytes,
                                            shape.lines, kind, on));
        return;
    }
    for (size_t line = 0; line < shape.lines; line++)
        copy_line(queue, to + line * shape.to_pitch, from + line * shape.from_pitch, shape.bytes,
                  kind);
}

static void record_copy(rap_queue *queue, char *to, const char *from, rap_copy_shape shape,
                        hipMemcpyKind kind)
{
    if (kind == hipMemcpyDeviceToDevice && shape.lines == 1)
        note_result(queue, vendor::record_copy(recorder_of(queue), to, from, shape.bytes));
    else
        abandon_any_recording(queue);
}

/* For these, a kernel that starts eagerly is sooner done than a copy or a fill. */
static bool are_few_words(const void *on_device, size_t bytes)
{
    constexpr size_t MOST_BYTES = 1024;
    return bytes <= MOST_BYTES &&
           (reinterpret_cast<uintptr_t>(on_device) | bytes) % sizeof(uint32_t) == 0;
}

static void read_words(rap_queue *queue, void *to, const uint32_t *from, size_t bytes)
{
    const int64_t count = int64_t(bytes / sizeof *from);
    uint32_t *words = expect_results<uint32_t>(queue, count);
    RAP_FOR_EACH(queue, k, count, words[k] = from[k]);
    await_results<uint32_t>(queue, count);
    if (queue->failure)
        memset(words, 0, bytes);
    memcpy(to, words, bytes);
}

static void fill_words(rap_queue *queue, uint32_t *to, uint8_t byte, size_t bytes)
{
    RAP_FOR_EACH(queue, k, int64_t(bytes / sizeof *to), to[k] = 0x01010101U * byte);
}

static void copy(rap_queue *queue, void *to, rap_memory to_memory, const void *from,
                 rap_memory from_memory, rap_copy_shape shape)
{
    if (shape.bytes == 0)
        return;
    const hipMemcpyKind kind = direction(to_memory, from_memory);
    if (kind == hipMemcpyDeviceToHost && shape.lines == 1 && are_few_words(from, shape.bytes)) {
        read_words(queue, to, static_cast<const uint32_t *>(from), shape.bytes);
        return;
    }
    char *target = static_cast<char *>(to);
    if (!queue->failure)
        (queue->recorder ? record_copy : queue_copy)(queue, target, static_cast<const char *>(from),
                                                     shape, kind);
    if (to_memory == RAP_MEMORY_HOST ||
        (from_memory == RAP_MEMORY_HOST && !holds(queue->messages, from)))
        synchronize(queue);
    if (queue->failure && to_memory == RAP_MEMORY_HOST)
        for (size_t line = 0; line < shape.lines; line++)
            memset(target + line * shape.to_pitch, 0, shape.bytes);
}

static void fill(rap_queue *queue, void *to, int byte, size_t bytes)
{
    if (queue->failure || bytes == 0)
        return;
    if (are_few_words(to, bytes))
        fill_words(queue, static_cast<uint32_t *>(to), uint8_t(byte), bytes);
    else
        note_result(queue, queue->recorder
                               ? vendor::record_fill(recorder_of(queue), to, byte, bytes)
                               : hipMemsetAsync(to, byte, bytes, stream_of(queue)));
}

/* What fails here has not run, and so is no failure of the queue. */
static void *record(rap_queue *queue, void (*work)(const void *job), const void *job)
{
    vendor::recorder recorder;
    void *recording = nullptr;
    if (!queue->failure && !queue->recorder && vendor::begin_recording(&recorder)) {
        queue->recorder = &recorder;
        work(job);
        recording = vendor::end_recording(&recorder, !queue->failure);
        queue->recorder = nullptr;
        queue->failure = nullptr;
    }
    (void)hipGetLastError();
    return recording;
}

/* Not into another recording, or a stream that the caller is capturing. */
static bool replay(rap_queue *queue, void *recording)
{
    if (queue->failure || queue->recorder || vendor::is_being_captured(stream_of(queue)))
        return false;
    note_result(queue, vendor::replay(recording, stream_of(queue)));
    return true;
}

#define RAP_TABLE_NAME rap_gpu_runtime
RAP_KERNEL_TABLE(rap_runtime) = {
    .open = open_gpu,
    .close = close_gpu,
    .allocate = allocate,
    .release = release,
    .is_in = is_in,
    .reserve_messages = reserve_messages,
    .copy = copy,
    .fill = fill,
    .synchronize = synchronize,
    .scan = rap_gpu_scan,
    .scan_bytes = rap_gpu_scan_bytes,
    .record = record,
    .replay = replay,
    .forget = vendor::forget,
};

/* A queue's own buffers. Those for messages are not from a pool, whose memory many MPIs cannot
 * send. */
#ifndef RAP_BACKEND_GPU_QUEUE_BUFFER_HIP
#define RAP_BACKEND_GPU_QUEUE_BUFFER_HIP

#include "backend/gpu/loops.hip"

static void release_buffer(rap_queue_buffer *buffer)
{
    if (buffer->start && buffer->memory == RAP_MEMORY_HOST)
        vendor::release_pinned(buffer->start);
    else if (buffer->start)
        (void)hipFree(buffer->start);
    buffer->start = nullptr;
    buffer->bytes = 0;
}

/* Pinning takes milliseconds, so a buffer never shrinks. It stays as it was if this fails. */
static bool reserve_buffer(rap_queue *queue, rap_queue_buffer *buffer, size_t bytes)
{
    if (bytes <= buffer->bytes)
        return true;
    void *larger = nullptr;
    const hipError_t result = buffer->memory == RAP_MEMORY_HOST
                                  ? vendor::allocate_pinned(&larger, bytes)
                                  : hipMalloc(&larger, bytes);
    (void)hipGetLastError();
    if (result != hipSuccess)
        return false;
    note_result(queue, hipStreamSynchronize(stream_of(queue)));
    release_buffer(buffer);
    buffer->start = static_cast<char *>(larger);
    buffer->bytes = bytes;
    return true;
}

static bool holds(const rap_queue_buffer &buffer, const void *address)
{
    return uintptr_t(address) - uintptr_t(buffer.start) < buffer.bytes;
}

#endif

/* Large copies between the device and host memory that is not pinned. The driver takes those
 * through a pinned buffer of its own on one thread, at about 8 GB/s. Here all of the context's
 * threads fill or empty one of two pinned buffers, while the GPU works on the other. */
#ifndef RAP_BACKEND_GPU_STAGING_HIP
#define RAP_BACKEND_GPU_STAGING_HIP

#include "backend/gpu/queue_buffer.hip"

#include <algorithm>

constexpr size_t LEAST_STAGED_BYTES = size_t(1) << 20;

/* The GPU is slow to read what the cores still hold in their caches. With 8 to 16 threads, pieces
 * of 8 MB move 35 GB/s over PCIe 5, and those of 32 MB move 48. */
constexpr size_t LARGEST_PIECE = size_t(32) << 20;

/* Only the pieces between the first and the last overlap, so a copy has at least so many. */
constexpr size_t LEAST_PIECES = 4;

static size_t piece_bytes_for(size_t bytes)
{
    return std::min(LARGEST_PIECE, rap_padded(bytes / LEAST_PIECES + 1));
}

namespace
{
/* A copy in pieces, which take turns in the two buffers. */
struct staged_copy {
    rap_queue *queue;
    char *to;
    const char *from;
    size_t bytes;
    size_t piece_bytes = piece_bytes_for(bytes);

    bool has(size_t piece) const
    {
        return piece * piece_bytes < bytes && !queue->failure;
    }

    char *buffer(size_t piece) const
    {
        return queue->staging.start + piece % 2 * piece_bytes;
    }

    size_t size(size_t piece) const
    {
        return std::min(piece_bytes, bytes - piece * piece_bytes);
    }

    void copy_on_host(char *target, const char *source, size_t piece) const
    {
        rap_cpu_runtime.copy(queue, target, RAP_MEMORY_HOST, source, RAP_MEMORY_HOST,
                             {1, size(piece), size(piece), size(piece)});
    }

    void queue_transfer(char *target, const char *source, size_t piece, hipMemcpyKind kind) const
    {
        note_result(queue, hipMemcpyAsync(target, source, size(piece), kind, stream_of(queue)));
    }

    void wait() const
    {
        note_result(queue, hipStreamSynchronize(stream_of(queue)));
    }

    /* Earlier work on the stream may still write the source, or use a buffer. The last transfer is
     * left running. */
    void upload() const
    {
        wait();
        for (size_t piece = 0; has(piece); piece++) {
            copy_on_host(buffer(piece), from + piece * piece_bytes, piece);
            wait();
            queue_transfer(to + piece * piece_bytes, buffer(piece), piece, hipMemcpyHostToDevice);
        }
    }

    void download() const
    {
        queue_transfer(buffer(0), from, 0, hipMemcpyDeviceToHost);
        for (size_t piece = 0; has(piece); piece++) {
            const size_t next = piece + 1;
            wait();
            if (has(next))
                queue_transfer(buffer(next), from + next * piece_bytes, next,
                               hipMemcpyDeviceToHost);
            copy_on_host(to + piece * piece_bytes, buffer(piece), piece);
        }
    }
};
} // namespace

/* If the system refuses to pin more memory, the driver's own copy serves. */
static bool can_stage(rap_queue *queue, const void *host_array, size_t bytes)
{
    if (bytes < LEAST_STAGED_BYTES)
        return false;
    const bool is_pinned = vendor::is_known_pointer(host_array);
    (void)hipGetLastError();
    return !is_pinned && reserve_buffer(queue, &queue->staging, 2 * piece_bytes_for(bytes));
}

#endif

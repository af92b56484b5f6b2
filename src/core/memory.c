#include "core/memory.h"

#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>

typedef struct rap_common_buffer {
    struct rap_common_buffer *next;
    void *data;
    size_t bytes;
    int64_t users;
} common_buffer;

typedef struct rap_arena_buffer {
    struct rap_arena_buffer *next;
    void *data;
    size_t bytes;
    rap_memory memory;
    common_buffer *common; /* which owns the data, or NULL */
} arena_buffer;

static const rap_runtime *runtime_of(rap_memory memory)
{
    return memory == RAP_MEMORY_HOST ? &rap_cpu_runtime : &rap_gpu_runtime;
}

enum { HUGE_PAGE = 2 << 20 };

/* Large host buffers are mapped, and ask for huge pages. From malloc, a setup on two million rows
 * takes 20 to 35% longer on 16 Xeon cores. The address sanitizer guards only malloc's buffers. */
static bool is_mapped(size_t bytes, rap_memory memory)
{
#ifdef __SANITIZE_ADDRESS__
    const size_t least_bytes = SIZE_MAX;
#else
    const size_t least_bytes = HUGE_PAGE;
#endif
    return memory == RAP_MEMORY_HOST && bytes >= least_bytes;
}

/* Linux aligns a mapping of whole huge pages. What is never touched takes no memory. */
static size_t mapped_bytes(size_t bytes)
{
    return (bytes + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
}

static void *map_huge_pages(size_t bytes)
{
    void *buffer =
        mmap(NULL, mapped_bytes(bytes), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (buffer == MAP_FAILED)
        return NULL;
    (void)madvise(buffer, bytes, MADV_HUGEPAGE);
    return buffer;
}

/* The system would grant more host memory than it has, and kill the program once that is used. */
static void *allocate_by_default(rap_context *ctx, size_t bytes, rap_memory memory)
{
    if (memory == RAP_MEMORY_HOST && bytes > (size_t)(ctx->physical_bytes - ctx->host_bytes))
        return NULL;
    return is_mapped(bytes, memory) ? map_huge_pages(bytes)
                                    : runtime_of(memory)->allocate(&ctx->queue, bytes);
}

static void release_by_default(rap_context *ctx, void *buffer, size_t bytes, rap_memory memory)
{
    if (is_mapped(bytes, memory))
        (void)munmap(buffer, mapped_bytes(bytes));
    else
        runtime_of(memory)->release(&ctx->queue, buffer);
}

void *rap_allocate_buffer(rap_context *ctx, size_t bytes, rap_memory memory)
{
    const rap_context_options *hooks = &ctx->options;
    void *buffer = hooks->allocate ? hooks->allocate(hooks->allocator_user, bytes, memory)
                                   : allocate_by_default(ctx, bytes, memory);
    if (!buffer) {
        rap_set_message(ctx, "out of %s memory: %zu bytes were needed, with %" PRId64 " held",
                        memory == RAP_MEMORY_HOST ? "host" : "device", bytes, ctx->bytes);
        return NULL;
    }
    ctx->allocations++;
    ctx->bytes += (int64_t)bytes;
    ctx->host_bytes += memory == RAP_MEMORY_HOST ? (int64_t)bytes : 0;
    if (ctx->bytes > ctx->peak_bytes)
        ctx->peak_bytes = ctx->bytes;
    return buffer;
}

void rap_release_buffer(rap_context *ctx, void *buffer, size_t bytes, rap_memory memory)
{
    if (!buffer)
        return;
    ctx->bytes -= (int64_t)bytes;
    ctx->host_bytes -= memory == RAP_MEMORY_HOST ? (int64_t)bytes : 0;
    if (ctx->options.release)
        ctx->options.release(ctx->options.allocator_user, buffer, bytes, memory);
    else
        release_by_default(ctx, buffer, bytes, memory);
}

void *rap_new(rap_context *ctx, size_t bytes)
{
    void *object = rap_allocate_buffer(ctx, bytes, RAP_MEMORY_HOST);
    return object ? memset(object, 0, bytes) : NULL;
}

void rap_delete(rap_context *ctx, void *object, size_t bytes)
{
    rap_release_buffer(ctx, object, bytes, RAP_MEMORY_HOST);
}

static void link_buffer(rap_arena *arena, arena_buffer *buffer)
{
    buffer->next = arena->buffers;
    arena->buffers = buffer;
    arena->bytes += (int64_t)buffer->bytes;
}

static arena_buffer *unlink_buffer(rap_arena *arena, const void *data)
{
    arena_buffer **link = &arena->buffers;
    while (*link && (*link)->data != data)
        link = &(*link)->next;
    arena_buffer *buffer = *link;
    if (buffer) {
        *link = buffer->next;
        arena->bytes -= (int64_t)buffer->bytes;
    }
    return buffer;
}

static void *allocate_in(rap_arena *arena, int64_t count, size_t size, rap_memory memory)
{
    rap_context *ctx = arena->ctx;
    if (arena->status != RAP_SUCCESS)
        return NULL;
    arena->status = RAP_ERROR_OUT_OF_MEMORY;
    int64_t wanted = 0;
    if (count < 0 || __builtin_mul_overflow(count, size, &wanted)) {
        rap_set_message(ctx, "out of memory: %" PRId64 " items of %zu bytes", count, size);
        return NULL;
    }
    const size_t bytes = wanted ? (size_t)wanted : 1;
    arena_buffer *buffer = rap_new(ctx, sizeof *buffer);
    void *data = buffer ? rap_allocate_buffer(ctx, bytes, memory) : NULL;
    if (!data) {
        rap_delete(ctx, buffer, sizeof *buffer);
        return NULL;
    }
    *buffer = (arena_buffer){.data = data, .bytes = bytes, .memory = memory};
    link_buffer(arena, buffer);
    arena->status = RAP_SUCCESS;
    return data;
}

void *rap_allocate(rap_arena *arena, int64_t count, size_t size)
{
    return allocate_in(arena, count, size, arena->ctx->memory);
}

void *rap_allocate_host(rap_arena *arena, int64_t count, size_t size)
{
    return allocate_in(arena, count, size, RAP_MEMORY_HOST);
}

void *rap_allocate_zeros(rap_arena *arena, int64_t count, size_t size)
{
    void *data = rap_allocate(arena, count, size);
    if (data)
        rap_fill(arena->ctx, data, 0, (size_t)count * size);
    return data;
}

/* The smallest that is large enough, or NULL. */
static common_buffer *find_common(const rap_context *ctx, int64_t count, size_t size)
{
    common_buffer *best = NULL;
    for (common_buffer *common = ctx->common_buffers; common; common = common->next)
        if ((size_t)count <= common->bytes / size && (!best || common->bytes < best->bytes))
            best = common;
    return best;
}

static void *add_common(rap_arena *arena, int64_t count, size_t size)
{
    rap_context *ctx = arena->ctx;
    void *data = rap_allocate(arena, count, size);
    common_buffer *common = data ? rap_new(ctx, sizeof *common) : NULL;
    if (!common) {
        arena->status = RAP_ERROR_OUT_OF_MEMORY;
        return NULL;
    }
    *common = (common_buffer){ctx->common_buffers, data, arena->buffers->bytes, 1};
    ctx->common_buffers = arena->buffers->common = common;
    return data;
}

void *rap_allocate_common(rap_arena *arena, int64_t count, size_t size)
{
    if (arena->status != RAP_SUCCESS || count == 0 || size == 0)
        return rap_allocate(arena, count, size);
    common_buffer *common = find_common(arena->ctx, count, size);
    if (!common)
        return add_common(arena, count, size);
    arena_buffer *buffer = rap_new(arena->ctx, sizeof *buffer);
    if (!buffer) {
        arena->status = RAP_ERROR_OUT_OF_MEMORY;
        return NULL;
    }
    *buffer = (arena_buffer){.data = common->data, .common = common};
    link_buffer(arena, buffer);
    common->users++;
    return common->data;
}

static void leave_common(rap_context *ctx, common_buffer *common)
{
    if (--common->users > 0)
        return;
    common_buffer **link = &ctx->common_buffers;
    while (*link != common)
        link = &(*link)->next;
    *link = common->next;
    rap_release_buffer(ctx, common->data, common->bytes, ctx->memory);
    rap_delete(ctx, common, sizeof *common);
}

void rap_release(rap_arena *arena, void *buffer)
{
    arena_buffer *found = unlink_buffer(arena, buffer);
    if (!found)
        return;
    if (found->common)
        leave_common(arena->ctx, found->common);
    else
        rap_release_buffer(arena->ctx, found->data, found->bytes, found->memory);
    rap_delete(arena->ctx, found, sizeof *found);
}

void rap_release_all(rap_arena *arena)
{
    while (arena->buffers)
        rap_release(arena, arena->buffers->data);
    arena->status = RAP_SUCCESS;
}

bool rap_arena_holds(const rap_arena *arena, const void *address)
{
    const arena_buffer *buffer = arena->buffers;
    while (buffer && (uintptr_t)address - (uintptr_t)buffer->data >= buffer->bytes)
        buffer = buffer->next;
    return buffer != NULL;
}

void rap_move_buffer(rap_arena *from, void *buffer, rap_arena *to)
{
    arena_buffer *found = unlink_buffer(from, buffer);
    if (found)
        link_buffer(to, found);
}

void rap_move_all(rap_arena *from, rap_arena *to)
{
    while (from->buffers)
        rap_move_buffer(from, from->buffers->data, to);
}

void rap_copy(rap_context *ctx, void *to, rap_memory to_memory, const void *from,
              rap_memory from_memory, size_t bytes)
{
    if (bytes && to != from)
        ctx->runtime->copy(&ctx->queue, to, to_memory, from, from_memory,
                           (rap_copy_shape){1, bytes, bytes, bytes});
}

void rap_copy_within(rap_context *ctx, void *to, const void *from, size_t bytes)
{
    rap_copy(ctx, to, ctx->memory, from, ctx->memory, bytes);
}

void rap_upload(rap_context *ctx, void *to, const void *from, size_t bytes)
{
    rap_copy(ctx, to, ctx->memory, from, RAP_MEMORY_HOST, bytes);
}

void rap_download(rap_context *ctx, void *to, const void *from, size_t bytes)
{
    rap_copy(ctx, to, RAP_MEMORY_HOST, from, ctx->memory, bytes);
}

void rap_fill(rap_context *ctx, void *to, int byte, size_t bytes)
{
    if (bytes)
        ctx->runtime->fill(&ctx->queue, to, byte, bytes);
}

uint64_t *rap_clear_cells(rap_context *ctx)
{
    rap_fill(ctx, ctx->cells, 0, RAP_CELL_COUNT * sizeof *ctx->cells);
    return ctx->cells;
}

void rap_read_cells(rap_context *ctx, uint64_t *cells, size_t count)
{
    rap_download(ctx, cells, ctx->cells, count * sizeof *cells);
}

rap_status rap_scan_and_tally(rap_context *ctx, void *counts, int64_t n, size_t width,
                              rap_tally *tally)
{
    const size_t bytes = ctx->runtime->scan_bytes(&ctx->queue, n);
    void *scratch = bytes ? rap_allocate_buffer(ctx, bytes, ctx->memory) : NULL;
    if (bytes && !scratch)
        return RAP_ERROR_OUT_OF_MEMORY;
    *tally = ctx->runtime->scan(&ctx->queue, counts, n, width, scratch);
    rap_release_buffer(ctx, scratch, bytes, ctx->memory);
    return rap_finish(ctx, RAP_SUCCESS);
}

rap_status rap_scan(rap_context *ctx, void *counts, int64_t n, size_t width, int64_t *total)
{
    rap_tally tally = {0};
    const rap_status status = rap_scan_and_tally(ctx, counts, n, width, &tally);
    *total = tally.total;
    return status;
}

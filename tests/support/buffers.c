#include "support/buffers.h"

#include <string.h>

/* All ones is NaN as a value and -1 as an index. An odd multiple of 16 bytes of guard leaves a
 * buffer with no more alignment than the API asks for. */
enum { GARBAGE = 0xff, GUARD_BYTES = 48, WORD = sizeof(float) };

typedef struct guarded {
    rap_vector *owner;
    char *start;
    size_t bytes;
    rap_memory memory;
} guarded;

static rap_context *supplier;

rap_status open_buffers(void)
{
    return rap_context_create(test_backend(), &supplier);
}

void close_buffers(void)
{
    rap_context_destroy(supplier);
}

static size_t whole_words(size_t bytes)
{
    return (bytes + WORD - 1) / WORD;
}

void *allocate_owned(size_t bytes, rap_vector **owner)
{
    rap_array array = {.struct_size = sizeof array};
    const int64_t words = (int64_t)whole_words(bytes);
    ASSERT_OK(supplier, rap_vector_create(supplier, RAP_VALUE_FLOAT, words, owner));
    ASSERT_OK(supplier, rap_dense_get_array(*owner, &array));
    return array.values;
}

static void copy_bytes(void *to, rap_memory to_memory, const void *from, rap_memory from_memory,
                       size_t bytes)
{
    if (bytes == 0)
        return;
    if (to_memory == RAP_MEMORY_HOST && from_memory == RAP_MEMORY_HOST) {
        memcpy(to, from, bytes);
        return;
    }
    const bool upload = to_memory == RAP_MEMORY_DEVICE;
    rap_vector *device = NULL;
    ASSERT_OK(supplier, rap_vector_wrap(supplier, RAP_VALUE_FLOAT, (int64_t)(bytes / WORD),
                                        upload ? to : (void *)from, RAP_MEMORY_DEVICE, &device));
    ASSERT_OK(supplier, upload ? rap_dense_set_values(device, from, RAP_MEMORY_HOST)
                               : rap_dense_get_values(device, to, RAP_MEMORY_HOST));
    rap_vector_destroy(device);
}

void write_buffer(void *buffer, const void *contents, size_t bytes, rap_memory memory)
{
    copy_bytes(buffer, memory, contents, RAP_MEMORY_HOST, bytes);
}

void *read_buffer(const void *buffer, size_t bytes, rap_memory memory)
{
    void *contents = new_array((int64_t)bytes, 1);
    copy_bytes(contents, RAP_MEMORY_HOST, buffer, memory, bytes);
    return contents;
}

void scramble_buffer(void *buffer, size_t bytes, rap_memory memory)
{
    const size_t mark = keep_mark();
    write_buffer(buffer, memset(new_array((int64_t)bytes, 1), GARBAGE, bytes), bytes, memory);
    release_to(mark);
}

static bool guard_is_whole(const char *guard, rap_memory memory)
{
    unsigned char found[GUARD_BYTES];
    unsigned char expected[GUARD_BYTES];
    copy_bytes(found, RAP_MEMORY_HOST, guard, memory, GUARD_BYTES);
    return memcmp(found, memset(expected, GARBAGE, GUARD_BYTES), GUARD_BYTES) == 0;
}

static void release_guarded(void *object)
{
    const guarded *buffer = object;
    const bool whole = guard_is_whole(buffer->start, buffer->memory) &&
                       guard_is_whole(buffer->start + GUARD_BYTES + buffer->bytes, buffer->memory);
    rap_vector_destroy(buffer->owner);
    if (!whole)
        ck_abort_msg("something wrote outside a buffer of %zu bytes", buffer->bytes);
}

void *new_buffer(const void *contents, size_t bytes, rap_memory memory)
{
    guarded *buffer = new_array(1, sizeof *buffer);
    *buffer = (guarded){.bytes = whole_words(bytes) * WORD, .memory = memory};
    const size_t total = GUARD_BYTES + buffer->bytes + GUARD_BYTES;
    buffer->start = memory == RAP_MEMORY_HOST ? new_array((int64_t)total, 1)
                                              : allocate_owned(total, &buffer->owner);
    scramble_buffer(buffer->start, total, memory);
    keep(buffer, release_guarded);
    if (contents)
        write_buffer(buffer->start + GUARD_BYTES, contents, bytes, memory);
    return buffer->start + GUARD_BYTES;
}

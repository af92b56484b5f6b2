#include "support/allocator.h"

#include "support/buffers.h"

#include <stdlib.h>

typedef struct test_allocation {
    struct test_allocation *next;
    void *data;
    rap_vector *owner; /* of device data */
    size_t bytes;
    rap_memory memory;
} test_allocation;

static bool must_refuse(const test_allocator *allocator, size_t bytes, rap_memory memory)
{
    const bool limited = allocator->byte_limit && memory == test_memory();
    return allocator->requests == allocator->failing_request ||
           (limited && allocator->bytes[memory] + (int64_t)bytes > allocator->byte_limit);
}

static void *allocate(void *user, size_t bytes, rap_memory memory)
{
    test_allocator *allocator = user;
    allocator->requests++;
    allocator->misuses += bytes == 0;
    if (bytes == 0 || must_refuse(allocator, bytes, memory)) {
        allocator->refusals++;
        return NULL;
    }
    test_allocation *allocation = malloc(sizeof *allocation);
    if (!allocation)
        abort();
    *allocation =
        (test_allocation){.next = allocator->allocations_held, .bytes = bytes, .memory = memory};
    allocation->data =
        memory == RAP_MEMORY_HOST ? malloc(bytes) : allocate_owned(bytes, &allocation->owner);
    if (!allocation->data)
        abort();
    scramble_buffer(allocation->data, bytes, memory);
    allocator->allocations_held = allocation;
    allocator->bytes[memory] += (int64_t)bytes;
    return allocation->data;
}

static void release(void *user, void *data, size_t bytes, rap_memory memory)
{
    test_allocator *allocator = user;
    test_allocation **link = &allocator->allocations_held;
    while (*link && (*link)->data != data)
        link = &(*link)->next;
    test_allocation *allocation = *link;
    if (!allocation || allocation->bytes != bytes || allocation->memory != memory) {
        allocator->misuses++;
        return;
    }
    *link = allocation->next;
    allocator->bytes[memory] -= (int64_t)bytes;
    if (memory == RAP_MEMORY_HOST)
        free(data);
    rap_vector_destroy(allocation->owner);
    free(allocation);
}

int64_t bytes_held(const test_allocator *allocator)
{
    return allocator->bytes[RAP_MEMORY_HOST] + allocator->bytes[RAP_MEMORY_DEVICE];
}

static void check_balance(void *object)
{
    const test_allocator *allocator = object;
    ck_assert_int_eq(allocator->misuses, 0);
    ck_assert_int_eq(bytes_held(allocator), 0);
}

test_allocator *new_allocator(void)
{
    return keep(new_array(1, sizeof(test_allocator)), check_balance);
}

rap_context_options allocator_options(test_allocator *allocator)
{
    return (rap_context_options){.struct_size = sizeof(rap_context_options),
                                 .backend = test_backend(),
                                 .allocate = allocate,
                                 .release = release,
                                 .allocator_user = allocator};
}

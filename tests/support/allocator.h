/* Allocator hooks that count, check every release, and fail on request. */
#ifndef RAP_TEST_ALLOCATOR_H
#define RAP_TEST_ALLOCATOR_H

#include "support/harness.h"

typedef struct test_allocator {
    int64_t failing_request; /* counted like `requests`, from 1; 0 for none */
    int64_t byte_limit;      /* on the back end's memory; 0 for none */
    int64_t requests;
    int64_t refusals;
    int64_t bytes[2]; /* held now, by rap_memory */
    int64_t misuses;  /* requests for 0 bytes, and releases that match no buffer */
    struct test_allocation *allocations_held;
} test_allocator;

/* On release it must hold nothing and have seen no misuse. Its buffers start as garbage. */
test_allocator *new_allocator(void);

/* Options for a context on the back end under test that uses the allocator. */
rap_context_options allocator_options(test_allocator *allocator);

int64_t bytes_held(const test_allocator *allocator);

#endif

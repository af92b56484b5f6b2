#include "core/scratch.h"

rap_status rap_reserve_shared(rap_shared_buffer *shared, size_t bytes)
{
    if (bytes <= shared->bytes)
        return RAP_SUCCESS;
    rap_release_all(&shared->arena);
    shared->start = rap_allocate(&shared->arena, (int64_t)bytes, 1);
    shared->bytes = shared->start ? bytes : 0;
    return shared->arena.status;
}

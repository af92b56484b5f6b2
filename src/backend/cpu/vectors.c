#include "backend/backend.h"

#include <stdlib.h>
#include <string.h>

static rap_vectors supported_vectors(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
        return RAP_VECTORS_AVX512;
    if (__builtin_cpu_supports("avx2"))
        return RAP_VECTORS_AVX2;
#endif
    return RAP_VECTORS_PLAIN;
}

rap_vectors rap_widest_vectors(void)
{
    static const char *const names[] = {[RAP_VECTORS_PLAIN] = "plain",
                                        [RAP_VECTORS_AVX2] = "avx2",
                                        [RAP_VECTORS_AVX512] = "avx512"};
    const char *limit = getenv("RAP_CPU_VECTORS"); // NOLINT(concurrency-mt-unsafe): only read
    const rap_vectors supported = supported_vectors();
    for (rap_vectors vectors = RAP_VECTORS_PLAIN; limit && vectors < supported; vectors++)
        if (strcmp(limit, names[vectors]) == 0)
            return vectors;
    return supported;
}

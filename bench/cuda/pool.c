#include "cuda/pool.h"

#include <cuda_runtime_api.h>

static cudaMemPool_t default_pool(void)
{
    int device = 0;
    cudaMemPool_t pool = NULL;
    (void)cudaGetDevice(&device);
    (void)cudaDeviceGetDefaultMemPool(&pool, device);
    return pool;
}

void pool_begin(void)
{
    uint64_t keep_all = UINT64_MAX, reset = 0;
    (void)cudaMemPoolSetAttribute(default_pool(), cudaMemPoolAttrReleaseThreshold, &keep_all);
    (void)cudaMemPoolSetAttribute(default_pool(), cudaMemPoolAttrUsedMemHigh, &reset);
}

int64_t pool_end(void)
{
    uint64_t peak = 0;
    (void)cudaDeviceSynchronize();
    (void)cudaMemPoolGetAttribute(default_pool(), cudaMemPoolAttrUsedMemHigh, &peak);
    (void)cudaMemPoolTrimTo(default_pool(), 0);
    /* Otherwise the next library would take this one's failure for its own. */
    (void)cudaGetLastError();
    return (int64_t)peak;
}

void pool_allocate(void **buffer, size_t bytes)
{
    if (cudaMallocAsync(buffer, bytes ? bytes : 1, NULL) == cudaSuccess)
        return;
    *buffer = NULL;
    (void)cudaGetLastError();
}

void pool_release(void *buffer)
{
    if (buffer)
        (void)cudaFreeAsync(buffer, NULL);
}

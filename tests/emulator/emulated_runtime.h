/* The part of HIP's runtime that the library and its tests use, for a device that is emulated on
 * the host. Work is done at once, so every stream is always idle. A call that a real device would
 * refuse, or that would corrupt it, returns an error and says why on stderr. */
#ifndef RAP_EMULATOR_EMULATED_RUNTIME_H
#define RAP_EMULATOR_EMULATED_RUNTIME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum hipError_t {
    hipSuccess,
    hipErrorOutOfMemory,
    hipErrorInvalidValue,
    hipErrorInvalidConfiguration,
    hipErrorLaunchFailure
} hipError_t;

typedef enum hipMemcpyKind {
    hipMemcpyHostToHost,
    hipMemcpyHostToDevice,
    hipMemcpyDeviceToHost,
    hipMemcpyDeviceToDevice
} hipMemcpyKind;

enum {
    hipMemAllocationTypePinned = 1,
    hipMemLocationTypeDevice,
    hipMemPoolAttrReleaseThreshold,
    hipMemPoolAttrUsedMemCurrent
};

typedef struct emulated_stream *hipStream_t;
typedef struct emulated_pool *hipMemPool_t;

typedef struct hipDeviceProp_t {
    char name[256];
    int multiProcessorCount;
    size_t totalGlobalMem;
} hipDeviceProp_t;

typedef struct hipFuncAttributes {
    int maxThreadsPerBlock;
} hipFuncAttributes;

typedef struct hipMemPoolProps {
    int allocType, handleTypes;
    struct {
        int type, id;
    } location;
} hipMemPoolProps;

/* They differ only in their numbers, and share one memory. */
enum { EMULATED_DEVICES = 3 };

hipError_t hipGetDeviceCount(int *count);
hipError_t hipGetDevice(int *device);
hipError_t hipSetDevice(int device);
hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device);
hipError_t hipFuncGetAttributes(hipFuncAttributes *attributes, const void *kernel);
hipError_t hipGetLastError(void);
const char *hipGetErrorString(hipError_t error);

hipError_t hipStreamCreate(hipStream_t *stream);
hipError_t hipStreamDestroy(hipStream_t stream);
hipError_t hipStreamSynchronize(hipStream_t stream);

hipError_t hipMemPoolCreate(hipMemPool_t *pool, const hipMemPoolProps *properties);
hipError_t hipMemPoolSetAttribute(hipMemPool_t pool, int attribute, void *value);
hipError_t hipMemPoolGetAttribute(hipMemPool_t pool, int attribute, void *value);
hipError_t hipMemPoolTrimTo(hipMemPool_t pool, size_t kept_bytes);
hipError_t hipMemPoolDestroy(hipMemPool_t pool);

hipError_t hipMalloc(void **buffer, size_t bytes);
hipError_t hipFree(void *buffer);
hipError_t hipMallocFromPoolAsync(void **buffer, size_t bytes, hipMemPool_t pool, hipStream_t on);
hipError_t hipFreeAsync(void *buffer, hipStream_t on);

hipError_t hipMemcpy(void *to, const void *from, size_t bytes, hipMemcpyKind kind);
hipError_t hipMemcpyAsync(void *to, const void *from, size_t bytes, hipMemcpyKind kind,
                          hipStream_t on);
hipError_t hipMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                            size_t bytes, size_t lines, hipMemcpyKind kind, hipStream_t on);
hipError_t hipMemsetAsync(void *to, int byte, size_t bytes, hipStream_t on);

/* Not HIP's: how often this thread has waited for the device. */
int64_t emulated_synchronizations(void);

/* Not HIP's: the memory of the device, and the habits of pools that differ between ROCm's releases.
 * A test may change them while no other thread uses the device. */
typedef struct emulated_memory {
    size_t bytes;
    bool reuses_any_larger_buffer; /* else only one within an eighth of the request */
    bool hides_lack_of_memory;     /* by reporting success, with a null buffer */
} emulated_memory;

emulated_memory *emulated_memory_settings(void);

/* Not HIP's: the bytes that are allocated, or lie free in pools. */
size_t emulated_bytes_taken(void);

#ifdef __cplusplus
}
#endif
#endif

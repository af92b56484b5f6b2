/* The emulated device's properties, errors and streams. */
#include "emulator/device.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

/* It holds nothing, but is allocated so that the sanitizers check its lifetime. */
struct emulated_stream {
};

static thread_local hipError_t last_error = hipSuccess;
static thread_local int64_t synchronizations = 0;
static thread_local int current_device = 0;

hipError_t emulator::report(hipError_t error, const char *why)
{
    (void)fprintf(stderr, "emulated GPU: %s\n", why);
    last_error = error;
    return error;
}

int emulator::configured_wave_size()
{
    const char *text = getenv("RAP_EMULATED_WAVE");
    if (!text || strcmp(text, "64") == 0)
        return 64;
    return strcmp(text, "32") == 0 ? 32 : 0;
}

hipError_t hipGetLastError()
{
    return std::exchange(last_error, hipSuccess);
}

const char *hipGetErrorString(hipError_t error)
{
    switch (error) {
    case hipSuccess:
        return "no error";
    case hipErrorOutOfMemory:
        return "out of memory";
    case hipErrorInvalidValue:
        return "invalid argument";
    case hipErrorInvalidConfiguration:
        return "invalid configuration";
    case hipErrorLaunchFailure:
        return "a kernel misused a collective";
    }
    return "unknown error";
}

hipError_t hipGetDeviceCount(int *count)
{
    *count = EMULATED_DEVICES;
    if (emulator::configured_wave_size() == 0)
        return emulator::report(hipErrorInvalidValue, "RAP_EMULATED_WAVE must be 32 or 64");
    return hipSuccess;
}

hipError_t hipGetDevice(int *device)
{
    *device = current_device;
    return hipSuccess;
}

hipError_t hipSetDevice(int device)
{
    if (device < 0 || device >= EMULATED_DEVICES)
        return emulator::report(hipErrorInvalidValue, "there is no such device");
    current_device = device;
    return hipSuccess;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int /*device*/)
{
    /* Few, so that grids sized from this have to stride over small inputs too. */
    properties->multiProcessorCount = 2;
    properties->totalGlobalMem = emulated_memory_settings()->bytes;
    (void)snprintf(properties->name, sizeof properties->name, "emulated GPU, wavefronts of %d",
                   emulator::configured_wave_size());
    return hipSuccess;
}

hipError_t hipFuncGetAttributes(hipFuncAttributes *attributes, const void * /*kernel*/)
{
    attributes->maxThreadsPerBlock = emulator::MAX_BLOCK_THREADS;
    return hipSuccess;
}

hipError_t hipStreamCreate(hipStream_t *stream)
{
    *stream = new emulated_stream;
    return hipSuccess;
}

hipError_t hipStreamDestroy(hipStream_t stream)
{
    delete stream;
    return hipSuccess;
}

hipError_t hipStreamSynchronize(hipStream_t /*stream*/)
{
    synchronizations++;
    emulator::retire_free_buffers();
    return hipSuccess;
}

int64_t emulated_synchronizations()
{
    return synchronizations;
}

/* What the parts of the emulator share. */
#ifndef RAP_EMULATOR_DEVICE_HPP
#define RAP_EMULATOR_DEVICE_HPP

#include "emulator/emulated_runtime.h"

/* Kernels read these in their inner loops, and the default model costs a call for each read. */
#define EMULATOR_THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

struct dim3 {
    unsigned x;
};

extern EMULATOR_THREAD_LOCAL dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace emulator
{
constexpr unsigned MAX_BLOCK_THREADS = 1024;
constexpr size_t MAX_SHARED_BYTES = 48 << 10;
constexpr size_t MAX_ARGUMENT_BYTES = 4096;

extern EMULATOR_THREAD_LOCAL int wave_size;
extern EMULATOR_THREAD_LOCAL char *shared_memory;

/* runtime.cpp */

/* Makes `error` this thread's last error, prints `why`, and returns `error`. */
hipError_t report(hipError_t error, const char *why);
/* RAP_EMULATED_WAVE: 32 or 64, or 0 if it is neither. */
int configured_wave_size();

/* memory.cpp */

/* Whether one live allocation holds all of [pointer, pointer + bytes). */
bool is_on_device(const void *pointer, size_t bytes);
/* With a pattern that reads as NaN in both precisions, and as a huge index. */
void fill_with_garbage(void *buffer, size_t bytes);

/* Counts bytes as taken from the device, if it has them, or as given back. */
bool take_bytes(size_t bytes);
void give_bytes(size_t bytes);
/* As hipMalloc and hipFree, but they count nothing. `delete_buffer` returns the buffer's size, or 0
 * after reporting that it is none. */
void *new_buffer(size_t bytes);
size_t delete_buffer(void *buffer);

/* Under AddressSanitizer and RAP_EMULATED_GUARD=1, device memory can be touched only while one of
 * these exists. */
struct device_access {
    device_access();
    ~device_access();
    device_access(const device_access &) = delete;
    device_access &operator=(const device_access &) = delete;
};

/* pools.cpp */

/* After a wait no work uses the pools' free buffers, and those over a release threshold go. */
void retire_free_buffers();

/* scheduler.cpp */

struct kernel_call {
    void (*run)(const void *arguments);
    const void *arguments;
};

void run_grid(kernel_call call, unsigned blocks, unsigned threads, size_t shared_bytes);
uint64_t ballot(bool vote);
uint32_t shuffle(uint32_t word, int wave_lane);
void group_barrier();
void block_barrier(int line);
} // namespace emulator

#endif

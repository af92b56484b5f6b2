/* The widest vector instructions that the processor has, for kernels that are written for each. */
#ifndef RAP_BACKEND_CPU_INSTRUCTIONS_H
#define RAP_BACKEND_CPU_INSTRUCTIONS_H

#include <stddef.h>
#include <stdint.h>

/* Starts to load the cache line `bytes` after `from`, which may lie past the end of its array. */
__attribute__((always_inline)) static inline void prefetch_after(const void *from, size_t bytes)
{
    __builtin_prefetch((const void *)((uintptr_t)from + bytes)); /* NOLINT(*-no-int-to-ptr) */
}

/* The same, but not into the L1 cache, where many streams would evict each other. */
__attribute__((always_inline)) static inline void prefetch_early(const void *from, size_t bytes)
{
    __builtin_prefetch((const void *)((uintptr_t)from + bytes), 0, 2); /* NOLINT(*-no-int-to-ptr) */
}

typedef enum instruction_set { PLAIN_INSTRUCTIONS, WITH_AVX2, WITH_AVX512 } instruction_set;

#ifdef __x86_64__
#include <immintrin.h>

#define RAP_FOR_AVX2 __attribute__((target("avx2,popcnt")))
#define RAP_FOR_AVX512 __attribute__((target("avx512f,avx512dq,avx512vl,bmi2,popcnt")))

/* The C library's answer heeds GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX512F,-AVX2, by which one machine
 * can run every version. */
#if __has_include(<sys/platform/x86.h>)
#include <sys/platform/x86.h>
#define RAP_CPU_HAS(glibc_name, compiler_name) CPU_FEATURE_ACTIVE(glibc_name)
#else
#define RAP_CPU_HAS(glibc_name, compiler_name) __builtin_cpu_supports(compiler_name)
#endif

static inline instruction_set widest_instructions(void)
{
    if (!RAP_CPU_HAS(AVX2, "avx2"))
        return PLAIN_INSTRUCTIONS;
    const bool has_avx512 = RAP_CPU_HAS(AVX512F, "avx512f") && __builtin_cpu_supports("avx512dq") &&
                            __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("bmi2");
    return has_avx512 ? WITH_AVX512 : WITH_AVX2;
}
#else
#define RAP_FOR_AVX2
#define RAP_FOR_AVX512

static inline instruction_set widest_instructions(void)
{
    return PLAIN_INSTRUCTIONS;
}
#endif

#endif

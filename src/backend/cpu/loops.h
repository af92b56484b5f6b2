/* The loops of backend/kernel.h on OpenMP. */
#ifndef RAP_BACKEND_CPU_LOOPS_H
#define RAP_BACKEND_CPU_LOOPS_H

#include "backend/backend.h"

#include <omp.h>

#define RAP_FN static inline __attribute__((always_inline))
#define RAP_HOST_FN RAP_FN
#define RAP_KERNEL_TABLE(type) const type RAP_TABLE_NAME

/* Compiles a function for AVX2 too, and picks when the program loads. ThreadSanitizer is not ready
 * that early, and Clang's support is uneven. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) &&                            \
    !defined(__SANITIZE_THREAD__)
#define RAP_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define RAP_VECTORISED
#endif

/* The most lanes that can share a row. */
enum { RAP_ROW_LANES = 1 };

/* Starting threads takes a microsecond or two, which fewer items than this do not repay. */
enum { RAP_MIN_PARALLEL_ITEMS = 1024, RAP_LARGE_ITEM = 256 };

static inline int threads_for(const rap_queue *queue, int64_t items)
{
    return items < RAP_MIN_PARALLEL_ITEMS ? 1 : queue->threads;
}

typedef struct span {
    int64_t begin, end;
} span;

/* Piece `part` of [0, n) cut into `parts` nearly equal pieces. */
static inline span split_evenly(int64_t n, int64_t part, int64_t parts)
{
    const int64_t size = n / parts;
    const int64_t longer = n % parts;
    const int64_t begin = part * size + (part < longer ? part : longer);
    return (span){begin, begin + size + (part < longer)};
}

static inline int64_t partial_count(int64_t n)
{
    const int64_t count = n / RAP_MIN_PARALLEL_ITEMS + 1;
    return count < RAP_MAX_PARTIALS ? count : RAP_MAX_PARTIALS;
}

/* With one running sum, each addition would wait for the one before. */
enum { RAP_SUM_LANES = 4 };

#define RAP_PRAGMA(text) RAP_EXPANDED_PRAGMA(text)
#define RAP_EXPANDED_PRAGMA(text) _Pragma(#text)

/* Before a short loop over values. Clang warns that it cannot vectorise complex ones. */
#if defined(RAP_COMPLEX) && RAP_COMPLEX
#define RAP_SIMD
#else
#define RAP_SIMD RAP_PRAGMA(omp simd)
#endif

/* Gives each thread its own copy of the local variables, since the compiler reads a shared struct
 * again after every store. The clause is from OpenMP 5.1. */
#if __GNUC__ >= 12
#define RAP_BY_VALUE default(firstprivate)
#else
#define RAP_BY_VALUE
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared names, types and statements
 */
#define RAP_FOR_EACH(queue, i, n, call)                                                                    \
    do {                                                                                                   \
        const int64_t items_ = (n);                                                                        \
        RAP_PRAGMA(omp parallel for schedule(static) num_threads(threads_for(queue, items_)) RAP_BY_VALUE) \
        for (int64_t i = 0; i < items_; i++)                                                               \
            call;                                                                                          \
    } while (0)

#define RAP_FOR_EACH_LARGE(queue, i, n, call)                                                                               \
    do {                                                                                                                    \
        const int64_t items_ = (n);                                                                                         \
        RAP_PRAGMA(omp parallel for schedule(static) num_threads(threads_for(queue, items_ * RAP_LARGE_ITEM)) RAP_BY_VALUE) \
        for (int64_t i = 0; i < items_; i++)                                                                                \
            call;                                                                                                           \
    } while (0)

#define RAP_SUM(queue, type, total, i, n, term)                                                                              \
    do {                                                                                                                     \
        const int64_t items_ = (n);                                                                                          \
        const int64_t parts_ = partial_count(items_);                                                                        \
        type partials_[RAP_MAX_PARTIALS];                                                                                    \
        RAP_PRAGMA(omp parallel for schedule(static) num_threads(threads_for(queue, items_)) RAP_BY_VALUE shared(partials_)) \
        for (int64_t part_ = 0; part_ < parts_; part_++) {                                                                   \
            const span piece_ = split_evenly(items_, part_, parts_);                                                         \
            type sums_[RAP_SUM_LANES] = {0};                                                                                 \
            for (int64_t first_ = piece_.begin; first_ < piece_.end; first_ += RAP_SUM_LANES)                                \
                for (int64_t lane_ = 0, i = first_; lane_ < RAP_SUM_LANES; lane_++, i++)                                     \
                    if (i < piece_.end)                                                                                      \
                        sums_[lane_] += (term);                                                                              \
            partials_[part_] = (sums_[0] + sums_[1]) + (sums_[2] + sums_[3]);                                                \
        }                                                                                                                    \
        total = 0;                                                                                                           \
        for (int64_t part_ = 0; part_ < parts_; part_++)                                                                     \
            total += partials_[part_];                                                                                       \
    } while (0)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Atomics are for integers alone, whose results do not depend on the order.
 * NOLINTBEGIN(readability-non-const-parameter): the builtins write through the pointers */

RAP_FN void atomic_increment(uint32_t *cell)
{
    __atomic_fetch_add(cell, 1, __ATOMIC_RELAXED);
}

RAP_FN void atomic_add(uint64_t *cell, uint64_t value)
{
    __atomic_fetch_add(cell, value, __ATOMIC_RELAXED);
}

RAP_FN void atomic_raise(uint64_t *cell, uint64_t value)
{
    uint64_t seen = __atomic_load_n(cell, __ATOMIC_RELAXED);
    while (seen < value && !__atomic_compare_exchange_n(cell, &seen, value, true, __ATOMIC_RELAXED,
                                                        __ATOMIC_RELAXED)) {
    }
}

/* For a word that one item writes while others read it. */
RAP_FN uint32_t atomic_read(const uint32_t *cell)
{
    return __atomic_load_n(cell, __ATOMIC_RELAXED);
}

RAP_FN void atomic_write(uint32_t *cell, uint32_t value)
{
    __atomic_store_n(cell, value, __ATOMIC_RELAXED);
}

/* For a byte that several items may set, all to the same value. */
RAP_FN void atomic_set(uint8_t *cell, uint8_t value)
{
    __atomic_store_n(cell, value, __ATOMIC_RELAXED);
}

/* NOLINTEND(readability-non-const-parameter) */

#endif

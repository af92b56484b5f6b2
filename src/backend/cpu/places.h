/* The loops of backend/places.h on OpenMP. */
#ifndef RAP_BACKEND_CPU_PLACES_H
#define RAP_BACKEND_CPU_PLACES_H

#include "backend/cpu/loops.h"

/* A sum has this many parts whatever its length, and the threads divide them. */
enum { PLACED_PARTS = 256 };

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared names and statements */
#define RAP_WALK_PLACES(chunks, k, place, n, call)                                                 \
    for (int64_t first_ = (chunks).begin * RAP_WIDE_MULTIVECTOR;                                   \
         first_ < (chunks).end * RAP_WIDE_MULTIVECTOR; first_ += RAP_WIDE_MULTIVECTOR) {           \
        const int places_ = (int)min64(RAP_WIDE_MULTIVECTOR, (n)-first_);                          \
        for (int place = 0; place < places_; place++) {                                            \
            const int64_t k = first_ + place;                                                      \
            call;                                                                                  \
        }                                                                                          \
    }

#define RAP_FOR_EACH_PART(queue, part, chunks, n, call)                                               \
    do {                                                                                              \
        RAP_PRAGMA(omp parallel for schedule(static) num_threads(threads_for(queue, n)) RAP_BY_VALUE) \
        for (int64_t part = 0; part < PLACED_PARTS; part++) {                                         \
            const span chunks = split_evenly(                                                         \
                ((n) + RAP_WIDE_MULTIVECTOR - 1) / RAP_WIDE_MULTIVECTOR, part, PLACED_PARTS);         \
            call;                                                                                     \
        }                                                                                             \
    } while (0)

#define RAP_FOR_EACH_PLACED(queue, k, place, n, call)                                              \
    RAP_FOR_EACH_PART(queue, part_, chunks_, n, RAP_WALK_PLACES(chunks_, k, place, n, call))

#define RAP_SUM_BY_PLACE(queue, totals, k, place, n, term)                                         \
    do {                                                                                           \
        rap_wide all_partials_[PLACED_PARTS * RAP_WIDE_MULTIVECTOR];                               \
        rap_wide *const partials_ = all_partials_;                                                 \
        RAP_FOR_EACH_PART(queue, part_, chunks_, n, {                                              \
            rap_wide sums_[RAP_WIDE_MULTIVECTOR] = {0};                                            \
            RAP_WALK_PLACES(chunks_, k, place, n, sums_[place] += (term));                         \
            __builtin_memcpy(partials_ + part_ * RAP_WIDE_MULTIVECTOR, sums_, sizeof sums_);       \
        });                                                                                        \
        totals = add_partials(partials_, PLACED_PARTS);                                            \
    } while (0)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif

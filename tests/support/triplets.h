/* Triplets for the assembly, and their plain sum. */
#ifndef RAP_TEST_TRIPLETS_H
#define RAP_TEST_TRIPLETS_H

#include "support/random.h"

typedef struct triplets {
    int64_t rows, cols, count;
    const int64_t *row_indices, *column_indices; /* from 0, or negative */
    const number *values;
} triplets;

/* With repeats. Some have a negative index, and NaN as their value. */
triplets random_triplets(generator *random, int64_t rows, int64_t cols, int64_t count);
triplets some_triplets(triplets all, int64_t first, int64_t count);

/* Sums in their order, rounding to `type`. */
host_matrix reference_assembly(triplets t, rap_value_type type);

/* `form` has all but the count and the arrays. */
rap_triplets describe_triplets(triplets t, rap_triplets form);
const void *values_of_triplets(triplets t, rap_triplets form);

rap_assembly *keep_assembly(rap_assembly *assembly);
const rap_matrix *assembled_matrix(const rap_assembly *assembly);

#endif

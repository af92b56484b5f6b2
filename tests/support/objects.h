/* Library objects made from the tests' own data, and read back into it. */
#ifndef RAP_TEST_OBJECTS_H
#define RAP_TEST_OBJECTS_H

#include "support/host_matrix.h"

typedef enum placement {
    WRAP_NATIVE, /* borrows arrays in the back end's memory */
    WRAP_HOST,   /* borrows host arrays, which a GPU context must mirror */
    COPY_HOST,
    COPY_NATIVE,
    PLACEMENTS
} placement;

/* How a matrix reaches the library. All zeros: double, 32-bit, base 0, wrapped in place. */
typedef struct matrix_form {
    test_type type;
    placement place;
    int base;
} matrix_form;

rap_memory memory_of(placement place);
bool is_borrowed(placement place);

/* The matrix in guarded buffers. */
rap_csr new_csr(host_matrix a, matrix_form form);
host_matrix read_csr(rap_csr csr);
rap_csr csr_of(const rap_matrix *matrix);

rap_matrix *new_matrix(rap_context *ctx, host_matrix a, matrix_form form);
/* With the form of all zeros. */
rap_matrix *new_plain_matrix(rap_context *ctx, host_matrix a);
/* These two reach the arrays directly, as a caller who owns them does. */
host_matrix read_matrix(const rap_matrix *matrix);
void write_values(rap_matrix *matrix, const number *values);

/* `array` gives the shape, layout, leading dimension and type; `values` includes any padding. */
rap_dense *new_dense(rap_context *ctx, rap_array array, const number *values, placement place);
/* With `values` NULL the vector holds NaN. */
rap_vector *new_vector(rap_context *ctx, rap_value_type type, int64_t length, const number *values,
                       placement place);
rap_array array_of(const rap_dense *dense);
/* The number of values in the array, padding included, and those values. */
int64_t array_extent(rap_array array);
number *read_dense(const rap_dense *dense);
int64_t array_index(rap_array array, int64_t row, int64_t col);

const void *new_scalar(number value, rap_value_type type, rap_memory memory);

/* These fold all bits into `hash`. `matrix` may be NULL. */
uint64_t hash_values(uint64_t hash, const number *values, int64_t count);
uint64_t hash_matrix(uint64_t hash, const rap_matrix *matrix);

rap_matrix *keep_matrix(rap_matrix *matrix);
rap_dense *keep_dense(rap_dense *dense);

#endif

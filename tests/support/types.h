/* The twelve types. Tests hold values as double complex and indices as int64_t, and convert here.
 */
#ifndef RAP_TEST_TYPES_H
#define RAP_TEST_TYPES_H

#include "support/harness.h"

#include <complex.h>

typedef double complex number;

typedef struct test_type {
    rap_value_type value;
    rap_index_type index;
} test_type;

static const test_type DOUBLE_32 = {RAP_VALUE_DOUBLE, RAP_INDEX_32};

/* False only for a type that RAP_TYPES leaves out. */
bool has_type(test_type type);

/* The types of this build, for loop tests. type_at wraps around. */
int type_count(void);
test_type type_at(int i);

/* Loop tests that are slow in an emulator take only the first and the last type there. */
int sampled_type_count(void);
test_type sampled_type_at(int i);

bool is_complex(rap_value_type type);
bool is_single(rap_value_type type);

/* Builds a number even from parts that are not finite. */
number make_number(double real, double imaginary);
/* The nearest value of the type; a real type drops the imaginary part. */
number round_to(rap_value_type type, number value);

/* Host arrays in the library's types, and back. `shift` is added to each index. */
void *pack_values(const number *values, int64_t count, rap_value_type type);
number *unpack_values(const void *packed, int64_t count, rap_value_type type);
void *pack_indices(const int64_t *indices, int64_t count, size_t width, int shift);
int64_t *unpack_indices(const void *packed, int64_t count, size_t width, int shift);

#endif

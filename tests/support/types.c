#include "support/types.h"

#include <string.h>

enum { VALUE_TYPES = 4, INDEX_TYPES = 3, ALL_TYPES = VALUE_TYPES * INDEX_TYPES };

static bool library_accepts(test_type type)
{
    int64_t offset = 0;
    const rap_csr empty = {.struct_size = sizeof empty,
                           .row_offsets = &offset,
                           .value_type = type.value,
                           .index_type = type.index};
    rap_context *ctx = NULL;
    rap_matrix *matrix = NULL;
    (void)rap_context_create(RAP_BACKEND_CPU, &ctx);
    const rap_status status = rap_matrix_wrap(ctx, &empty, &matrix);
    rap_matrix_destroy(matrix);
    rap_context_destroy(ctx);
    return status != RAP_ERROR_UNSUPPORTED;
}

bool has_type(test_type type)
{
    static const bool all_types = RAP_TEST_ALL_TYPES;
    return all_types || library_accepts(type);
}

static int list_types(test_type types[ALL_TYPES])
{
    int count = 0;
    for (int i = 0; i < ALL_TYPES; i++) {
        types[count] =
            (test_type){(rap_value_type)(i / INDEX_TYPES), (rap_index_type)(i % INDEX_TYPES)};
        count += has_type(types[count]);
    }
    return count;
}

int type_count(void)
{
    test_type types[ALL_TYPES];
    return list_types(types);
}

test_type type_at(int i)
{
    test_type types[ALL_TYPES];
    const int count = list_types(types);
    return count ? types[i % count] : DOUBLE_32;
}

int sampled_type_count(void)
{
    return test_size(type_count(), type_count() > 1 ? 2 : 1);
}

test_type sampled_type_at(int i)
{
    return type_at(test_size(i, i * (type_count() - 1)));
}

bool is_complex(rap_value_type type)
{
    return type == RAP_VALUE_COMPLEX_DOUBLE || type == RAP_VALUE_COMPLEX_FLOAT;
}

bool is_single(rap_value_type type)
{
    return type == RAP_VALUE_FLOAT || type == RAP_VALUE_COMPLEX_FLOAT;
}

number make_number(double real, double imaginary)
{
    const union {
        double parts[2];
        number whole;
    } value = {{real, imaginary}};
    return value.whole;
}

number round_to(rap_value_type type, number value)
{
    /* volatile, because GCC 12's vectoriser drops a pair of conversions to float and back. */
    const volatile float real = (float)creal(value);
    const volatile float imaginary = (float)cimag(value);
    if (is_single(type))
        value = make_number(real, imaginary);
    return is_complex(type) ? value : creal(value);
}

void *pack_values(const number *values, int64_t count, rap_value_type type)
{
    const size_t size = rap_value_size(type);
    char *packed = new_array(count, size);
    for (int64_t i = 0; i < count; i++) {
        const float narrow[2] = {(float)creal(values[i]), (float)cimag(values[i])};
        memcpy(packed + (size_t)i * size, is_single(type) ? (const void *)narrow : &values[i],
               size);
    }
    return packed;
}

number *unpack_values(const void *packed, int64_t count, rap_value_type type)
{
    const size_t size = rap_value_size(type);
    number *values = new_array(count, sizeof *values);
    for (int64_t i = 0; i < count; i++) {
        float narrow[2] = {0};
        memcpy(is_single(type) ? (void *)narrow : &values[i],
               (const char *)packed + (size_t)i * size, size);
        if (is_single(type))
            values[i] = make_number(narrow[0], narrow[1]);
    }
    return values;
}

void *pack_indices(const int64_t *indices, int64_t count, size_t width, int shift)
{
    void *packed = new_array(count, width);
    for (int64_t i = 0; i < count; i++) {
        if (width == sizeof(int64_t))
            ((int64_t *)packed)[i] = indices[i] + shift;
        else
            ((int32_t *)packed)[i] = (int32_t)(indices[i] + shift);
    }
    return packed;
}

int64_t *unpack_indices(const void *packed, int64_t count, size_t width, int shift)
{
    int64_t *indices = new_array(count, sizeof *indices);
    for (int64_t i = 0; i < count; i++)
        indices[i] = shift + (width == sizeof(int64_t) ? ((const int64_t *)packed)[i]
                                                       : ((const int32_t *)packed)[i]);
    return indices;
}

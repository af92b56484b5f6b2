/* Names and sizes of the public enums. */
#include "core/base.h"

#define TEXT(number) #number
#define VERSION(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)

const char *rap_version(void)
{
    return VERSION(RAP_VERSION_MAJOR, RAP_VERSION_MINOR, RAP_VERSION_PATCH);
}

const char *rap_status_string(rap_status status)
{
    static const char *const descriptions[] = {
        [RAP_SUCCESS] = "success",
        [RAP_ERROR_NULL_HANDLE] = "a handle is NULL",
        [RAP_ERROR_NULL_POINTER] = "a pointer is NULL",
        [RAP_ERROR_INVALID_SIZE] = "a size is invalid",
        [RAP_ERROR_INVALID_ENUM] = "an enum value is invalid",
        [RAP_ERROR_INVALID_ARGUMENT] = "an argument is invalid",
        [RAP_ERROR_INVALID_STRUCTURE] = "the arrays are not valid CSR",
        [RAP_ERROR_SHAPE_MISMATCH] = "the shapes do not match",
        [RAP_ERROR_TYPE_MISMATCH] = "the types do not match",
        [RAP_ERROR_MEMORY_MISMATCH] = "the memory spaces do not match",
        [RAP_ERROR_PATTERN_MISMATCH] = "the pattern is not the planned one",
        [RAP_ERROR_STAGE_ORDER] = "an earlier stage has not succeeded",
        [RAP_ERROR_OVERFLOW] = "the result does not fit the index type",
        [RAP_ERROR_OUT_OF_MEMORY] = "out of memory",
        [RAP_ERROR_NO_DEVICE] = "there is no usable GPU",
        [RAP_ERROR_DEVICE] = "the GPU failed",
        [RAP_ERROR_UNSUPPORTED] = "not supported",
        [RAP_ERROR_FILE] = "a file cannot be read or written",
        [RAP_ERROR_FORMAT] = "a file's contents are invalid",
        [RAP_ERROR_ZERO_DIAGONAL] = "a diagonal entry is zero or missing",
        [RAP_ERROR_NOT_FINITE] = "a value is NaN or infinite",
        [RAP_ERROR_INDEFINITE] = "the operator is indefinite",
        [RAP_ERROR_NOT_CONVERGED] = "not converged",
        [RAP_ERROR_CALLBACK] = "a function of the caller's failed",
        [RAP_ERROR_TRANSPORT] = "communication between ranks failed",
    };
    return (size_t)status < RAP_COUNT(descriptions) ? descriptions[status] : "unknown status";
}

size_t rap_value_size(rap_value_type type)
{
    static const size_t sizes[] = {sizeof(double), sizeof(float), 2 * sizeof(double),
                                   2 * sizeof(float)};
    return (size_t)type < RAP_COUNT(sizes) ? sizes[type] : 0;
}

size_t rap_offset_size(rap_index_type type)
{
    static const size_t sizes[] = {sizeof(int32_t), sizeof(int64_t), sizeof(int64_t)};
    return (size_t)type < RAP_COUNT(sizes) ? sizes[type] : 0;
}

size_t rap_column_size(rap_index_type type)
{
    static const size_t sizes[] = {sizeof(int32_t), sizeof(int32_t), sizeof(int64_t)};
    return (size_t)type < RAP_COUNT(sizes) ? sizes[type] : 0;
}

const char *rap_value_name(rap_value_type type)
{
    static const char *const names[] = {"double", "float", "complex double", "complex float"};
    return names[type];
}

const char *rap_index_name(rap_index_type type)
{
    static const char *const names[] = {"RAP_INDEX_32", "RAP_INDEX_MIXED", "RAP_INDEX_64"};
    return names[type];
}

const char *rap_op_name(rap_op op)
{
    static const char *const names[] = {"none", "transpose", "conjugate transpose"};
    return names[op];
}

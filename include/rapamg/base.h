/* Statuses and type tags, and the rules that hold for every call.
 *
 * Arguments. The context or the object acted on comes first, then inputs, then outputs. A pointer
 * may be NULL only where its comment says so, or where it would point to no elements. Every
 * _destroy accepts NULL. Objects are destroyed before their context, and used only with objects of
 * the same context.
 *
 * Errors. A fallible call returns a status, and rap_context_message names the cause. A failed call
 * leaks nothing, leaves its inputs as they were and sets the handle it would have made to NULL.
 *
 * Structs. Each starts with struct_size, which the caller sets, also where the library fills the
 * rest: `rap_amg_options options = {.struct_size = sizeof options};`. Fields are only ever added at
 * the end, and a field that is zero takes its default. Where a true zero makes sense, RAP_NONE asks
 * for it. NULL in place of an options struct means all defaults.
 *
 * Reproducibility. On one back end the same input gives the same bits, from run to run and at any
 * thread count. */
#ifndef RAPAMG_BASE_H
#define RAPAMG_BASE_H

#include <stddef.h>
#include <stdint.h>

#define RAP_VERSION_MAJOR 0
#define RAP_VERSION_MINOR 3
#define RAP_VERSION_PATCH 0

#if defined(__GNUC__)
#define RAP_API __attribute__((visibility("default")))
#else
#define RAP_API
#endif

/* For an option whose zero means "default": none at all. */
#define RAP_NONE (-1)

#ifdef __cplusplus
extern "C" {
#endif

typedef enum rap_status {
    RAP_SUCCESS = 0,
    RAP_ERROR_NULL_HANDLE = 1,       /* a context, matrix or other object is NULL */
    RAP_ERROR_NULL_POINTER = 2,      /* an array, struct or output pointer is NULL */
    RAP_ERROR_INVALID_SIZE = 3,      /* a size is negative or too small, struct_size included */
    RAP_ERROR_INVALID_ENUM = 4,      /* not one of the enum's values */
    RAP_ERROR_INVALID_ARGUMENT = 5,  /* out of range, aliased, or from another context */
    RAP_ERROR_INVALID_STRUCTURE = 6, /* row offsets or column indices are not valid CSR */
    RAP_ERROR_SHAPE_MISMATCH = 7,
    RAP_ERROR_TYPE_MISMATCH = 8,
    RAP_ERROR_MEMORY_MISMATCH = 9,   /* not in the memory space that is stated or needed */
    RAP_ERROR_PATTERN_MISMATCH = 10, /* not the pattern, or not the terms, that a plan is for */
    RAP_ERROR_STAGE_ORDER = 11,      /* an earlier stage has not run, or has failed */
    RAP_ERROR_OVERFLOW = 12,         /* the result does not fit the index type */
    RAP_ERROR_OUT_OF_MEMORY = 13,
    RAP_ERROR_NO_DEVICE = 14, /* no usable GPU, or a build without the GPU back end */
    RAP_ERROR_DEVICE = 15,    /* the GPU runtime failed */
    RAP_ERROR_UNSUPPORTED = 16,
    RAP_ERROR_FILE = 17,   /* a file cannot be opened, read or written */
    RAP_ERROR_FORMAT = 18, /* a file's contents are not valid */
    RAP_ERROR_ZERO_DIAGONAL = 19,
    RAP_ERROR_NOT_FINITE = 20, /* NaN or infinity */
    RAP_ERROR_INDEFINITE = 21, /* CG met an indefinite matrix or preconditioner */
    RAP_ERROR_NOT_CONVERGED = 22,
    RAP_ERROR_CALLBACK = 23, /* the caller's operator function returned nonzero */
    RAP_ERROR_TRANSPORT = 24 /* MPI failed, or the caller's own transport between ranks */
} rap_status;

/* Complex values are pairs (real, imaginary), as in C's _Complex and C++'s std::complex. */
typedef enum rap_value_type {
    RAP_VALUE_DOUBLE = 0,
    RAP_VALUE_FLOAT = 1,
    RAP_VALUE_COMPLEX_DOUBLE = 2,
    RAP_VALUE_COMPLEX_FLOAT = 3
} rap_value_type;

typedef enum rap_index_type {
    RAP_INDEX_32 = 0,    /* int32_t row offsets and column indices */
    RAP_INDEX_MIXED = 1, /* int64_t row offsets, int32_t column indices */
    RAP_INDEX_64 = 2     /* int64_t row offsets and column indices */
} rap_index_type;

typedef enum rap_memory { RAP_MEMORY_HOST = 0, RAP_MEMORY_DEVICE = 1 } rap_memory;

typedef enum rap_op {
    RAP_OP_NONE = 0,
    RAP_OP_TRANSPOSE = 1,
    RAP_OP_CONJUGATE_TRANSPOSE = 2
} rap_op;

/* "major.minor.patch" of the library that is linked. */
RAP_API const char *rap_version(void);

/* A constant description, for failures that have no context to hold a message. */
RAP_API const char *rap_status_string(rap_status status);

/* Bytes of one value, row offset or column index; 0 for a type that does not exist. */
RAP_API size_t rap_value_size(rap_value_type type);
RAP_API size_t rap_offset_size(rap_index_type type);
RAP_API size_t rap_column_size(rap_index_type type);

#ifdef __cplusplus
}
#endif
#endif

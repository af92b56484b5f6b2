/* Checks of public arguments. `name` is the argument's name in the message. */
#ifndef RAP_CORE_ARGUMENTS_H
#define RAP_CORE_ARGUMENTS_H

#include "core/base.h"
#include "core/context.h"

#include <inttypes.h>

static inline rap_status rap_check_pointer(rap_context *ctx, const char *name, const void *pointer)
{
    return pointer ? RAP_SUCCESS : RAP_FAIL(ctx, RAP_ERROR_NULL_POINTER, "%s is NULL", name);
}

/* `handle` is an object whose first member is its context, which must be `ctx`. */
rap_status rap_check_owner(rap_context *ctx, const char *name, const void *handle);

static inline rap_status rap_check_handle(rap_context *ctx, const char *name, const void *handle)
{
    return handle ? rap_check_owner(ctx, name, handle)
                  : RAP_FAIL(ctx, RAP_ERROR_NULL_HANDLE, "%s is NULL", name);
}

rap_status rap_check_enum(rap_context *ctx, const char *name, int value, int last);
rap_status rap_check_size(rap_context *ctx, const char *name, int64_t size);
rap_status rap_check_range(rap_context *ctx, const char *name, int64_t value, int64_t least,
                           int64_t most);

/* Refusing other values today lets a later release give the field a meaning. */
rap_status rap_check_reserved(rap_context *ctx, int32_t reserved);

/* NULL, or in the back end's memory and aligned. */
rap_status rap_check_workspace(rap_context *ctx, const void *workspace);

/* `count` elements at `array` must exist and be usable as `memory` by this context. */
rap_status rap_check_array(rap_context *ctx, const char *name, const void *array, int64_t count,
                           rap_memory memory);

rap_status rap_check_value_type(rap_context *ctx, const char *name, rap_value_type type,
                                rap_value_type expected);

/* The memory of an array: `lines` runs of `bytes`, each `pitch` after the last. All zeros is empty.
 * Messages call it by `name`, followed by `suffix`, such as ".values", unless that is NULL. */
typedef struct rap_region {
    const char *name, *suffix;
    const void *start;
    size_t lines, bytes, pitch;
} rap_region;

/* Empty if `start` is NULL. */
static inline rap_region rap_region_at(const char *name, const void *start, size_t bytes)
{
    return (rap_region){
        .name = name, .start = start, .lines = start != NULL, .bytes = bytes, .pitch = bytes};
}

/* Whether they have a byte in common. Padded arrays may interleave without that. */
bool rap_overlap(rap_region a, rap_region b);

rap_status rap_check_apart(rap_context *ctx, rap_region output, rap_region input);

/* Fails, saying that the two share memory. `more` ends the message. */
rap_status rap_refuse_overlap(rap_context *ctx, rap_region output, rap_region input,
                              const char *more);

/* Kernels read a scalar in device memory while they write; one on the host has been read before. */
rap_status rap_check_apart_from_scalars(rap_context *ctx, rap_region output, rap_value_type type,
                                        rap_scalar alpha, rap_scalar beta);

rap_status rap_check_struct(rap_context *ctx, const char *name, const void *given);

/* Copy between the caller's version of a struct that starts with struct_size and this library's,
 * which has `size` bytes. Fields that the caller's lacks are zero. Options may be NULL. */
rap_status rap_read_struct(rap_context *ctx, const char *name, const void *given, void *ours,
                           size_t size);
rap_status rap_read_options(rap_context *ctx, const void *given, void *ours, size_t size);
rap_status rap_write_struct(rap_context *ctx, const char *name, const void *ours, size_t size,
                            void *given);

/* Reads one value of `type` if it is in host memory, and else refers to it. */
rap_status rap_read_scalar(rap_context *ctx, const char *name, const void *value,
                           rap_value_type type, rap_memory memory, rap_scalar *scalar);

static inline rap_scalar rap_real_scalar(double value)
{
    return (rap_scalar){.re = value};
}

#endif

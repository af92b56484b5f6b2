#include "core/arguments.h"

#include <string.h>

/* No public struct comes near this, so a larger struct_size was never set. */
enum { MAX_STRUCT_BYTES = 4096 };

/* Leaves room to multiply any size by an element's bytes without overflow. */
static const int64_t MAX_SIZE = INT64_C(1) << 56;

rap_status rap_check_owner(rap_context *ctx, const char *name, const void *handle)
{
    const rap_context *owner = *(rap_context *const *)handle;
    if (owner->memory != ctx->memory)
        return RAP_FAIL(ctx, RAP_ERROR_MEMORY_MISMATCH,
                        "%s is in the memory of a context with another back end", name);
    if (owner != ctx)
        return RAP_FAIL(ctx, RAP_ERROR_INVALID_ARGUMENT, "%s belongs to another context", name);
    return RAP_SUCCESS;
}

rap_status rap_check_enum(rap_context *ctx, const char *name, int value, int last)
{
    if (value >= 0 && value <= last)
        return RAP_SUCCESS;
    return RAP_FAIL(ctx, RAP_ERROR_INVALID_ENUM, "%s is %d, which is not one of its values", name,
                    value);
}

rap_status rap_check_size(rap_context *ctx, const char *name, int64_t size)
{
    if (size >= 0 && size <= MAX_SIZE)
        return RAP_SUCCESS;
    return RAP_FAIL(ctx, RAP_ERROR_INVALID_SIZE, "%s is %" PRId64 ", which is %s", name, size,
                    size < 0 ? "negative" : "above the limit of 2^56");
}

rap_status rap_check_range(rap_context *ctx, const char *name, int64_t value, int64_t least,
                           int64_t most)
{
    if (value >= least && value <= most)
        return RAP_SUCCESS;
    return RAP_FAIL(ctx, RAP_ERROR_INVALID_ARGUMENT,
                    "%s is %" PRId64 "; it must be from %" PRId64 " to %" PRId64, name, value,
                    least, most);
}

rap_status rap_check_reserved(rap_context *ctx, int32_t reserved)
{
    return rap_check_range(ctx, "the reserved field", reserved, 0, 0);
}

rap_status rap_check_workspace(rap_context *ctx, const void *workspace)
{
    if ((uintptr_t)workspace % 16 != 0)
        return RAP_FAIL(ctx, RAP_ERROR_INVALID_ARGUMENT, "workspace is not aligned to 16 bytes");
    return rap_check_array(ctx, "workspace", workspace, workspace != NULL, ctx->memory);
}

rap_status rap_check_array(rap_context *ctx, const char *name, const void *array, int64_t count,
                           rap_memory memory)
{
    RAP_TRY(rap_check_enum(ctx, "memory", (int)memory, RAP_MEMORY_DEVICE));
    if (count == 0)
        return RAP_SUCCESS;
    RAP_TRY(rap_check_pointer(ctx, name, array));
    if (memory == RAP_MEMORY_DEVICE && !ctx->on_gpu)
        return RAP_FAIL(ctx, RAP_ERROR_MEMORY_MISMATCH,
                        "%s is in device memory, but the context has the CPU back end", name);
    if (!ctx->runtime->is_in(array, memory))
        return RAP_FAIL(ctx, RAP_ERROR_MEMORY_MISMATCH, "%s is not in %s memory", name,
                        memory == RAP_MEMORY_HOST ? "host" : "device");
    return RAP_SUCCESS;
}

rap_status rap_check_value_type(rap_context *ctx, const char *name, rap_value_type type,
                                rap_value_type expected)
{
    if (type == expected)
        return RAP_SUCCESS;
    return RAP_FAIL(ctx, RAP_ERROR_TYPE_MISMATCH, "%s has value type %s where %s is needed", name,
                    rap_value_name(type), rap_value_name(expected));
}

/* Walks those lines of `a` that reach into the extent of `b`. Whether one meets a line of `b`
 * depends only on its position within b's pitch, so the walk ends once that position repeats: with
 * equal pitches, after two lines. */
bool rap_overlap(rap_region a, rap_region b)
{
    if (!a.lines || !a.bytes || !b.lines || !b.bytes)
        return false;
    const uintptr_t a_start = (uintptr_t)a.start;
    const uintptr_t b_start = (uintptr_t)b.start;
    const uintptr_t b_end = b_start + (b.lines - 1) * b.pitch + b.bytes;
    const size_t first =
        a_start + a.bytes > b_start ? 0 : (b_start - a_start - a.bytes) / a.pitch + 1;
    for (size_t line = first; line < a.lines && a_start + line * a.pitch < b_end; line++) {
        const uintptr_t begin = a_start + line * a.pitch;
        if (begin < b_start)
            return true;
        const size_t position = (begin - b_start) % b.pitch;
        if (position < b.bytes || position + a.bytes > b.pitch)
            return true;
        if (line > first && (line - first) * a.pitch % b.pitch == 0)
            break;
    }
    return false;
}

rap_status rap_refuse_overlap(rap_context *ctx, rap_region output, rap_region input,
                              const char *more)
{
    return RAP_FAIL(ctx, RAP_ERROR_INVALID_ARGUMENT, "%s%s shares memory with %s%s%s", output.name,
                    output.suffix ? output.suffix : "", input.name,
                    input.suffix ? input.suffix : "", more);
}

rap_status rap_check_apart(rap_context *ctx, rap_region output, rap_region input)
{
    return rap_overlap(output, input) ? rap_refuse_overlap(ctx, output, input, "") : RAP_SUCCESS;
}

rap_status rap_check_apart_from_scalars(rap_context *ctx, rap_region output, rap_value_type type,
                                        rap_scalar alpha, rap_scalar beta)
{
    const size_t bytes = rap_value_size(type);
    RAP_TRY(rap_check_apart(ctx, output, rap_region_at("alpha", alpha.on_device, bytes)));
    return rap_check_apart(ctx, output, rap_region_at("beta", beta.on_device, bytes));
}

rap_status rap_check_struct(rap_context *ctx, const char *name, const void *given)
{
    RAP_TRY(rap_check_pointer(ctx, name, given));
    const size_t size = *(const size_t *)given;
    if (size > sizeof(size_t) && size <= MAX_STRUCT_BYTES && size % sizeof(size_t) == 0)
        return RAP_SUCCESS;
    return RAP_FAIL(ctx, RAP_ERROR_INVALID_SIZE,
                    "%s->struct_size is %zu; set it to the struct's sizeof", name, size);
}

rap_status rap_read_struct(rap_context *ctx, const char *name, const void *given, void *ours,
                           size_t size)
{
    memset(ours, 0, size);
    RAP_TRY(rap_check_struct(ctx, name, given));
    const size_t given_size = *(const size_t *)given;
    for (size_t i = size; i < given_size; i++)
        if (((const char *)given)[i])
            return RAP_FAIL(ctx, RAP_ERROR_UNSUPPORTED,
                            "%s sets a field that rapamg %s does not have", name, rap_version());
    memcpy(ours, given, given_size < size ? given_size : size);
    *(size_t *)ours = size;
    return RAP_SUCCESS;
}

rap_status rap_read_options(rap_context *ctx, const void *given, void *ours, size_t size)
{
    if (given)
        return rap_read_struct(ctx, "options", given, ours, size);
    memset(ours, 0, size);
    *(size_t *)ours = size;
    return RAP_SUCCESS;
}

rap_status rap_write_struct(rap_context *ctx, const char *name, const void *ours, size_t size,
                            void *given)
{
    RAP_TRY(rap_check_struct(ctx, name, given));
    const size_t given_size = *(const size_t *)given;
    memset(given, 0, given_size);
    memcpy(given, ours, given_size < size ? given_size : size);
    *(size_t *)given = given_size;
    return RAP_SUCCESS;
}

rap_status rap_read_scalar(rap_context *ctx, const char *name, const void *value,
                           rap_value_type type, rap_memory memory, rap_scalar *scalar)
{
    RAP_TRY(rap_check_array(ctx, name, value, 1, memory));
    *scalar = (rap_scalar){0};
    if (memory == RAP_MEMORY_DEVICE) {
        scalar->on_device = value;
    } else {
        scalar->re = rap_get_real(value, 0, type);
        scalar->im = rap_is_complex(type) ? rap_get_real(value, 1, type) : 0;
    }
    return RAP_SUCCESS;
}

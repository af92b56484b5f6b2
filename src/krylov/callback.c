#include "krylov/callback.h"

#include "core/multivector.h"
#include "core/ranks.h"

rap_status rap_prepare_callback(rap_arena *arena, const rap_solve_options *options, rap_vec shape,
                                bool is_conjugated, rap_callback *callback)
{
    *callback = (rap_callback){.function = options->function, .user = options->function_user};
    if (options->function_memory != arena->ctx->memory)
        callback->staged = rap_allocate_host(arena, 2 * shape.length, rap_row_bytes(shape));
    if (is_conjugated)
        callback->conjugate = rap_new_vec(arena, shape);
    return arena->status;
}

static void conjugate(rap_context *ctx, rap_vec x, rap_vec to)
{
    rap_interleave(ctx, (rap_column_arrays){{x.values}, 1, true}, to);
}

static rap_status call(rap_context *ctx, const rap_callback *callback, rap_vec x, rap_vec to)
{
    const size_t bytes = rap_vec_bytes(x);
    void *input = callback->staged ? callback->staged : x.values;
    void *output = callback->staged ? callback->staged + bytes : to.values;
    if (callback->staged)
        rap_download(ctx, input, x.values, bytes);
    const int answer = callback->function(callback->user, input, output);
    if (answer != 0)
        return RAP_FAIL(ctx, RAP_ERROR_CALLBACK, "the operator function returned %d", answer);
    if (callback->staged)
        rap_upload(ctx, to.values, output, bytes);
    return RAP_SUCCESS;
}

/* The function may make collective calls of its own, each of which ends the trust of core/ranks.h.
 * So this ends it before the call, and renews it after. */
void rap_call_back(rap_context *ctx, rap_callback *callback, rap_vec x, rap_vec to)
{
    const bool is_conjugated = callback->conjugate.values != NULL;
    if (is_conjugated)
        conjugate(ctx, x, callback->conjugate);
    if (callback->status == RAP_SUCCESS && ctx->ranks.failure == RAP_SUCCESS) {
        rap_distrust(ctx);
        callback->status =
            rap_trust(ctx, call(ctx, callback, is_conjugated ? callback->conjugate : x, to));
    }
    if (callback->status != RAP_SUCCESS)
        rap_zero(ctx, to);
    else if (is_conjugated)
        conjugate(ctx, to, to);
}

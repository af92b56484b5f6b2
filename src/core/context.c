#include "core/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

void rap_set_message(rap_context *ctx, const char *format, ...)
{
    /* The arguments may include the old message. */
    char message[RAP_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    (void)snprintf(ctx->message, sizeof ctx->message, "%s", message);
    rap_log(ctx, RAP_LOG_ERROR, "%s", message);
}

void rap_log(rap_context *ctx, rap_log_level level, const char *format, ...)
{
    if (!ctx->options.log || level > ctx->options.log_level)
        return;
    char message[RAP_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    ctx->options.log(ctx->options.log_user, level, message);
}

rap_status rap_check_device(rap_context *ctx, rap_status status)
{
    if (!ctx->queue.failure)
        return status;
    return RAP_FAIL(ctx, RAP_ERROR_DEVICE, "the GPU failed, and this context with it: %s",
                    ctx->queue.failure);
}

rap_status rap_finish(rap_context *ctx, rap_status status)
{
    RAP_TRY(ctx->ranks.failure);
    return ctx->ranks.is_trusting ? status : rap_check_device(ctx, status);
}

double rap_seconds(rap_context *ctx)
{
    ctx->runtime->synchronize(&ctx->queue);
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

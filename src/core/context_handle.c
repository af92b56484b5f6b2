/* The public calls on a context: creation, destruction and reports. They stand above the memory,
 * the ranks and the checks of arguments, which all need core/context.h. */
#include "core/arguments.h"
#include "core/forks.h"
#include "core/memory.h"
#include "core/ranks.h"
#include "core/threads.h"

#include <unistd.h>

enum { MAX_THREADS = 1024, PARTIALS_BYTES = RAP_MAX_PARTIALS * RAP_PARTIAL_BYTES };

static void set_threads(rap_context *ctx, int threads)
{
    ctx->queue.threads = threads < MAX_THREADS ? threads : MAX_THREADS;
    if (threads > 1)
        rap_prepare_for_forks();
}

static rap_status read_options(rap_context *ctx, const rap_context_options *given)
{
    rap_context_options *options = &ctx->options;
    RAP_TRY(rap_read_options(ctx, given, options, sizeof *options));
    RAP_TRY(rap_check_reserved(ctx, options->reserved));
    RAP_TRY(rap_check_enum(ctx, "backend", (int)options->backend, RAP_BACKEND_GPU));
    RAP_TRY(rap_check_enum(ctx, "log_level", (int)options->log_level, RAP_LOG_TRACE));
    RAP_TRY(rap_check_enum(ctx, "device", (int)options->device, RAP_DEVICE_BY_RANK));
    RAP_TRY(rap_check_enum(ctx, "message_memory", (int)options->message_memory, RAP_MEMORY_DEVICE));
    if (options->stream && options->device != RAP_DEVICE_CURRENT)
        return RAP_FAIL(
            ctx, RAP_ERROR_INVALID_ARGUMENT,
            "a stream belongs to the current device, so `device` cannot choose another");
    RAP_TRY(rap_check_range(ctx, "threads", options->threads, 0, MAX_THREADS));
    if (!options->allocate != !options->release)
        return RAP_FAIL(ctx, RAP_ERROR_NULL_POINTER, "give both allocate and release, or neither");
    set_threads(ctx, options->threads ? options->threads : rap_default_threads());
    ctx->queue.stream = options->stream;
    ctx->queue.messages.memory = options->message_memory;
    ctx->physical_bytes = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    return RAP_SUCCESS;
}

static rap_status open_backend(rap_context *ctx, int rank)
{
    const int place = ctx->options.device == RAP_DEVICE_BY_RANK ? rap_place_on_node(rank) : -1;
    const rap_backend wanted = ctx->options.backend;
    const char *refusal =
        wanted == RAP_BACKEND_CPU ? NULL : rap_gpu_runtime.open(&ctx->queue, place);
    if (refusal && wanted == RAP_BACKEND_GPU)
        return RAP_FAIL(ctx, RAP_ERROR_NO_DEVICE, "no usable GPU: %s", refusal);
    if (refusal)
        rap_log(ctx, RAP_LOG_INFO, "using the CPU, as there is no usable GPU: %s", refusal);
    ctx->on_gpu = wanted != RAP_BACKEND_CPU && !refusal;
    ctx->memory = ctx->on_gpu ? RAP_MEMORY_DEVICE : RAP_MEMORY_HOST;
    ctx->runtime = ctx->on_gpu ? &rap_gpu_runtime : &rap_cpu_runtime;
    if (ctx->on_gpu)
        rap_log(ctx, RAP_LOG_INFO, "using the GPU: %s", ctx->queue.name);
    else
        (void)rap_cpu_runtime.open(&ctx->queue, -1);
    return RAP_SUCCESS;
}

static size_t scratch_bytes(const rap_context *ctx)
{
    return RAP_CELL_COUNT * sizeof *ctx->cells + (ctx->on_gpu ? PARTIALS_BYTES : 0);
}

static void close_backend(rap_context *ctx)
{
    rap_release_buffer(ctx, ctx->cells, scratch_bytes(ctx), ctx->memory);
    ctx->runtime->close(&ctx->queue);
}

static rap_status create(const rap_context_options *options, int rank, rap_context **ctx)
{
    if (!ctx)
        return RAP_ERROR_NULL_POINTER;
    *ctx = NULL;
    /* The context comes from its own allocator, so it starts on the stack. */
    rap_context made = {.ranks.transport.ranks = 1};
    RAP_TRY(read_options(&made, options));
    RAP_TRY(open_backend(&made, rank));
    made.cells = rap_allocate_buffer(&made, scratch_bytes(&made), made.memory);
    *ctx = made.cells ? rap_new(&made, sizeof made) : NULL;
    if (!*ctx) {
        close_backend(&made);
        return rap_finish(&made, RAP_ERROR_OUT_OF_MEMORY);
    }
    made.queue.partials = made.cells + RAP_CELL_COUNT;
    **ctx = made;
    return RAP_SUCCESS;
}

rap_status rap_context_create_with(const rap_context_options *options, rap_context **ctx)
{
    return create(options, 0, ctx);
}

/* The functions up to `destroy` are those of the first release, and a table must have them all. */
static rap_status read_transport(rap_context *ctx, const rap_transport *given, rap_transport *t)
{
    if (given && given->struct_size < offsetof(rap_transport, failure))
        return RAP_ERROR_INVALID_ARGUMENT;
    RAP_TRY(rap_read_struct(ctx, "transport", given, t, sizeof *t));
    const bool is_complete = t->rank >= 0 && t->rank < t->ranks && t->reduce && t->gather &&
                             t->broadcast && t->announce && t->start && t->finish && t->destroy;
    return is_complete ? RAP_SUCCESS : RAP_ERROR_INVALID_ARGUMENT;
}

static rap_status meet_other_ranks(rap_context *ctx)
{
    if (rap_is_alone(ctx))
        return RAP_SUCCESS;
    int threads = 0;
    rap_choose_reduction(ctx);
    RAP_TRY(rap_check_same(ctx, "their back ends", ctx->on_gpu));
    RAP_TRY(rap_default_threads_of_rank(ctx, &threads));
    if (ctx->options.threads == 0)
        set_threads(ctx, threads);
    /* The CPU's name holds the number of threads. */
    if (!ctx->on_gpu)
        (void)rap_cpu_runtime.open(&ctx->queue, -1);
    return RAP_SUCCESS;
}

rap_status rap_context_create_on(const rap_transport *transport, const rap_context_options *options,
                                 rap_context **ctx)
{
    if (ctx)
        *ctx = NULL;
    rap_context *made = NULL;
    rap_context stand_in = {0};
    RAP_TRY(read_transport(&stand_in, transport, &stand_in.ranks.transport));
    rap_status status = ctx ? create(options, transport->rank, &made) : RAP_ERROR_NULL_POINTER;
    rap_context *speaker = made ? made : &stand_in;
    speaker->ranks.transport = stand_in.ranks.transport;
    if (made)
        status = meet_other_ranks(made);
    else
        rap_set_message(speaker, "rank %d has no context", (int)transport->rank);
    status = rap_conclude(speaker, status);
    if (ctx && status == RAP_SUCCESS)
        *ctx = made;
    else if (made)
        rap_context_destroy(made);
    else
        transport->destroy(transport->self);
    return status;
}

rap_status rap_context_create(rap_backend backend, rap_context **ctx)
{
    const rap_context_options options = {.struct_size = sizeof options, .backend = backend};
    return rap_context_create_with(&options, ctx);
}

void rap_context_destroy(rap_context *ctx)
{
    if (!ctx)
        return;
    rap_context last = *ctx;
    rap_delete(&last, ctx, sizeof *ctx);
    close_backend(&last);
    if (last.ranks.transport.destroy)
        last.ranks.transport.destroy(last.ranks.transport.self);
}

const char *rap_context_message(const rap_context *ctx)
{
    return ctx ? ctx->message : "the context is NULL";
}

rap_status rap_context_get_report(rap_context *ctx, rap_context_report *report)
{
    if (!ctx)
        return RAP_ERROR_NULL_HANDLE;
    const rap_context_report filled = {
        .backend = ctx->on_gpu ? RAP_BACKEND_GPU : RAP_BACKEND_CPU,
        .threads = ctx->queue.threads,
        .memory = ctx->memory,
        .device_name = ctx->queue.name,
        .bytes = ctx->bytes,
        .peak_bytes = ctx->peak_bytes,
        .allocations = ctx->allocations,
        .symbolic_passes = ctx->symbolic_passes,
        .rank = ctx->ranks.transport.rank,
        .ranks = ctx->ranks.transport.ranks,
        .messages = ctx->ranks.sent.messages,
        .message_bytes = ctx->ranks.sent.bytes,
        .reductions = ctx->ranks.reductions,
    };
    return rap_write_struct(ctx, "report", &filled, sizeof filled, report);
}

rap_status rap_context_synchronize(rap_context *ctx)
{
    if (!ctx)
        return RAP_ERROR_NULL_HANDLE;
    ctx->runtime->synchronize(&ctx->queue);
    return rap_finish(ctx, RAP_SUCCESS);
}

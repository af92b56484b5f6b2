#include "io/source.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* No deflate stream expands by more than this. */
enum { MAX_GZIP_RATIO = 1032 };

/* Several for each thread, so that all stay busy while one reads. */
enum { CHUNKS_PER_THREAD = 16 };

static bool has_failed(const rap_source *source)
{
    return source->zlib_error != Z_OK || source->has_zero_byte;
}

static rap_status report_failure(const rap_source *source)
{
    rap_context *ctx = source->arena.ctx;
    const int error = source->zlib_error;
    if (error == Z_ERRNO)
        return RAP_FAIL(ctx, RAP_ERROR_FILE, "cannot read %s: %s", source->path,
                        strerror(source->system_error));
    if (error == Z_MEM_ERROR)
        return RAP_FAIL(ctx, RAP_ERROR_OUT_OF_MEMORY, "out of memory for reading %s", source->path);
    if (error != Z_OK)
        return RAP_FAIL(ctx, RAP_ERROR_FORMAT, "%s: the gzip data is %s", source->path,
                        error == Z_BUF_ERROR ? "truncated" : "corrupt");
    if (source->has_zero_byte)
        return RAP_FAIL(ctx, RAP_ERROR_FORMAT,
                        "%s holds zero bytes, so it is not plain text; archives, UTF-16 and "
                        "binary files other than PETSc's are not read",
                        source->path);
    return RAP_SUCCESS;
}

/* Reads whole chunks up to the first that fails, so that what precedes a failure does not depend
 * on `capacity`. The buffer has one byte more than that. */
static rap_bytes fill(rap_source *source, char *buffer, size_t capacity)
{
    size_t count = 0;
    while (count + RAP_CHUNK_BYTES <= capacity && !has_failed(source)) {
        const int bytes = gzread(source->stream, buffer + count, RAP_CHUNK_BYTES);
        source->system_error = errno;
        (void)gzerror(source->stream, &source->zlib_error);
        if (bytes <= 0)
            break;
        source->has_zero_byte = source->is_text && memchr(buffer + count, 0, (size_t)bytes);
        count += has_failed(source) ? 0 : (size_t)bytes;
    }
    buffer[count] = 0;
    return (rap_bytes){buffer, count};
}

rap_status rap_read_on(rap_source *source)
{
    source->current =
        source->ahead.count > 0 ? source->ahead : fill(source, source->chunk, RAP_CHUNK_BYTES);
    source->ahead.count = 0;
    return source->current.count > 0 ? RAP_SUCCESS : report_failure(source);
}

rap_status rap_prepare_read_ahead(rap_source *source)
{
    if (source->buffer_bytes > 0 || gzeof(source->stream) || has_failed(source))
        return RAP_SUCCESS;
    const double wanted = fmin(CHUNKS_PER_THREAD * source->arena.ctx->queue.threads,
                               ceil(source->max_bytes / RAP_CHUNK_BYTES));
    source->buffer_bytes = RAP_CHUNK_BYTES * (size_t)fmin(wanted, RAP_MAX_CHUNKS_AHEAD);
    for (int i = 0; i < 2; i++)
        source->buffers[i] = rap_allocate_host(&source->arena, 1, source->buffer_bytes + 1);
    return source->arena.status;
}

void rap_read_ahead(rap_source *source)
{
    char *unused = source->buffers[source->current.start == source->buffers[0]];
    if (unused && source->ahead.count == 0)
        source->ahead = fill(source, unused, source->buffer_bytes);
}

rap_status rap_expect_text(rap_source *source)
{
    source->is_text = true;
    source->has_zero_byte = strlen(source->current.start) < source->current.count;
    return report_failure(source);
}

rap_status rap_read_to_end(rap_source *source)
{
    const bool has_size = isfinite(source->max_bytes) && gzdirect(source->stream);
    size_t capacity = has_size ? (size_t)source->max_bytes : 0;
    char *buffer = NULL;
    while (!gzeof(source->stream) && !has_failed(source)) {
        const rap_bytes old = source->current;
        capacity = (capacity > old.count ? capacity : 2 * old.count) + RAP_CHUNK_BYTES;
        capacity += RAP_CHUNK_BYTES - capacity % RAP_CHUNK_BYTES;
        char *larger = rap_allocate_host(&source->arena, (int64_t)capacity + 1, 1);
        RAP_TRY(source->arena.status);
        memcpy(larger, old.start, old.count);
        rap_release(&source->arena, buffer);
        buffer = larger;
        const rap_bytes more = fill(source, buffer + old.count, capacity - old.count);
        source->current = (rap_bytes){buffer, old.count + more.count};
    }
    return report_failure(source);
}

static double max_bytes_of(const char *path, gzFile stream)
{
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode))
        return INFINITY;
    return (double)facts.st_size * (gzdirect(stream) ? 1 : MAX_GZIP_RATIO);
}

/* Of a long path, the end says most. */
static void remember_path(rap_source *source, const char *path)
{
    const size_t length = strlen(path);
    const size_t skipped = length < RAP_PATH_BYTES ? 0 : length - RAP_PATH_BYTES + sizeof "...";
    (void)snprintf(source->path, RAP_PATH_BYTES, "%s%s", skipped ? "..." : "", path + skipped);
}

rap_status rap_source_open(rap_context *ctx, const char *path, rap_source *source)
{
    source->arena.ctx = ctx;
    remember_path(source, path);
    source->stream = gzopen(path, "rbe");
    if (!source->stream)
        return RAP_FAIL(ctx, errno == ENOMEM ? RAP_ERROR_OUT_OF_MEMORY : RAP_ERROR_FILE,
                        "cannot open %s: %s", source->path, strerror(errno));
    RAP_TRY(rap_read_on(source));
    source->max_bytes = max_bytes_of(path, source->stream);
    return RAP_SUCCESS;
}

void rap_source_close(rap_source *source)
{
    if (source->stream)
        (void)gzclose(source->stream);
    source->stream = NULL;
    rap_release_all(&source->arena);
}

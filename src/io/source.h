/* The bytes of a file or a pipe, plain or gzip, from start to end. */
#ifndef RAP_IO_SOURCE_H
#define RAP_IO_SOURCE_H

#include "core/memory.h"

#include <zlib.h>

enum {
    RAP_PATH_BYTES = 512, /* in messages, where it must leave room for the cause */
    RAP_CHUNK_BYTES = 1 << 16,
    RAP_MAX_CHUNKS_AHEAD = 256
};

/* A zero byte follows the last. */
typedef struct rap_bytes {
    const char *start;
    size_t count;
} rap_bytes;

typedef struct rap_source {
    rap_arena arena;
    gzFile stream;
    double max_bytes;  /* that the contents can have; infinite for a pipe */
    rap_bytes current; /* empty at the end, and after a failure */
    rap_bytes ahead;   /* the next, if they have been read already */
    char *buffers[2];  /* for those two */
    size_t buffer_bytes;
    bool is_text;
    /* A failure is reported only once the chunks before it have been used. */
    int zlib_error, system_error;
    bool has_zero_byte;
    char path[RAP_PATH_BYTES];
    char chunk[RAP_CHUNK_BYTES + 1];
} rap_source;

/* `source` starts zeroed, and is closed even if this fails. The first chunk becomes current. */
rap_status rap_source_open(rap_context *ctx, const char *path, rap_source *source);
void rap_source_close(rap_source *source);

/* Refuses zero bytes, from the current ones on. */
rap_status rap_expect_text(rap_source *source);

/* Replaces the current bytes by the next. */
rap_status rap_read_on(rap_source *source);

/* After the first of these, the second may run on any thread while others use the current bytes.
 * It reads up to RAP_MAX_CHUNKS_AHEAD chunks, which rap_read_on then takes. */
rap_status rap_prepare_read_ahead(rap_source *source);
void rap_read_ahead(rap_source *source);

/* Extends the current bytes to the end of the file. */
rap_status rap_read_to_end(rap_source *source);

#endif

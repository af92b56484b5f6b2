/* Text on its way to a file. A regular file is written under another name and renamed when it is
 * whole, so that a failure leaves the old one. */
#ifndef RAP_IO_OUTPUT_H
#define RAP_IO_OUTPUT_H

#include "io/numbers.h"

#include <zlib.h>

typedef struct rap_output {
    rap_context *ctx;
    const char *path;
    gzFile stream;
    locale_t locale;
    int error; /* the first failure's errno; later text is dropped */
} rap_output;

typedef void rap_print_fn(rap_output *output, const void *subject);

/* Creates the file with what `print` prints. */
rap_status rap_write_file(rap_context *ctx, const char *path, rap_print_fn *print,
                          const void *subject);

void rap_print_text(rap_output *output, const char *text);

/* `before` comes first, as a separator. */
void rap_print_integer(rap_output *output, const char *before, int64_t value);
void rap_print_real(rap_output *output, const char *before, double value, bool single);

#endif

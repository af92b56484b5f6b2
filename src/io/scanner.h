/* Reads a text file, plain or gzip, word by word, so that lines may have any length. */
#ifndef RAP_IO_SCANNER_H
#define RAP_IO_SCANNER_H

#include "io/numbers.h"
#include "io/source.h"

enum { RAP_WORD_BYTES = 2048 }; /* enough for any double written out in full */

/* After a failure `status` stays set and the file seems to end, so a reader need only check it
 * last. */
typedef struct rap_scanner {
    rap_context *ctx;
    rap_source *source;
    const char *path;
    locale_t locale;
    rap_status status;
    int64_t line;     /* from 1 */
    const char *next; /* in the source's current bytes */
    char word[RAP_WORD_BYTES];
} rap_scanner;

/* `scanner` starts zeroed, and is closed even if this fails. */
rap_status rap_scanner_open(rap_source *source, rap_scanner *scanner);
void rap_scanner_close(rap_scanner *scanner);

/* Skips blanks and gives the next character without taking it: '\n' for any end of line, and 0 for
 * the end of the file. */
char rap_peek(rap_scanner *scanner);

/* Takes the line's next word into scanner->word; false at the end of the line. */
bool rap_next_word(rap_scanner *scanner);

/* Skips the rest of the line; false if the file ends with it. */
bool rap_next_line(rap_scanner *scanner);

/* Parse scanner->word. `what` names it in the message, as in "the row index". */
rap_status rap_word_as_integer(rap_scanner *scanner, const char *what, int64_t *value);
rap_status rap_word_as_real(rap_scanner *scanner, const char *what, bool single, double *value);

/* Fails with "path: line N: cause", unless the scanner has failed already. */
#define RAP_REFUSE(scanner, failure, ...)                                                          \
    (rap_set_scanner_message(scanner, __VA_ARGS__), rap_first_failure((scanner)->status, failure))

void rap_set_scanner_message(rap_scanner *scanner, const char *format, ...) RAP_PRINTF(2);

static inline rap_status rap_first_failure(rap_status first, rap_status second)
{
    return first != RAP_SUCCESS ? first : second;
}

#endif

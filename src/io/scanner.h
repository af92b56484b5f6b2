/* Reads a text file, plain or gzip, word by word, so that lines may have any length. */
#ifndef RAP_IO_SCANNER_H
#define RAP_IO_SCANNER_H

#include "io/decimal.h"
#include "io/numbers.h"
#include "io/source.h"

enum { RAP_WORD_BYTES = 2048 }; /* enough for any double written out in full */

/* After a failure `status` stays set and the file seems to end, so a reader need only check it
 * last. */
typedef struct rap_scanner {
    rap_context *ctx; /* NULL if it sets no messages */
    rap_source *source;
    const char *path;
    locale_t locale;
    rap_status status;
    int64_t line;     /* from 1 */
    const char *next; /* in the source's current bytes */
    const char *stop; /* an end of line that counts as the end of the file, or NULL */
    const rap_powers_of_ten *powers;
    char word[RAP_WORD_BYTES];
} rap_scanner;

/* `scanner` is closed even if this fails. */
rap_status rap_scanner_open(rap_source *source, rap_scanner *scanner);
void rap_scanner_close(rap_scanner *scanner);

static inline bool rap_is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

/* Takes the next chunk, once `next` is at the end of the last. */
void rap_scanner_refill(rap_scanner *scanner);

/* The next character, not yet taken. */
static inline char rap_current(rap_scanner *scanner)
{
    if (!*scanner->next)
        rap_scanner_refill(scanner);
    return *scanner->next;
}

/* Skips blanks and gives the next character without taking it: '\n' for any end of line, and 0 for
 * the end of the file. */
static inline char rap_peek(rap_scanner *scanner)
{
    char c = 0;
    while (rap_is_blank(c = rap_current(scanner)))
        scanner->next++;
    if (c == '\r')
        return '\n';
    return c;
}

static inline bool rap_has_word(rap_scanner *scanner)
{
    const char first = rap_peek(scanner);
    return first && first != '\n';
}

/* Takes the line's next word into scanner->word; false at the end of the line. */
bool rap_next_word(rap_scanner *scanner);

/* Skips the rest of the line; false if the file ends with it. */
bool rap_next_line(rap_scanner *scanner);

/* These take the line's next word as a number. `what` names it in the message, as in "the row
 * index". */
rap_status rap_next_integer(rap_scanner *scanner, const char *what, int64_t *value);
rap_status rap_next_real(rap_scanner *scanner, const char *what, bool single, double *value);

/* As rap_next_word, but the end of the line is an error. */
rap_status rap_need_word(rap_scanner *scanner, const char *what);

/* Whole lines among the source's current bytes, which any thread can scan. A piece starts within
 * the line before its first, and stops at the end of its last. */
typedef struct rap_piece {
    const char *start, *stop;
} rap_piece;

enum { RAP_MAX_PIECES = RAP_MAX_CHUNKS_AHEAD };

/* Cuts the whole lines that follow the scanner's into pieces, and returns their number. */
int rap_cut_pieces(const rap_scanner *scanner, rap_piece pieces[RAP_MAX_PIECES]);

/* Starts a scanner that sets no messages and needs no closing. `line` is that of piece.start. */
void rap_scan_piece(const rap_scanner *whole, rap_piece piece, int64_t line, rap_scanner *scanner);

/* Fails with "path: line N: cause", unless the scanner has failed already. */
#define RAP_REFUSE(scanner, failure, ...)                                                          \
    (rap_set_scanner_message(scanner, __VA_ARGS__), rap_first_failure((scanner)->status, failure))

void rap_set_scanner_message(rap_scanner *scanner, const char *format, ...) RAP_PRINTF(2);

static inline rap_status rap_first_failure(rap_status first, rap_status second)
{
    return first != RAP_SUCCESS ? first : second;
}

#endif

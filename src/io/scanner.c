#include "io/scanner.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char LINE_ENDS[] = "\r\n";
static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
static const char NO_BREAK_SPACE[] = "\xC2\xA0";

void rap_set_scanner_message(rap_scanner *scanner, const char *format, ...)
{
    if (scanner->status != RAP_SUCCESS || !scanner->ctx)
        return;
    char cause[RAP_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    /* Text that was copied from a web page has these, and they cannot be seen in a message. */
    const bool has_hard_space = strstr(scanner->word, NO_BREAK_SPACE);
    rap_set_message(scanner->ctx, "%s: line %" PRId64 ": %s%s", scanner->path, scanner->line, cause,
                    has_hard_space ? "; a no-break space does not separate words" : "");
}

void rap_scanner_refill(rap_scanner *scanner)
{
    if (scanner->status == RAP_SUCCESS)
        scanner->status = rap_read_on(scanner->source);
    scanner->next = scanner->status == RAP_SUCCESS ? scanner->source->current.start : "";
}

rap_status rap_scanner_open(rap_source *source, rap_scanner *scanner)
{
    *scanner = (rap_scanner){source->arena.ctx, source, source->path, .line = 1,
                             .next = source->current.start};
    RAP_TRY(rap_expect_text(source));
    RAP_TRY(rap_open_c_locale(scanner->ctx, &scanner->locale));
    rap_powers_of_ten *powers = rap_allocate_host(&source->arena, 1, sizeof *powers);
    RAP_TRY(source->arena.status);
    rap_compute_powers_of_ten(powers);
    scanner->powers = powers;
    if (strncmp(scanner->next, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        scanner->next += strlen(BYTE_ORDER_MARK);
    return scanner->status;
}

void rap_scanner_close(rap_scanner *scanner)
{
    if (scanner->locale)
        freelocale(scanner->locale);
    scanner->locale = (locale_t)0;
}

static bool ends_line(char c)
{
    return c == '\n' || c == '\r' || c == 0;
}

bool rap_next_word(rap_scanner *scanner)
{
    size_t length = 0;
    for (char c = rap_peek(scanner); !ends_line(c) && !rap_is_blank(c); c = rap_current(scanner)) {
        if (length == RAP_WORD_BYTES - 1) {
            scanner->status = RAP_REFUSE(scanner, RAP_ERROR_FORMAT,
                                         "more than %zu characters come without a space", length);
            rap_scanner_refill(scanner);
            break;
        }
        scanner->word[length++] = c;
        scanner->next++;
    }
    scanner->word[length] = 0;
    return length > 0;
}

bool rap_next_line(rap_scanner *scanner)
{
    char end = 0;
    while (!ends_line(end = rap_current(scanner)))
        scanner->next += strcspn(scanner->next, LINE_ENDS);
    if (!end || scanner->next == scanner->stop)
        return false;
    scanner->next++;
    if (end == '\r' && rap_current(scanner) == '\n')
        scanner->next++;
    if (!rap_current(scanner))
        return false;
    scanner->line++;
    return true;
}

rap_status rap_need_word(rap_scanner *scanner, const char *what)
{
    return rap_next_word(scanner) ? RAP_SUCCESS
                                  : RAP_REFUSE(scanner, RAP_ERROR_FORMAT, "%s is missing", what);
}

static rap_status word_as_integer(rap_scanner *scanner, const char *what, int64_t *value)
{
    const rap_status status = rap_parse_integer(scanner->locale, scanner->word, value);
    if (status == RAP_SUCCESS)
        return status;
    if (status == RAP_ERROR_OVERFLOW)
        return RAP_REFUSE(scanner, status, "%s '%.60s' is too large for 64 bits", what,
                          scanner->word);
    const rap_wholeness found = rap_parse_whole_real(scanner->locale, scanner->word, value);
    if (found == RAP_WHOLE)
        return RAP_SUCCESS;
    return RAP_REFUSE(scanner, status, "%s '%.60s' %s", what, scanner->word,
                      found == RAP_NOT_WHOLE
                          ? "is not a whole number"
                          : "may have been rounded; write it as an integer, with all its digits");
}

static rap_status word_as_real(rap_scanner *scanner, const char *what, bool single, double *value)
{
    const rap_status status = rap_parse_real(scanner->locale, scanner->word, single, value);
    if (status == RAP_SUCCESS)
        return status;
    if (status == RAP_ERROR_OVERFLOW)
        return RAP_REFUSE(scanner, status, "%s '%.60s' is too large for %s precision", what,
                          scanner->word, single ? "single" : "double");
    return RAP_REFUSE(scanner, status, "%s '%.60s' is not a number%s", what, scanner->word,
                      strchr(scanner->word, ',')
                          ? "; numbers have a decimal point, and spaces between them"
                          : "");
}

/* Moves past a number that was converted where it lies, if it is a whole word. At the end of a
 * chunk the word may go on. */
static inline bool take_word(rap_scanner *scanner, const char *end)
{
    if (!end || !(rap_is_blank(*end) || *end == '\n' || *end == '\r') ||
        end - scanner->next >= RAP_WORD_BYTES)
        return false;
    scanner->next = end;
    return true;
}

rap_status rap_next_integer(rap_scanner *scanner, const char *what, int64_t *value)
{
    (void)rap_peek(scanner);
    if (take_word(scanner, rap_scan_digits(scanner->next, value)))
        return RAP_SUCCESS;
    RAP_TRY(rap_need_word(scanner, what));
    return word_as_integer(scanner, what, value);
}

rap_status rap_next_real(rap_scanner *scanner, const char *what, bool single, double *value)
{
    (void)rap_peek(scanner);
    if (take_word(scanner, rap_scan_decimal(scanner->powers, scanner->next, single, value)))
        return RAP_SUCCESS;
    RAP_TRY(rap_need_word(scanner, what));
    return word_as_real(scanner, what, single, value);
}

int rap_cut_pieces(const rap_scanner *scanner, rap_piece pieces[RAP_MAX_PIECES])
{
    if (scanner->status != RAP_SUCCESS)
        return 0;
    const char *start = scanner->next;
    const char *last = scanner->source->current.start + scanner->source->current.count;
    while (last > start && *last != '\n' && *last != '\r')
        last--;
    /* A CRLF is never split. */
    last -= last > start && last[-1] == '\r' && *last == '\n';
    int count = 0;
    for (; start < last && count < RAP_MAX_PIECES; start = pieces[count++].stop) {
        const char *stop =
            last - start > RAP_CHUNK_BYTES ? strpbrk(start + RAP_CHUNK_BYTES, LINE_ENDS) : last;
        pieces[count] = (rap_piece){start, stop - (stop[-1] == '\r' && *stop == '\n')};
    }
    return count;
}

void rap_scan_piece(const rap_scanner *whole, rap_piece piece, int64_t line, rap_scanner *scanner)
{
    *scanner = (rap_scanner){.locale = whole->locale,
                             .line = line,
                             .next = piece.start,
                             .stop = piece.stop,
                             .powers = whole->powers};
}

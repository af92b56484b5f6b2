#include "io/scanner.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
static const char NO_BREAK_SPACE[] = "\xC2\xA0";

void rap_set_scanner_message(rap_scanner *scanner, const char *format, ...)
{
    if (scanner->status != RAP_SUCCESS)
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

static void read_chunk(rap_scanner *scanner)
{
    if (scanner->status == RAP_SUCCESS)
        scanner->status = rap_read_on(scanner->source);
    scanner->next = scanner->status == RAP_SUCCESS ? scanner->source->current.start : "";
}

/* The next character, not yet taken. */
static inline char current(rap_scanner *scanner)
{
    if (!*scanner->next)
        read_chunk(scanner);
    return *scanner->next;
}

rap_status rap_scanner_open(rap_source *source, rap_scanner *scanner)
{
    *scanner = (rap_scanner){source->arena.ctx, source, source->path, .line = 1,
                             .next = source->current.start};
    RAP_TRY(rap_expect_text(source));
    RAP_TRY(rap_open_c_locale(scanner->ctx, &scanner->locale));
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

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

static bool ends_line(char c)
{
    return c == '\n' || c == '\r' || c == 0;
}

char rap_peek(rap_scanner *scanner)
{
    char c = 0;
    while (is_blank(c = current(scanner)))
        scanner->next++;
    if (c == '\r')
        return '\n';
    return c;
}

bool rap_next_word(rap_scanner *scanner)
{
    size_t length = 0;
    for (char c = rap_peek(scanner); !ends_line(c) && !is_blank(c); c = current(scanner)) {
        if (length == RAP_WORD_BYTES - 1) {
            scanner->status = RAP_REFUSE(scanner, RAP_ERROR_FORMAT,
                                         "more than %zu characters come without a space", length);
            read_chunk(scanner);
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
    while (!ends_line(end = current(scanner)))
        scanner->next++;
    if (!end)
        return false;
    scanner->next++;
    if (end == '\r' && current(scanner) == '\n')
        scanner->next++;
    if (!current(scanner))
        return false;
    scanner->line++;
    return true;
}

rap_status rap_word_as_integer(rap_scanner *scanner, const char *what, int64_t *value)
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

rap_status rap_word_as_real(rap_scanner *scanner, const char *what, bool single, double *value)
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

#include "session.h"
#include "program.h"

#include <stdarg.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

enum { DEFAULT_TERMINAL_WIDTH = 80 };

static const char ERASE_LINE[] = "\r\033[K";

void set_error(session *s, const char *format, ...)
{
    if (*s->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(s->error, sizeof s->error, format, arguments);
    va_end(arguments);
}

/* A file's name or contents must not steer the terminal. */
static void escape(const char *text, char *escaped, size_t bytes)
{
    size_t used = 0;
    for (; *text && used + sizeof "\\x00" <= bytes; text++) {
        const unsigned char c = (unsigned char)*text;
        used += (size_t)snprintf(escaped + used, bytes - used,
                                 c < ' ' || c == 0x7F ? "\\x%02x" : "%c", c);
    }
    escaped[used] = 0;
}

static void print_line(session *s, FILE *stream, const char *prefix, const char *text)
{
    char escaped[MESSAGE_BYTES];
    escape(text, escaped, sizeof escaped);
    clear_progress(s);
    (void)fprintf(stream, "%s%s\n", prefix, escaped);
    (void)fflush(stream);
}

void say(session *s, const char *format, ...)
{
    if (!s->report)
        return;
    char text[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    print_line(s, s->report, "", text);
}

void warn(session *s, const char *text)
{
    char prefix[MESSAGE_BYTES];
    (void)snprintf(prefix, sizeof prefix, "%s: ", program.name);
    if (is_leader(s))
        print_line(s, stderr, prefix, text);
}

void show_progress(session *s, const char *text)
{
    if (!s->on_terminal)
        return;
    struct winsize window = {0};
    (void)ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    char escaped[MESSAGE_BYTES];
    escape(text, escaped, sizeof escaped);
    /* A line that wraps could not be erased. */
    const int width = (window.ws_col ? window.ws_col : DEFAULT_TERMINAL_WIDTH) - 1;
    (void)fprintf(stderr, "%s%.*s", ERASE_LINE, width, escaped);
    s->shows_progress = true;
}

void clear_progress(session *s)
{
    if (s->shows_progress)
        (void)fputs(ERASE_LINE, stderr);
    s->shows_progress = false;
}

rap_value_type value_type(const session *s)
{
    if (!s->is_complex)
        return s->given.precision;
    return s->given.precision == RAP_VALUE_FLOAT ? RAP_VALUE_COMPLEX_FLOAT
                                                 : RAP_VALUE_COMPLEX_DOUBLE;
}

void keep_together(session *s, int64_t rows)
{
    int64_t divisor = s->group_rows;
    for (int64_t rest = rows; rest > 0;) {
        const int64_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    if (rows > 0)
        s->group_rows *= rows / divisor;
}

double clock_seconds(void)
{
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double seconds(const session *s)
{
    /* A failure is permanent, so the next call reports it. */
    (void)rap_context_synchronize(s->ctx);
    return clock_seconds();
}

/* One run of the command: its settings, its context, and how it speaks to the user. */
#ifndef RAP_TOOLS_SESSION_H
#define RAP_TOOLS_SESSION_H

#include "json_values.h"
#include "settings.h"

#include <inttypes.h>
#include <stdio.h>

enum { MESSAGE_BYTES = 8192 };

typedef struct session {
    settings given;
    rap_context *ctx;
    int rank, ranks;
    rap_status shared_failure; /* that the ranks have agreed on */
    int64_t group_rows;        /* no group of this many rows is split between ranks */
    bool is_complex;           /* an input is, so all are read as complex */
    bool prints_json;
    json_t *json;              /* printed last; NULL without --json, or if memory ran out */
    FILE *report;              /* for people; NULL under --json */
    bool on_terminal;          /* standard error is one */
    bool shows_progress;       /* a line of it is there now */
    char note[MESSAGE_BYTES];  /* what the library logged while it made the context */
    char error[MESSAGE_BYTES]; /* the first failure; if empty, the context's message is */
} session;

static inline bool is_leader(const session *s)
{
    return s->rank == 0;
}

#define PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Returns from the calling function if `call` fails. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const rap_status tried_ = (call);                                                          \
        if (tried_ != RAP_SUCCESS)                                                                 \
            return tried_;                                                                         \
    } while (0)

#define FAIL(s, status, ...) (set_error(s, __VA_ARGS__), (rap_status)(status))
#define BAD_USAGE(s, ...) FAIL(s, RAP_ERROR_INVALID_ARGUMENT, __VA_ARGS__)

void set_error(session *s, const char *format, ...) PRINTF(2);

static inline rap_status first_failure(rap_status first, rap_status second)
{
    return first != RAP_SUCCESS ? first : second;
}

/* If the library's call has failed, says which input it was about. */
static inline rap_status about(session *s, const char *name, rap_status status)
{
    if (status != RAP_SUCCESS)
        set_error(s, "%s: %s", name, rap_context_message(s->ctx));
    return status;
}

rap_value_type value_type(const session *s);

/* Makes s->group_rows a multiple of `rows`. */
void keep_together(session *s, int64_t rows);

/* A monotonic clock; and the same once the back end has finished its work. */
double clock_seconds(void);
double seconds(const session *s);

/* Each prints a line, with control characters escaped: of the report; on standard error; and, on a
 * terminal, one that the next replaces. */
void say(session *s, const char *format, ...) PRINTF(2);
void warn(session *s, const char *text);
void show_progress(session *s, const char *text);
void clear_progress(session *s);

#endif

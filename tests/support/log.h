/* A log callback that remembers what it was told. */
#ifndef RAP_TEST_LOG_H
#define RAP_TEST_LOG_H

#include "support/harness.h"

enum { LOG_BYTES = 8192 };

typedef struct test_log {
    int counts[RAP_LOG_TRACE + 1]; /* by level */
    char text[LOG_BYTES];          /* the messages since the last assert_logged, a line each */
} test_log;

/* Makes *log, and options for a context that writes to it. */
rap_context_options log_options(rap_log_level level, test_log **log);

/* Fails unless `text` was logged, and then forgets the messages. */
void assert_logged(test_log *log, const char *text);

#endif

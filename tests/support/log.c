#include "support/log.h"

#include <stdio.h>
#include <string.h>

static void record(void *user, rap_log_level level, const char *message)
{
    test_log *log = user;
    const size_t used = strlen(log->text);
    log->counts[level]++;
    (void)snprintf(log->text + used, sizeof log->text - used, "%s\n", message);
}

rap_context_options log_options(rap_log_level level, test_log **log)
{
    *log = new_array(1, sizeof **log);
    return (rap_context_options){.struct_size = sizeof(rap_context_options),
                                 .log = record,
                                 .log_user = *log,
                                 .log_level = level};
}

void assert_logged(test_log *log, const char *text)
{
    ck_assert_msg(strstr(log->text, text), "\"%s\" is not in the log: %.500s", text, log->text);
    log->text[0] = '\0';
}

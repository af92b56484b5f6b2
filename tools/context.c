#include "context.h"
#include "program.h"
#include "ranks.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void on_log(void *user, rap_log_level level, const char *message)
{
    session *s = user;
    if (!s->ctx)
        (void)snprintf(s->note, sizeof s->note, "%s", message);
    else if (level == RAP_LOG_PROGRESS)
        show_progress(s, message);
    else if (level != RAP_LOG_ERROR && (s->given.verbose || s->given.trace))
        warn(s, message);
}

static rap_status report_backend(session *s)
{
    rap_context_report report = {.struct_size = sizeof report};
    TRY(rap_context_get_report(s->ctx, &report));
    if (report.backend == RAP_BACKEND_CPU && *s->note)
        say(s, "%s", s->note);
    say(s, "backend: %s (%s)", rap_backend_name((int)report.backend), report.device_name);
    put_member(&s->json, "backend", text_value(rap_backend_name((int)report.backend)));
    put_member(&s->json, "device", text_value(report.device_name));
    put_member(&s->json, "threads", json_integer(report.threads));
    if (program.uses_mpi) {
        say(s, "ranks: %d", s->ranks);
        put_member(&s->json, "ranks", json_integer(s->ranks));
    }
    return RAP_SUCCESS;
}

rap_status open_session(session *s, rap_backend backend)
{
    const char *terminal = getenv("TERM");
    s->on_terminal =
        is_leader(s) && isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    const rap_context_options options = {
        .struct_size = sizeof options,
        .backend = backend,
        .threads = s->given.threads,
        .log = on_log,
        .log_user = s,
        .log_level = s->given.trace ? RAP_LOG_TRACE : RAP_LOG_PROGRESS,
        .device = program.uses_mpi ? RAP_DEVICE_BY_RANK : RAP_DEVICE_CURRENT,
    };
    rap_context *ctx = NULL;
    const rap_status status = create_context(s, &options, &ctx);
    if (status != RAP_SUCCESS)
        return FAIL(s, status, "%s", *s->note ? s->note : rap_status_string(status));
    s->ctx = ctx;
    return report_backend(s);
}

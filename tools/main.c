/* The commands rapamg and rapamg-mpi. docs/command.md is their manual. */
#include "arguments.h"
#include "commands.h"
#include "descriptors.h"
#include "flags.h"
#include "help.h"
#include "outputs.h"
#include "overwrites.h"
#include "program.h"
#include "ranks.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_DONE, EXIT_NOT_CONVERGED, EXIT_BAD_INPUT, EXIT_NO_RESOURCES };

static int exit_status_of(rap_status status)
{
    switch (status) {
    case RAP_SUCCESS:
        return EXIT_DONE;
    case RAP_ERROR_NOT_CONVERGED:
        return EXIT_NOT_CONVERGED;
    case RAP_ERROR_OUT_OF_MEMORY:
    case RAP_ERROR_NO_DEVICE:
    case RAP_ERROR_DEVICE:
        return EXIT_NO_RESOURCES;
    default:
        return EXIT_BAD_INPUT;
    }
}

static rap_status run(session *s, int argc, char **argv)
{
    rap_status parsed = agree(s, parse_arguments(s, argc, argv));
    if (parsed == RAP_SUCCESS)
        parsed = check_same_arguments(s, argc, argv);
    if (s->given.help && parsed == RAP_SUCCESS) {
        if (is_leader(s))
            print_help(s->given.command);
        return RAP_SUCCESS;
    }
    s->prints_json = s->given.json && is_leader(s);
    s->json = s->prints_json ? json_object() : NULL;
    if (s->prints_json && !s->json)
        return FAIL(s, RAP_ERROR_OUT_OF_MEMORY, "out of memory");
    TRY(parsed);
    if (!reserve_standard_descriptors())
        return FAIL(s, RAP_ERROR_FILE, "standard input, output or error is closed");
    if (is_leader(s))
        TRY(check_outputs(s));
    if (s->given.version) {
        say(s, "%s %s", program.name, rap_version());
        put_member(&s->json, "version", text_value(rap_version()));
        return RAP_SUCCESS;
    }
    if (is_leader(s))
        TRY(refuse_overwrites(s, s->given.command->bit == SOLVE));
    return s->given.command->run(s);
}

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

/* The library's message ends with the index type that would fit; a user needs its flag. */
static void add_index_hint(session *s)
{
    static const char *const hints[][2] = {{"RAP_INDEX_MIXED", "--index mixed"},
                                           {"RAP_INDEX_64", "--index 64"}};
    const size_t used = strlen(s->error);
    for (size_t i = 0; i < COUNT(hints); i++)
        if (ends_with(s->error, hints[i][0]))
            (void)snprintf(s->error + used, sizeof s->error - used, " (%s)", hints[i][1]);
}

/* False if memory ran out; the object then says only that. */
static bool print_json(const session *s)
{
    const bool is_whole = write_json(stdout, s->json, 0);
    (void)puts(is_whole ? "" : "{\"error\": \"out of memory\"}");
    return is_whole;
}

static rap_status finish(session *s, rap_status status)
{
    clear_progress(s);
    if (status != RAP_SUCCESS) {
        set_error(s, "%s", rap_context_message(s->ctx));
        if (status == RAP_ERROR_OVERFLOW)
            add_index_hint(s);
        warn(s, s->error);
        put_member(&s->json, "error", text_value(s->error));
    }
    if (s->prints_json && !print_json(s) && status != RAP_ERROR_OUT_OF_MEMORY) {
        warn(s, "out of memory");
        status = RAP_ERROR_OUT_OF_MEMORY;
    }
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    warn(s, "cannot write to standard output");
    return exit_status_of(status) == EXIT_NO_RESOURCES ? status : RAP_ERROR_FILE;
}

/* NULL once main has its own exit status. */
static session *unfinished;

/* libgomp calls exit(1) when it cannot start a thread, and 1 would read as "not converged". Other
 * ranks may be anywhere, so this one speaks for itself. */
static void finish_after_forced_exit(void)
{
    if (!unfinished)
        return;
    unfinished->rank = 0;
    set_error(unfinished, "cannot start threads: the OpenMP runtime ended the run; try fewer with "
                          "--threads, or raise the limits on processes and memory");
    abort_ranks(exit_status_of(finish(unfinished, RAP_ERROR_OUT_OF_MEMORY)));
}

int main(int argc, char **argv)
{
    /* A limit on file sizes then fails the write, which cleans up after itself. */
    (void)signal(SIGXFSZ, SIG_IGN);
    session s = {.group_rows = 1};
    start_ranks(&s, &argc, &argv);
    unfinished = &s;
    (void)atexit(finish_after_forced_exit);
    const rap_status status = finish(&s, agree(&s, run(&s, argc, argv)));
    unfinished = NULL;
    json_decref(s.json);
    rap_context_destroy(s.ctx);
    release_arguments(&s.given);
    return stop_ranks(exit_status_of(status));
}

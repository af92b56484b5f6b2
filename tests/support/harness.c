#include "support/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct kept {
    struct kept *older;
    void *object;
    void (*release)(void *);
} kept;

static _Thread_local kept *newest;
static _Thread_local size_t kept_count;

void check_status(const rap_context *ctx, rap_status status, rap_status expected, const char *text,
                  const char *call, const char *file, int line)
{
    const char *message = ctx ? rap_context_message(ctx) : "";
    if (status != expected || !strstr(message, text))
        ck_abort_msg("%s:%d: %s gave \"%s\" (%s), not \"%s\" (%s)", file, line, call,
                     rap_status_string(status), status == RAP_SUCCESS ? "" : message,
                     rap_status_string(expected), text);
}

static void release_everything(void)
{
    release_to(0);
}

TCase *add_case(Suite *suite, const char *name)
{
    TCase *tests = tcase_create(name);
    /* Check skips the teardown of a failed test, so the next setup makes up for it. */
    tcase_add_checked_fixture(tests, release_everything, release_everything);
    suite_add_tcase(suite, tests);
    return tests;
}

static bool variable_is(const char *name, const char *value)
{
    const char *set = getenv(name);
    return set && strcmp(set, value) == 0;
}

rap_backend test_backend(void)
{
    return variable_is("RAP_TEST_BACKEND", "gpu") ? RAP_BACKEND_GPU : RAP_BACKEND_CPU;
}

rap_memory test_memory(void)
{
    return test_backend() == RAP_BACKEND_GPU ? RAP_MEMORY_DEVICE : RAP_MEMORY_HOST;
}

bool test_is_small(void)
{
    return variable_is("RAP_TEST_SMALL", "1");
}

const char *shared_path(const char *relative)
{
    const char *set = getenv("RAP_SHARED_DIR");
    const char *folder = set ? set : RAP_TEST_SHARED_DIR;
    if (access(folder, F_OK) != 0) {
        ck_assert_msg(!variable_is("CI", "true"), "CI needs %s, but there is no folder %s",
                      relative, folder);
        printf("skipped %s: there is no folder %s\n", relative, folder);
        return NULL;
    }
    char *path = NULL;
    ck_assert_int_ge(asprintf(&path, "%s/%s", folder, relative), 0);
    return keep(path, free);
}

void *keep(void *object, void (*release)(void *))
{
    kept *entry = malloc(sizeof *entry);
    if (!entry)
        abort();
    *entry = (kept){newest, object, release};
    newest = entry;
    kept_count++;
    return object;
}

size_t keep_mark(void)
{
    return kept_count;
}

void release_to(size_t mark)
{
    while (kept_count > mark) {
        const kept entry = *newest;
        free(newest);
        newest = entry.older;
        kept_count--;
        entry.release(entry.object);
    }
}

void *new_array(int64_t count, size_t size)
{
    void *array = calloc(count > 0 ? (size_t)count : 1, size);
    if (!array)
        abort();
    return keep(array, free);
}

typedef struct watched_context {
    rap_context *ctx;
    int64_t first_bytes;
} watched_context;

static void release_context(void *object)
{
    const watched_context *watched = object;
    const int64_t leaked = context_report(watched->ctx).bytes - watched->first_bytes;
    rap_context_destroy(watched->ctx);
    if (leaked)
        ck_abort_msg("a context still held %lld bytes of its objects", (long long)leaked);
}

rap_context *keep_context(rap_context *ctx)
{
    watched_context *watched = new_array(1, sizeof *watched);
    *watched = (watched_context){ctx, context_report(ctx).bytes};
    keep(watched, release_context);
    return ctx;
}

rap_context *new_context_with(rap_context_options options)
{
    rap_context *ctx = NULL;
    options.struct_size = sizeof options;
    if (options.backend == RAP_BACKEND_AUTO)
        options.backend = test_backend();
    ASSERT_OK(NULL, rap_context_create_with(&options, &ctx));
    return keep_context(ctx);
}

rap_context *new_context(void)
{
    return new_context_with((rap_context_options){0});
}

rap_context *new_threaded_context(int threads)
{
    return new_context_with((rap_context_options){.threads = threads});
}

rap_context_report context_report(rap_context *ctx)
{
    rap_context_report report = {.struct_size = sizeof report};
    ASSERT_OK(ctx, rap_context_get_report(ctx, &report));
    return report;
}

void assert_only_numeric_work(rap_context *ctx, rap_context_report before)
{
    const rap_context_report after = context_report(ctx);
    ck_assert_int_eq(after.allocations, before.allocations);
    ck_assert_int_eq(after.symbolic_passes, before.symbolic_passes);
}

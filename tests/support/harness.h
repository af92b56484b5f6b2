/* What every Check program shares. A program defines test_suite, and main.c runs it in one process,
 * because neither a GPU runtime nor OpenMP survives a fork. The environment steers it:
 *
 *   RAP_TEST_BACKEND  cpu (the default) or gpu; without a GPU the program exits 77
 *   RAP_TEST_SMALL    1 shrinks sizes and repetitions, for emulators and sanitizers
 *   RAP_SHARED_DIR    the folder of test data; default: ../shared beside the source tree
 *   CI                true makes a test fail, not skip, if that folder is missing
 *   CK_RUN_CASE       Check's own: run one case alone
 *
 * Whatever a support function returns is kept: it is released, newest first, when the test ends. */
#ifndef RAP_TEST_HARNESS_H
#define RAP_TEST_HARNESS_H

#include <check.h>
#include <rapamg/rapamg.h>
#include <stdbool.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* Fail with the call's text, its status and the context's message. `ctx` may be NULL. */
#define ASSERT_OK(ctx, call) check_status(ctx, call, RAP_SUCCESS, "", #call, __FILE__, __LINE__)
/* The message must contain `text`. */
#define ASSERT_STATUS(ctx, call, status, text)                                                     \
    check_status(ctx, call, status, text, #call, __FILE__, __LINE__)

void check_status(const rap_context *ctx, rap_status status, rap_status expected, const char *text,
                  const char *call, const char *file, int line);

/* Results must have the same bits at each of these. */
static const int THREAD_COUNTS[] = {1, 2, 5};

/* Defined by each program. */
Suite *test_suite(void);

/* Adds a case whose tests release what they kept. */
TCase *add_case(Suite *suite, const char *name);

rap_backend test_backend(void);
/* Where the back end under test computes. */
rap_memory test_memory(void);
bool test_is_small(void);
/* `small` under RAP_TEST_SMALL, else `full`. */
static inline int test_size(int full, int small)
{
    return test_is_small() ? small : full;
}

/* The path of a file or folder in the test data. Without that data it prints a skip and returns
 * NULL, or in CI fails the test. */
const char *shared_path(const char *relative);

/* Each thread has its own list of kept objects. */
void *keep(void *object, void (*release)(void *));
/* For loops: release_to releases all that was kept after keep_mark. */
size_t keep_mark(void);
void release_to(size_t mark);

/* Zeroed host memory; never NULL. */
void *new_array(int64_t count, size_t size);

/* A context on the back end under test. On release it must hold no more than it did at first. */
rap_context *new_context(void);
rap_context *new_context_with(rap_context_options options);
rap_context *new_threaded_context(int threads);
rap_context *keep_context(rap_context *ctx);
rap_context_report context_report(rap_context *ctx);

/* Fails if the context has allocated or worked on a pattern since `before`. */
void assert_only_numeric_work(rap_context *ctx, rap_context_report before);

#endif

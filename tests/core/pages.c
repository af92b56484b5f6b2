/* The default allocator's large buffers, which are mapped. */
#include "core/suite.h"
#include "support/objects.h"

#include <rapamg/problems.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int64_t MEGABYTE = 1 << 20;

/* A figure of /proc/self/status, in bytes. */
static int64_t process_bytes(const char *name)
{
    FILE *status = fopen("/proc/self/status", "r");
    ck_assert_ptr_nonnull(status);
    char line[256];
    int64_t bytes = -1;
    while (fgets(line, sizeof line, status))
        if (strncmp(line, name, strlen(name)) == 0)
            bytes = 1024 * strtoll(line + strlen(name), NULL, 10);
    (void)fclose(status);
    return bytes;
}

/* Whether the system counts this process's resident peak afresh from now on. */
static bool reset_resident_peak(void)
{
    FILE *file = fopen("/proc/self/clear_refs", "w");
    if (!file)
        return false;
    const bool is_written = fputs("5", file) >= 0;
    return fclose(file) == 0 && is_written;
}

static void *allocate_plainly(void *user, size_t bytes, rap_memory memory)
{
    (void)user;
    (void)memory;
    return aligned_alloc(64, (bytes + 63) / 64 * 64);
}

static void release_plainly(void *user, void *buffer, size_t bytes, rap_memory memory)
{
    (void)user;
    (void)bytes;
    (void)memory;
    free(buffer);
}

static rap_matrix *new_problem(rap_context *ctx)
{
    rap_matrix *a = NULL;
    ASSERT_OK(ctx, rap_problem_generate(ctx, "poisson7:80", NULL, &a));
    return keep_matrix(a);
}

/* Of a hierarchy that is built, rebuilt and updated. */
static uint64_t hash_of_coarse_levels(rap_context *ctx)
{
    const rap_matrix *a = new_problem(ctx);
    rap_amg *amg = NULL;
    ASSERT_OK(ctx, rap_amg_setup(ctx, a, NULL, &amg));
    ASSERT_OK(ctx, rap_amg_update(amg, a, RAP_REUSE_REBUILD));
    ASSERT_OK(ctx, rap_amg_update(amg, a, RAP_REUSE_GALERKIN));
    rap_level_report level = {.struct_size = sizeof level};
    ASSERT_OK(ctx, rap_amg_get_level(amg, 2, &level));
    const uint64_t hash = hash_matrix(0, level.a);
    rap_amg_destroy(amg);
    return hash;
}

START_TEST(mapped_pages_give_the_bits_of_the_callers_allocator)
{
    const rap_context_options hooks = {
        .struct_size = sizeof hooks, .allocate = allocate_plainly, .release = release_plainly};
    ck_assert_uint_eq(hash_of_coarse_levels(new_context()),
                      hash_of_coarse_levels(new_context_with(hooks)));
}

START_TEST(buffers_around_a_huge_page_hold_their_values)
{
    rap_context *ctx = new_context();
    for (int64_t length = MEGABYTE / 4 - 17; length <= MEGABYTE / 4 + 1; length += 9) {
        const int64_t n = _i * MEGABYTE / 4 + length;
        number *values = new_array(n, sizeof *values);
        values[0] = values[n - 1] = 1;
        const rap_vector *v = new_vector(ctx, RAP_VALUE_DOUBLE, n, values, COPY_HOST);
        ck_assert_uint_eq(hash_values(0, read_dense(v), n), hash_values(0, values, n));
    }
}

/* The slack is for malloc's own holdings. */
START_TEST(resident_pages_stay_within_the_reported_bytes)
{
    const int64_t slack = 16 * MEGABYTE;
    rap_context *ctx = new_threaded_context(2);
    const rap_matrix *a = new_problem(ctx);
    if (!reset_resident_peak())
        return;
    const int64_t others = process_bytes("VmRSS:") - context_report(ctx).bytes;
    rap_amg *amg = NULL;
    ASSERT_OK(ctx, rap_amg_setup(ctx, a, NULL, &amg));
    ASSERT_OK(ctx, rap_amg_update(amg, a, RAP_REUSE_REBUILD));
    ck_assert_int_le(process_bytes("VmHWM:") - others, context_report(ctx).peak_bytes + slack);
    ck_assert_int_le(process_bytes("VmRSS:") - others, context_report(ctx).bytes + slack);
    rap_amg_destroy(amg);
    ck_assert_int_le(process_bytes("VmRSS:") - others, context_report(ctx).bytes + slack);
}

void add_page_tests(TCase *tests)
{
    if (test_backend() != RAP_BACKEND_CPU)
        return;
    tcase_add_loop_test(tests, buffers_around_a_huge_page_hold_their_values, 0, 2);
    if (test_is_small())
        return;
    tcase_add_test(tests, mapped_pages_give_the_bits_of_the_callers_allocator);
    if (!RAP_TEST_SANITIZED)
        tcase_add_test(tests, resident_pages_stay_within_the_reported_bytes);
}

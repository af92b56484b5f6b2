/* The emulator runs right kernels rightly, and exposes planted faults. */
#include "emulator/planted_kernels.h"
#include "support/harness.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BLOCKS = 3, ITEMS = BLOCKS * PLANTED_THREADS, BYTES = ITEMS * sizeof(uint32_t) };

typedef enum outcome { RIGHT, WRONG, REPORTED } outcome;

static const char *const widths[] = {"32", "64"};

static const outcome outcome_of_fault[PLANTED_KERNELS][COUNT(widths)] = {
    [MISSING_GROUP_BARRIER] = {WRONG, WRONG},
    [MISSING_BLOCK_BARRIER] = {WRONG, WRONG},
    [SHUFFLE_AS_IF_32_LANES] = {RIGHT, REPORTED},
    [BALLOT_AS_IF_32_LANES] = {RIGHT, WRONG},
    [SHUFFLE_IN_PART_OF_GROUP] = {REPORTED, REPORTED},
    [GROUPS_AT_DIFFERENT_BARRIERS] = {REPORTED, REPORTED},
    [SHARED_MEMORY_NOT_CLEARED] = {WRONG, WRONG},
};

static void free_on_device(void *block)
{
    hipFree(block);
}

static uint32_t *device_zeros(size_t bytes)
{
    void *block = NULL;
    ck_assert_int_eq(hipMalloc(&block, bytes), hipSuccess);
    ck_assert_int_eq(hipMemsetAsync(block, 0, bytes, NULL), hipSuccess);
    return keep(block, free_on_device);
}

/* Asserts nothing, so that any thread may call it. */
static outcome outcome_of(planted_kernel kernel, bool faulty, uint32_t *out)
{
    uint32_t results[ITEMS];
    if (hipMemsetAsync(out, 0, BYTES, NULL) != hipSuccess ||
        run_planted(kernel, faulty, BLOCKS, out) != hipSuccess ||
        hipMemcpy(results, out, BYTES, hipMemcpyDeviceToHost) != hipSuccess)
        return REPORTED;
    for (uint32_t i = 0; i < ITEMS; i++)
        if (results[i] != i)
            return WRONG;
    return RIGHT;
}

START_TEST(a_planted_fault_shows_and_its_repair_passes)
{
    uint32_t *out = device_zeros(BYTES);
    for (int width = 0; width < COUNT(widths); width++) {
        setenv("RAP_EMULATED_WAVE", widths[width], 1);
        ck_assert_int_eq(outcome_of((planted_kernel)_i, true, out), outcome_of_fault[_i][width]);
        ck_assert_int_eq(outcome_of((planted_kernel)_i, false, out), RIGHT);
    }
}
END_TEST

/* Returns `out` if all went well. */
static void *run_every_kernel(void *out)
{
    for (int run = 0; run < 50 * PLANTED_KERNELS; run++)
        if (outcome_of((planted_kernel)(run % PLANTED_KERNELS), false, out) != RIGHT)
            return NULL;
    return out;
}

START_TEST(host_threads_launch_side_by_side)
{
    pthread_t threads[4];
    for (int t = 0; t < COUNT(threads); t++)
        ck_assert_int_eq(pthread_create(&threads[t], NULL, run_every_kernel, device_zeros(BYTES)),
                         0);
    int passed = 0;
    for (int t = 0; t < COUNT(threads); t++) {
        void *result = NULL;
        passed += pthread_join(threads[t], &result) == 0 && result;
    }
    ck_assert_int_eq(passed, COUNT(threads));
}
END_TEST

START_TEST(every_thread_of_the_largest_block_runs_once)
{
    uint32_t counts[2 * 1024];
    uint32_t *out = device_zeros(sizeof counts);
    ck_assert_int_eq(run_increment(2, 1024, 48 << 10, 0, out), hipSuccess);
    ck_assert_int_eq(hipMemcpy(counts, out, sizeof counts, hipMemcpyDeviceToHost), hipSuccess);
    for (int i = 0; i < COUNT(counts); i++)
        ck_assert_uint_eq(counts[i], 1);
}
END_TEST

START_TEST(launches_past_a_limit_are_refused)
{
    ck_assert_int_eq(run_increment(1, 1024 + 32, 0, 0, NULL), hipErrorInvalidConfiguration);
    ck_assert_int_eq(run_increment(1, 48, 0, 0, NULL), hipErrorInvalidConfiguration);
    ck_assert_int_eq(run_increment(0, 32, 0, 0, NULL), hipErrorInvalidConfiguration);
    ck_assert_int_eq(run_increment(1 << 22, 1024, 0, 0, NULL), hipErrorInvalidConfiguration);
    ck_assert_int_eq(run_increment(1, 32, (48 << 10) + 1, 0, NULL), hipErrorInvalidConfiguration);
}
END_TEST

START_TEST(copies_are_checked_against_the_real_spaces)
{
    uint32_t host[ITEMS + 1] = {0};
    uint32_t *device = device_zeros(BYTES);
    ck_assert_int_eq(hipMemcpy(device, host, BYTES, hipMemcpyHostToDevice), hipSuccess);
    ck_assert_int_eq(hipMemcpy(device, host, BYTES, hipMemcpyDeviceToHost), hipErrorInvalidValue);
    ck_assert_int_eq(hipMemcpy(device, host, BYTES, hipMemcpyHostToHost), hipErrorInvalidValue);
    ck_assert_int_eq(hipMemcpy(device, host, 4, hipMemcpyDeviceToDevice), hipErrorInvalidValue);
    ck_assert_int_eq(hipMemcpy(host, device, BYTES + 1, hipMemcpyDeviceToHost),
                     hipErrorInvalidValue);
    ck_assert_int_eq(hipMemsetAsync(host, 0, BYTES, NULL), hipErrorInvalidValue);
    ck_assert_int_eq(hipFree(device + 1), hipErrorInvalidValue);
    ck_assert_int_eq(hipGetLastError(), hipErrorInvalidValue);
    ck_assert_int_eq(hipGetLastError(), hipSuccess);
}
END_TEST

START_TEST(a_primitive_needs_the_scratch_it_asked_for)
{
    uint32_t *data = device_zeros(BYTES);
    ck_assert_int_eq(run_scan(data, ITEMS, 0), hipSuccess);
    ck_assert_int_eq(run_scan(data, ITEMS, 1), hipErrorInvalidValue);
    ck_assert_int_eq(run_scan(data, ITEMS + 1, 0), hipErrorInvalidValue);
}
END_TEST

#ifdef __SANITIZE_ADDRESS__
static int increment_on_device(uint32_t *out, int shift)
{
    return run_increment(BLOCKS, PLANTED_THREADS, 0, shift, out) != hipSuccess;
}

static int increment_on_host(uint32_t *out, int at)
{
    out[at]++;
    return 0;
}

/* Runs in a child, whose report is not shown. */
static bool survives(int (*access)(uint32_t *, int), uint32_t *out, int argument)
{
    const pid_t child = fork();
    if (child == 0) {
        close(STDERR_FILENO);
        _exit(access(out, argument));
    }
    int status = 0;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    return status == 0;
}

START_TEST(a_lane_that_leaves_its_array_is_stopped)
{
    uint32_t *out = device_zeros(BYTES);
    ck_assert(survives(increment_on_device, out, 0));
    ck_assert(!survives(increment_on_device, out, 1));
    ck_assert(!survives(increment_on_device, out, -1));
}
END_TEST

START_TEST(host_code_that_touches_device_memory_is_stopped)
{
    ck_assert(survives(increment_on_host, new_array(ITEMS, sizeof(uint32_t)), 7));
    ck_assert(!survives(increment_on_host, device_zeros(BYTES), 7));
}
END_TEST
#endif

Suite *test_suite(void)
{
    setenv("RAP_EMULATED_GUARD", "1", 1);
    Suite *suite = suite_create("emulator");
    TCase *tests = add_case(suite, "emulator");
    tcase_add_loop_test(tests, a_planted_fault_shows_and_its_repair_passes, 0, PLANTED_KERNELS);
    tcase_add_test(tests, host_threads_launch_side_by_side);
    tcase_add_test(tests, every_thread_of_the_largest_block_runs_once);
    tcase_add_test(tests, launches_past_a_limit_are_refused);
    tcase_add_test(tests, copies_are_checked_against_the_real_spaces);
    tcase_add_test(tests, a_primitive_needs_the_scratch_it_asked_for);
#ifdef __SANITIZE_ADDRESS__
    tcase_add_test(tests, a_lane_that_leaves_its_array_is_stopped);
    tcase_add_test(tests, host_code_that_touches_device_memory_is_stopped);
#endif
    return suite;
}

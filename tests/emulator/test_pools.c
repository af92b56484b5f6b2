/* The default allocator, on pools with the habits of ROCm's releases. */
#include "emulator/emulated_runtime.h"
#include "support/harness.h"

enum { MIB = 1 << 20, DEVICE_MIB = 128 };

static void restore_settings(void *settings)
{
    *emulated_memory_settings() = *(emulated_memory *)settings;
}

static rap_context *new_small_device(emulated_memory habits)
{
    emulated_memory *before = new_array(1, sizeof *before);
    *before = *emulated_memory_settings();
    keep(before, restore_settings);
    habits.bytes = (size_t)DEVICE_MIB * MIB;
    *emulated_memory_settings() = habits;
    return new_context_with((rap_context_options){.backend = RAP_BACKEND_GPU});
}

static rap_status allocate_and_release(rap_context *ctx, int mib)
{
    rap_vector *vector = NULL;
    const int64_t length = (int64_t)mib * MIB / (int64_t)sizeof(double);
    const rap_status status = rap_vector_create(ctx, RAP_VALUE_DOUBLE, length, &vector);
    rap_vector_destroy(vector);
    return status;
}

/* The whole MiB that the device lacks once a buffer has been released and the queue is idle. */
static int kept_after(rap_context *ctx, int mib)
{
    ASSERT_OK(ctx, allocate_and_release(ctx, mib));
    ASSERT_OK(ctx, rap_context_synchronize(ctx));
    return (int)(emulated_bytes_taken() / MIB);
}

START_TEST(a_pool_that_matches_sizes_keeps_a_released_buffer_and_reuses_it)
{
    rap_context *ctx = new_small_device((emulated_memory){0});
    const int kept = kept_after(ctx, 4);
    ck_assert_int_ge(kept, 4);
    ck_assert_int_eq(kept_after(ctx, 4), kept);
}

START_TEST(a_pool_keeps_at_most_an_eighth_of_the_device)
{
    rap_context *ctx = new_small_device((emulated_memory){0});
    for (int mib = 2; mib < DEVICE_MIB / 2; mib *= 2)
        ck_assert_int_le(kept_after(ctx, mib), DEVICE_MIB / 8);
}

START_TEST(a_pool_that_wastes_large_buffers_on_small_requests_keeps_none)
{
    rap_context *ctx = new_small_device((emulated_memory){.reuses_any_larger_buffer = true});
    ck_assert_int_eq(kept_after(ctx, 4), 0);
}

START_TEST(free_buffers_make_room_when_memory_runs_out)
{
    rap_context *ctx = new_small_device((emulated_memory){.hides_lack_of_memory = _i == 1});
    ck_assert_int_ge(kept_after(ctx, 12), 12);
    ASSERT_OK(ctx, allocate_and_release(ctx, 60));
    ASSERT_OK(ctx, allocate_and_release(ctx, DEVICE_MIB - 1));
    ASSERT_STATUS(ctx, allocate_and_release(ctx, DEVICE_MIB + 1), RAP_ERROR_OUT_OF_MEMORY, "");
    ASSERT_OK(ctx, allocate_and_release(ctx, 1));
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("pools");
    TCase *tests = add_case(suite, "pool");
    tcase_add_test(tests, a_pool_that_matches_sizes_keeps_a_released_buffer_and_reuses_it);
    tcase_add_test(tests, a_pool_keeps_at_most_an_eighth_of_the_device);
    tcase_add_test(tests, a_pool_that_wastes_large_buffers_on_small_requests_keeps_none);
    tcase_add_loop_test(tests, free_buffers_make_room_when_memory_runs_out, 0, 2);
    return suite;
}

/* The library beside another thread of the program that uses the same GPU. */
#include "faults/neighbour.h"

#if defined(RAP_GPU_CUDA) || defined(RAP_GPU_HIP)
#include "support/hierarchy.h"
#include "support/problems.h"

#include <pthread.h>
#include <stdatomic.h>

#ifdef RAP_GPU_CUDA
#include <cuda_runtime_api.h>
#define GPU(name) cuda##name
#else
#include <hip/hip_runtime_api.h>
#define GPU(name) hip##name
#endif

typedef struct neighbour {
    pthread_t thread;
    atomic_bool must_stop;
    atomic_long waits, failures;
} neighbour;

static void *keep_synchronizing(void *object)
{
    neighbour *self = object;
    while (!self->must_stop) {
        self->failures += GPU(DeviceSynchronize)() != GPU(Success);
        self->waits++;
    }
    return NULL;
}

static void stop_neighbour(void *object)
{
    neighbour *other = object;
    other->must_stop = true;
    (void)pthread_join(other->thread, NULL);
}

static neighbour *start_neighbour(void)
{
    neighbour *other = new_array(1, sizeof *other);
    ck_assert_int_eq(pthread_create(&other->thread, NULL, keep_synchronizing, other), 0);
    return keep(other, stop_neighbour);
}

/* A hash of the hierarchy and of one cycle, which needs three levels to record a graph. */
static uint64_t set_up_and_apply(rap_context *ctx, host_matrix a, matrix_form form)
{
    const size_t mark = keep_mark();
    const hierarchy h = new_hierarchy(ctx, a, form, (rap_amg_options){0});
    ck_assert_int_ge(amg_report(h.amg).levels, 3);
    const uint64_t hash = fingerprint(&h);
    release_to(mark);
    return hash;
}

START_TEST(setups_beside_a_thread_that_synchronizes_the_device_disturb_neither)
{
    const hierarchy alone = new_plain_hierarchy(diffusion(64, 0), (rap_amg_options){0});
    const uint64_t expected = fingerprint(&alone);
    const neighbour *other = start_neighbour();
    for (int setup = 0; setup < test_size(200, 10); setup++)
        ck_assert_uint_eq(set_up_and_apply(alone.ctx, alone.a, alone.form), expected);
    ck_assert_int_gt(other->waits, 0);
    ck_assert_int_eq(other->failures, 0);
}

void add_neighbour_tests(Suite *suite)
{
    if (test_backend() == RAP_BACKEND_GPU)
        tcase_add_test(add_case(suite, "neighbour"),
                       setups_beside_a_thread_that_synchronizes_the_device_disturb_neither);
}
#else
void add_neighbour_tests(Suite *suite)
{
    (void)suite;
}
#endif

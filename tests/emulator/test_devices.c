/* The choice among a node's devices. */
#include "emulator/emulated_runtime.h"
#include "support/harness.h"

#include <stdlib.h>

static const char *const PLACES[] = {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                                     "MV2_COMM_WORLD_LOCAL_RANK", "PALS_LOCAL_RANKID",
                                     "SLURM_LOCALID"};

static void forget_launchers(void)
{
    for (int k = 0; k < COUNT(PLACES); k++)
        (void)unsetenv(PLACES[k]);
}

/* The current device after making a context while device 2 is current. */
static int device_taken(rap_backend backend, rap_device_choice choice)
{
    int device = -1;
    ck_assert_int_eq(hipSetDevice(2), hipSuccess);
    (void)new_context_with((rap_context_options){.backend = backend, .device = choice});
    ck_assert_int_eq(hipGetDevice(&device), hipSuccess);
    return device;
}

START_TEST(ranks_take_the_devices_in_turn)
{
    forget_launchers();
    (void)setenv(PLACES[_i], "4", 1);
    ck_assert_int_eq(device_taken(RAP_BACKEND_GPU, RAP_DEVICE_BY_RANK), 4 % EMULATED_DEVICES);
    ck_assert_int_eq(device_taken(RAP_BACKEND_GPU, RAP_DEVICE_CURRENT), 2);
    ck_assert_int_eq(device_taken(RAP_BACKEND_CPU, RAP_DEVICE_BY_RANK), 2);
}

START_TEST(mpiexec_counts_before_the_slurm_job_around_it)
{
    forget_launchers();
    (void)setenv("SLURM_LOCALID", "0", 1);
    (void)setenv("OMPI_COMM_WORLD_LOCAL_RANK", "1", 1);
    ck_assert_int_eq(device_taken(RAP_BACKEND_GPU, RAP_DEVICE_BY_RANK), 1);
}

START_TEST(a_lone_process_takes_the_first_device)
{
    forget_launchers();
    ck_assert_int_eq(device_taken(RAP_BACKEND_GPU, RAP_DEVICE_BY_RANK), 0);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("devices");
    TCase *tests = add_case(suite, "device");
    tcase_add_loop_test(tests, ranks_take_the_devices_in_turn, 0, COUNT(PLACES));
    tcase_add_test(tests, mpiexec_counts_before_the_slurm_job_around_it);
    tcase_add_test(tests, a_lone_process_takes_the_first_device);
    return suite;
}

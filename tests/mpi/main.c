/* Runs the suite on every rank of a launch of any size, in place of support/main.c. */
#include "mpi/suite.h"
#include "mpi/team.h"
#include "support/buffers.h"
#include "support/types.h"

#include <stdio.h>
#include <stdlib.h>

enum { EXIT_SKIPPED = 77 };

static SRunner *runner;

/* The other ranks are waiting for this one in some collective call, so a failure ends the launch.
 */
static void abort_after_failure(void)
{
    if (srunner_ntests_failed(runner) == 0)
        return;
    srunner_print(runner, CK_NORMAL);
    print_circumstances();
    (void)fflush(stdout);
    (void)MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

static void end_test(void)
{
    release_to(0);
    wait_for_launch();
}

static TCase *add_collective_case(Suite *suite, const char *name)
{
    TCase *tests = tcase_create(name);
    /* Check skips the teardown of a failed test, and goes on to the next setup. */
    tcase_add_checked_fixture(tests, abort_after_failure, end_test);
    suite_add_tcase(suite, tests);
    return tests;
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("mpi");
    add_level_tests(add_collective_case(suite, "level"));
    add_coarsening_tests(add_collective_case(suite, "coarsening"));
    add_input_tests(add_collective_case(suite, "input"));
    add_contrast_tests(add_collective_case(suite, "contrast"));
    add_system_tests(add_collective_case(suite, "system"));
    add_coupled_tests(add_collective_case(suite, "coupled"));
    add_solve_tests(add_collective_case(suite, "solve"));
    add_guess_tests(add_collective_case(suite, "guess"));
    add_use_tests(add_collective_case(suite, "use"));
    add_product_tests(add_collective_case(suite, "product"));
    add_thread_tests(add_collective_case(suite, "thread"));
    add_error_tests(add_collective_case(suite, "error"));
    add_transport_tests(add_collective_case(suite, "transport"));
    add_fault_tests(add_collective_case(suite, "fault"));
    add_allocation_tests(add_collective_case(suite, "allocation"));
    return suite;
}

static int skip(const char *reason)
{
    if (launch_rank() == 0)
        printf("skipped: %s\n", reason);
    return EXIT_SKIPPED;
}

static int run_suite(void)
{
    if (!has_type(DOUBLE_32))
        return skip("the tests need double values with 32-bit indices (d_32 in RAP_TYPES)");
    runner = srunner_create(test_suite());
    srunner_set_fork_status(runner, CK_NOFORK);
    srunner_run_all(runner, launch_rank() == 0 ? CK_ENV : CK_SILENT);
    abort_after_failure();
    const bool has_run = srunner_ntests_run(runner) > 0;
    srunner_free(runner);
    return has_run ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int run_on_backend(void)
{
    const rap_status opened = open_buffers();
    if (opened == RAP_ERROR_NO_DEVICE)
        return skip(rap_status_string(opened));
    if (opened != RAP_SUCCESS) {
        printf("failed: %s\n", rap_status_string(opened));
        return MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
    const int status = run_suite();
    close_buffers();
    return status;
}

int main(int argc, char **argv)
{
    int provided = 0;
    (void)MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    const int status = run_on_backend();
    (void)MPI_Finalize();
    return status;
}

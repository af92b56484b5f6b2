/* A failure on any rank is one message, and the same exit status on all. */
#include "mpi_command/launch.h"

#include <stdio.h>
#include <string.h>

static const struct failure {
    int status;
    const char *arguments;
} FAILURES[] = {
    {BAD_INPUT, "missing.mtx"},
    {BAD_INPUT, "poisson5:4 --tol x"},
    {BAD_INPUT, "poisson5:4 --rhs short.mtx"},
    {BAD_INPUT, "poisson5:4 --coordinates short.mtx"},
    {BAD_INPUT, "poisson5:4 --update cut.mtx"},
    {BAD_INPUT, "poisson5:4 -o missing/x.mtx"},
    {BAD_INPUT, "poisson5:4 -o /dev/full --write-levels levels"},
    {BAD_INPUT, "last_row_bad.mtx"},
    {NOT_CONVERGED, "poisson5:20 --max-iterations 0"},
};

START_TEST(the_message_is_that_of_plain_rapamg)
{
    scratch_file("short.mtx", ARRAY "1 2\n1\n2\n");
    scratch_file("cut.mtx", COORDINATE "16 16 2\n1 1 1\n");
    scratch_file("last_row_bad.mtx", COORDINATE "3 3 3\n1 1 1\n2 2 1\n3 1 1\n");
    const char *arguments = text_of("solve %s --json", FAILURES[_i].arguments);
    const outcome plain = run(FAILURES[_i].status, text_of("rapamg %s", arguments));
    const outcome distributed = run_on_ranks(FAILURES[_i].status, 3, arguments);
    ck_assert_str_eq(distributed.err, text_of("rapamg-mpi%s", plain.err + strlen("rapamg")));
    assert_json(distributed.out, "error", json_at(plain.out, "error"));
}

START_TEST(only_solve_is_offered)
{
    ck_assert_str_eq(run_on_ranks(BAD_INPUT, 3, "convert mesh:3 -o a.mtx").err,
                     "rapamg-mpi: convert runs on one rank; use 'rapamg convert'\n");
}

START_TEST(one_rank_has_other_arguments)
{
    ck_assert_str_eq(
        run_with_odd_rank(BAD_INPUT, "set -- \"$@\" --update mesh:3", "solve mesh:3").err,
        "rapamg-mpi: the ranks differ in their arguments\n");
    ck_assert_str_eq(run_with_odd_rank(BAD_INPUT, "set -- \"$@\" --tol", "solve mesh:3").err,
                     "rapamg-mpi: rank 2: --tol needs a value\n");
}

/* A rank's million rows take 120 MB. */
START_TEST(one_rank_runs_out_of_memory)
{
    const char *limit = "ulimit -d 100000";
    const char *probe = text_of("(%s; rapamg solve mesh:3 --json) 2>&1; true", limit);
    if (!strstr(run(DONE, probe).out, "operator_complexity")) {
        puts("skipped: a sanitizer or the GPU's runtime does not start under a limit on memory");
        return;
    }
    const char *message = run_with_odd_rank(NO_RESOURCES, limit, "solve poisson7:100x100x300").err;
    assert_contains(message, "out of host memory");
    ck_assert_str_eq(strchr(message, '\n'), "\n");
}

/* The command's own calls, and the library's: one that it can tell the others of, and one that
 * leaves them waiting. */
static const char *const MPI_FUNCTIONS[] = {"MPI_Allreduce", "MPI_Recv", "MPI_Op_create",
                                            "MPI_Isend", "MPI_Allgather"};

START_TEST(a_failure_of_mpi_on_one_rank_ends_the_run)
{
    const char *command = "\"$folder/rapamg-mpi\" --backend \"$backend\" solve a.mtx";
    const char *faulty = text_of("env LD_PRELOAD=\"$folder/libfaulty_mpi.so\" RAP_TEST_FAULT='%s ' "
                                 "ASAN_OPTIONS=\"$ASAN_OPTIONS:verify_asan_link_order=0\"",
                                 MPI_FUNCTIONS[_i]);
    (void)run(DONE, "rapamg convert poisson5:8 -o a.mtx");
    const outcome result =
        run(NO_RESOURCES, text_of("timeout 120 '" RAP_TEST_MPIEXEC "' -n 1 %s : -n 1 %s %s",
                                  command, faulty, command));
    assert_contains(result.err, "rapamg-mpi: ");
    assert_contains(result.err, text_of("%s: ", MPI_FUNCTIONS[_i]));
}

void add_failure_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "failures");
    tcase_add_loop_test(tests, the_message_is_that_of_plain_rapamg, 0,
                        sizeof FAILURES / sizeof *FAILURES);
    tcase_add_test(tests, only_solve_is_offered);
    tcase_add_test(tests, one_rank_has_other_arguments);
    tcase_add_test(tests, one_rank_runs_out_of_memory);
    tcase_add_loop_test(tests, a_failure_of_mpi_on_one_rank_ends_the_run, 0, COUNT(MPI_FUNCTIONS));
}

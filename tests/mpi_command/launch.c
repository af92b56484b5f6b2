#include "mpi_command/launch.h"

#include <string.h>

/* A shell around each rank records its exit status, which mpiexec would merge with the others'. */
static const char *group_of_ranks(int ranks, const char *prelude, const char *arguments)
{
    return text_of("-n %d sh -c '%s\n\"$@\"; echo $? >>.statuses' sh \"$folder/rapamg-mpi\" "
                   "--backend \"$backend\" %s",
                   ranks, prelude, arguments);
}

static outcome launch(int status, int ranks, const char *groups)
{
    const char *statuses = scratch_file(".statuses", "");
    const outcome result = run(DONE, text_of("timeout 120 '" RAP_TEST_MPIEXEC "' %s", groups));
    const char *expected = "";
    for (int rank = 0; rank < ranks; rank++)
        expected = text_of("%s%d\n", expected, status);
    const char *found = file_contents(statuses, NULL);
    ck_assert_msg(strcmp(found, expected) == 0, "%s: the ranks' exit statuses are %s: %.1000s",
                  groups, found, result.err);
    return result;
}

outcome run_on_ranks(int status, int ranks, const char *arguments)
{
    return launch(status, ranks, group_of_ranks(ranks, "", arguments));
}

outcome run_with_odd_rank(int status, const char *prelude, const char *arguments)
{
    return launch(status, 3,
                  text_of("%s : %s", group_of_ranks(2, "", arguments),
                          group_of_ranks(1, prelude, arguments)));
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("mpi_command");
    add_result_tests(suite);
    add_failure_tests(suite);
    return suite;
}

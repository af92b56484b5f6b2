#include "faults/neighbour.h"
#include "faults/workload.h"

#include <pthread.h>

static void *run_in_thread(void *work)
{
    run_workload(work);
    return NULL;
}

START_TEST(four_threads_with_a_context_each_do_not_disturb_each_other)
{
    workload works[WORKERS];
    pthread_t threads[WORKERS];
    for (int i = 0; i < WORKERS; i++)
        works[i] = new_workload(i, 1);
    for (int i = 0; i < WORKERS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, run_in_thread, &works[i]), 0);
    for (int i = 0; i < WORKERS; i++)
        ck_assert_int_eq(pthread_join(threads[i], NULL), 0);
    for (int i = 0; i < WORKERS; i++)
        assert_undisturbed(&works[i]);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("threads");
    tcase_add_test(add_case(suite, "threads"),
                   four_threads_with_a_context_each_do_not_disturb_each_other);
    add_neighbour_tests(suite);
    return suite;
}

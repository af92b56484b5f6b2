/* A process that has solved with threads forks, and both go on solving. */
#include "core/suite.h"
#include "support/hierarchy.h"

#include <omp.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROWS = 64 * 64, THREADS = 3, PATIENCE_SECONDS = 60 };

/* These use no assertions of Check's, after which a child would run the rest of the suite. */
typedef struct solver {
    rap_context *ctx;
    rap_matrix *a;
    rap_amg *amg;
    rap_vector *b, *x;
    double right_side[ROWS], solution[ROWS], expected[ROWS];
} solver;

static bool set_up(solver *s)
{
    const rap_context_options options = {
        .struct_size = sizeof options, .backend = RAP_BACKEND_CPU, .threads = THREADS};
    for (int i = 0; i < ROWS; i++)
        s->right_side[i] = 1;
    return !rap_context_create_with(&options, &s->ctx) &&
           !rap_problem_generate(s->ctx, "poisson5:64", NULL, &s->a) &&
           !rap_amg_setup(s->ctx, s->a, NULL, &s->amg) &&
           !rap_vector_wrap(s->ctx, RAP_VALUE_DOUBLE, ROWS, s->right_side, RAP_MEMORY_HOST,
                            &s->b) &&
           !rap_vector_wrap(s->ctx, RAP_VALUE_DOUBLE, ROWS, s->solution, RAP_MEMORY_HOST, &s->x);
}

static void tear_down(void *object)
{
    solver *s = object;
    rap_vector_destroy(s->x);
    rap_vector_destroy(s->b);
    rap_amg_destroy(s->amg);
    rap_matrix_destroy(s->a);
    rap_context_destroy(s->ctx);
}

static bool solve(solver *s)
{
    memset(s->solution, 0, sizeof s->solution);
    return !rap_amg_solve(s->amg, s->b, s->x, NULL, NULL);
}

static bool solves_again(solver *s)
{
    bool is_same = solve(s);
    for (int i = 0; i < ROWS; i++)
        is_same = is_same && s->solution[i] == s->expected[i];
    return is_same;
}

static bool solves_in_a_new_context(solver *s)
{
    tear_down(s);
    return set_up(s) && solves_again(s);
}

static bool opens_a_region_of_its_own(solver *s)
{
    (void)s;
    int threads = 0;
#pragma omp parallel num_threads(THREADS) reduction(+ : threads)
    threads++;
    return threads == THREADS;
}

static bool in_child(bool (*work)(solver *), solver *s)
{
    const pid_t child = fork();
    if (child == 0) {
        (void)signal(SIGALRM, SIG_DFL);
        (void)alarm(PATIENCE_SECONDS);
        _Exit(work(s) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static bool solves_and_forks(solver *s)
{
    return solves_again(s) && in_child(solves_again, s);
}

static solver *new_used_solver(void)
{
    solver *s = keep(new_array(1, sizeof *s), tear_down);
    ck_assert(set_up(s) && solve(s));
    memcpy(s->expected, s->solution, sizeof s->expected);
    return s;
}

static bool (*const CHILDREN[])(solver *) = {solves_again, solves_in_a_new_context,
                                             opens_a_region_of_its_own, solves_and_forks};

START_TEST(a_child_and_its_parent_go_on_with_threads)
{
    solver *s = new_used_solver();
    ck_assert(in_child(CHILDREN[_i], s));
    ck_assert(solves_again(s));
}

typedef struct forker {
    solver *own;
    atomic_bool is_done;
    bool has_succeeded;
} forker;

static void *fork_repeatedly(void *argument)
{
    forker *f = argument;
    f->has_succeeded = true;
    for (int k = 0; k < 3 && f->has_succeeded; k++)
        f->has_succeeded = solves_and_forks(f->own);
    f->is_done = true;
    return NULL;
}

START_TEST(one_thread_forks_while_another_solves)
{
    solver *s = new_used_solver();
    forker f = {.own = new_used_solver()};
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, fork_repeatedly, &f), 0);
    bool is_right = true;
    while (!f.is_done)
        is_right = solves_again(s) && is_right;
    ck_assert_int_eq(pthread_join(thread, NULL), 0);
    ck_assert(is_right && f.has_succeeded);
}

START_TEST(a_parallel_region_may_fork)
{
    solver *s = new_used_solver();
    bool has_succeeded = false;
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == _i)
        has_succeeded = in_child(solves_again, s);
    ck_assert(has_succeeded && solves_again(s));
}

/* A sanitizer's runtime does not survive the fork of a process with threads, nor does a GPU's. */
void add_fork_tests(TCase *tests)
{
    if (RAP_TEST_SANITIZED || test_backend() != RAP_BACKEND_CPU || !has_type(DOUBLE_32))
        return;
    tcase_add_loop_test(tests, a_child_and_its_parent_go_on_with_threads, 0, COUNT(CHILDREN));
    tcase_add_test(tests, one_thread_forks_while_another_solves);
    tcase_add_loop_test(tests, a_parallel_region_may_fork, 0, 2);
}

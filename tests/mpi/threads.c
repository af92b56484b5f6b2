/* The default number of threads, on a pretended node of 96 cores. */
#include "mpi/suite.h"
#include "mpi/team.h"

#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { CORES = 96 };

typedef struct core_range {
    size_t first, count;
} core_range;

static const core_range NODE = {0, CORES};

/* Of this process and its parent. Without a count, the system's answer is given. */
static core_range own_cores, job_cores;

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved */
int sched_getaffinity(pid_t process, size_t bytes, cpu_set_t *cores)
{
    const core_range range = process == 0 ? own_cores : job_cores;
    memset(cores, 0, bytes);
    if (range.count == 0)
        return syscall(SYS_sched_getaffinity, process, bytes, cores) < 0 ? -1 : 0;
    for (size_t k = 0; k < range.count; k++)
        CPU_SET_S(range.first + k, bytes, cores);
    return 0;
}

typedef struct variable {
    const char *name;
    char *value;
} variable;

static void put_variable(const char *name, const char *value)
{
    (void)(value ? setenv(name, value, 1) : unsetenv(name));
}

static void restore_variable(void *saved)
{
    const variable *old = saved;
    put_variable(old->name, old->value);
    free(old->value);
}

/* Until the test ends. NULL removes it. */
static void set_variable(const char *name, const char *value)
{
    variable *old = new_array(1, sizeof *old);
    const char *found = getenv(name);
    *old = (variable){name, found ? strdup(found) : NULL};
    keep(old, restore_variable);
    put_variable(name, value);
}

static void stop_pretending(void *threads)
{
    own_cores = job_cores = (core_range){0};
    omp_set_num_threads(*(int *)threads);
}

static void pretend(core_range own, core_range job)
{
    int *threads = new_array(1, sizeof *threads);
    *threads = omp_get_max_threads();
    keep(threads, stop_pretending);
    set_variable("OMP_NUM_THREADS", NULL);
    omp_set_num_threads((int)own.count);
    own_cores = own;
    job_cores = job;
}

static void pretend_launcher(const char *name, const char *value)
{
    static const char *const names[] = {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS",
                                        "MV2_COMM_WORLD_LOCAL_SIZE", "PALS_LOCAL_SIZE",
                                        "SLURM_STEP_TASKS_PER_NODE"};
    for (int k = 0; k < COUNT(names); k++)
        set_variable(names[k], strcmp(names[k], name) == 0 ? value : NULL);
}

static bool join_pair(void)
{
    return join_team(2) && team_size() == 2;
}

static int team_threads(int asked)
{
    const rap_context_report report =
        context_report(new_team_context_with((rap_context_options){.threads = asked}));
    char name[32];
    (void)snprintf(name, sizeof name, "CPU, %d thread", report.threads);
    ck_assert(report.backend != RAP_BACKEND_CPU || strstr(report.device_name, name));
    return report.threads;
}

static const struct binding {
    core_range ranks[2];
    size_t job_cores;
    const char *launched;
    int threads[2];
} BINDINGS[] = {
    {{{0, 96}, {0, 96}}, 96, NULL, {48, 48}}, /* unbound, under an unknown launcher */
    {{{0, 96}, {0, 96}}, 96, "2", {48, 48}},
    {{{0, 90}, {90, 6}}, 96, "2", {90, 6}},   /* disjoint */
    {{{0, 80}, {60, 36}}, 96, "2", {70, 26}}, /* 20 cores in common */
    {{{0, 3}, {0, 3}}, 96, "2", {1, 1}},
    {{{70, 1}, {70, 1}}, 96, "2", {1, 1}},
    /* Six more ranks are outside the communicator. */
    {{{0, 96}, {0, 96}}, 96, "8", {12, 12}},
    {{{0, 48}, {48, 48}}, 96, "8", {12, 12}},
    {{{0, 4}, {4, 4}}, 96, "8", {4, 4}},
    {{{0, 16}, {0, 16}}, 16, "8", {2, 2}},
};

START_TEST(ranks_share_the_cores_that_they_have_in_common)
{
    if (!join_pair())
        return;
    const struct binding *b = &BINDINGS[_i];
    pretend(b->ranks[team_rank()], (core_range){0, b->job_cores});
    pretend_launcher("MPI_LOCALNRANKS", b->launched);
    ck_assert_int_eq(team_threads(0), b->threads[team_rank()]);
}

START_TEST(a_given_count_of_threads_holds)
{
    if (!join_pair())
        return;
    pretend(NODE, NODE);
    pretend_launcher("MPI_LOCALNRANKS", "2");
    ck_assert_int_eq(team_threads(is_last_rank() ? 70 : 0), is_last_rank() ? 70 : CORES / 2);
    omp_set_num_threads(5);
    ck_assert_int_eq(team_threads(0), 5);
    if (is_last_rank()) {
        set_variable("OMP_NUM_THREADS", "80");
        omp_set_num_threads(80);
    }
    ck_assert_int_eq(team_threads(0), is_last_rank() ? 80 : 5);
}

static int ranks_on_this_host(void)
{
    MPI_Comm host = MPI_COMM_NULL;
    int ranks = 0;
    (void)MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    (void)MPI_Comm_size(host, &ranks);
    (void)MPI_Comm_free(&host);
    return ranks;
}

/* The launcher is the real one. Only one rank makes these contexts, so they must ask no other. */
START_TEST(a_rank_on_its_own_leaves_cores_to_the_job)
{
    (void)join_team(WHOLE_LAUNCH);
    const int neighbours = ranks_on_this_host();
    if (!is_last_rank())
        return;
    pretend(NODE, NODE);
    const int range = neighbours < CORES ? CORES / neighbours : 1;
    rap_context *ctx = NULL;
    ASSERT_OK(NULL, rap_mpi_context_create(MPI_COMM_SELF, NULL, &ctx));
    ck_assert_int_eq(context_report(keep_context(ctx)).threads, range);
    ck_assert_int_eq(context_report(new_context()).threads, range);
}

START_TEST(a_launchers_count_may_be_a_list_or_nonsense)
{
    static const struct {
        const char *value;
        int threads;
    } counts[] = {{"4(x2),3", 24}, {"1", CORES}, {"", CORES},
                  {"-3", CORES},   {"x", CORES}, {"99999999999999999999", 1}};
    pretend(NODE, NODE);
    for (int k = 0; k < COUNT(counts); k++) {
        pretend_launcher("SLURM_STEP_TASKS_PER_NODE", counts[k].value);
        ck_assert_int_eq(context_report(new_context()).threads, counts[k].threads);
    }
}

void add_thread_tests(TCase *tests)
{
    tcase_add_loop_test(tests, ranks_share_the_cores_that_they_have_in_common, 0, COUNT(BINDINGS));
    tcase_add_test(tests, a_given_count_of_threads_holds);
    tcase_add_test(tests, a_rank_on_its_own_leaves_cores_to_the_job);
    tcase_add_test(tests, a_launchers_count_may_be_a_list_or_nonsense);
}

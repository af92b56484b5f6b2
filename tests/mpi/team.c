#include "mpi/team.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

enum { TEXT_BYTES = 1024 };

static const int USUAL_SIZES[] = {1, 2, 3, 5, 8};

static struct {
    MPI_Comm communicator;
    int rank, size;
    char description[TEXT_BYTES];
} team;

int launch_rank(void)
{
    int rank = 0;
    (void)MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

static int launch_size(void)
{
    int size = 0;
    (void)MPI_Comm_size(MPI_COMM_WORLD, &size);
    return size;
}

/* MPI_Barrier spins, which would take the cores from the ranks that work. */
void wait_for_launch(void)
{
    const struct timespec nap = {.tv_nsec = 1000000};
    MPI_Request barrier;
    int is_done = 0;
    (void)MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
    while (MPI_Test(&barrier, &is_done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !is_done)
        (void)nanosleep(&nap, NULL);
}

int team_count(void)
{
    int smaller = 0;
    while (!test_is_small() && smaller < COUNT(USUAL_SIZES) && USUAL_SIZES[smaller] < launch_size())
        smaller++;
    return smaller + 1;
}

int team_size_at(int i)
{
    return i % team_count() == team_count() - 1 ? launch_size() : USUAL_SIZES[i % team_count()];
}

static void leave_team(void *communicator)
{
    (void)MPI_Comm_free(communicator);
}

bool join_team(int ranks)
{
    team.rank = launch_rank();
    team.size = ranks < launch_size() ? ranks : launch_size();
    team.description[0] = '\0';
    const bool is_member = team.rank < team.size;
    (void)MPI_Comm_split(MPI_COMM_WORLD, is_member, team.rank, &team.communicator);
    keep(&team.communicator, leave_team);
    return is_member;
}

int team_rank(void)
{
    return team.rank;
}

int team_size(void)
{
    return team.size;
}

MPI_Comm team_communicator(void)
{
    return team.communicator;
}

bool is_last_rank(void)
{
    return team.rank == team.size - 1;
}

void describe(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(team.description, sizeof team.description, format, arguments);
    va_end(arguments);
}

void print_circumstances(void)
{
    printf("on rank %d of %d: %s\n", team.rank, team.size, team.description);
}

rap_context *new_team_context_with(rap_context_options options)
{
    rap_context *ctx = NULL;
    options.struct_size = sizeof options;
    options.backend = test_backend();
    ASSERT_OK(NULL, rap_mpi_context_create(team.communicator, &options, &ctx));
    return keep_context(ctx);
}

rap_context *new_team_context(void)
{
    return new_team_context_with((rap_context_options){0});
}

int64_t sum_of_team(int64_t mine)
{
    (void)MPI_Allreduce(MPI_IN_PLACE, &mine, 1, MPI_INT64_T, MPI_SUM, team.communicator);
    return mine;
}

int64_t sum_before_rank(int64_t mine)
{
    int64_t sum = 0;
    (void)MPI_Scan(&mine, &sum, 1, MPI_INT64_T, MPI_SUM, team.communicator);
    return sum - mine;
}

number *gather_values(const number *mine, int64_t count)
{
    const int bytes = (int)count * (int)sizeof *mine;
    int *sizes = new_array(team.size, sizeof *sizes);
    int *starts = new_array(team.size + 1, sizeof *starts);
    (void)MPI_Allgather(&bytes, 1, MPI_INT, sizes, 1, MPI_INT, team.communicator);
    for (int rank = 0; rank < team.size; rank++)
        starts[rank + 1] = starts[rank] + sizes[rank];
    number *all = new_array(starts[team.size], 1);
    (void)MPI_Allgatherv(mine, bytes, MPI_BYTE, all, sizes, starts, MPI_BYTE, team.communicator);
    return all;
}

void assert_same_text(const char *text)
{
    char first[TEXT_BYTES] = "";
    (void)snprintf(first, sizeof first, "%s", text);
    (void)MPI_Bcast(first, sizeof first, MPI_CHAR, 0, team.communicator);
    ck_assert_str_eq(text, first);
}

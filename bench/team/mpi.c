/* Hands jobs from rank 0 to the others. */
#include "team/team.h"

#include "timer.h"

#include <omp.h>
#include <string.h>
#include <time.h>

enum { JOB_TAG = 1, NAP_NANOSECONDS = 10000000 };

typedef struct message {
    team_worker worker; /* TEAM_NOBODY dismisses */
    int ranks;
    _Alignas(max_align_t) char order[TEAM_ORDER_BYTES];
} message;

static team_work *const *team_workers;

static int world_rank(void)
{
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

bool team_open(team_work *const *workers)
{
    team_workers = workers;
    MPI_Init(NULL, NULL);
    return world_rank() == 0;
}

void team_close(void)
{
    MPI_Finalize();
}

int team_most_ranks(void)
{
    int ranks = 1;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    return ranks;
}

static void take_part(const message *job, void *data)
{
    const int rank = world_rank();
    MPI_Comm team = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, rank < job->ranks, rank, &team);
    if (rank < job->ranks)
        team_workers[job->worker](team, job->order, data);
    MPI_Comm_free(&team);
}

static void send_to_others(const message *job)
{
    for (int rank = 1; rank < team_most_ranks(); rank++)
        MPI_Send(job, sizeof *job, MPI_BYTE, rank, JOB_TAG, MPI_COMM_WORLD);
}

void team_end_threads(void)
{
    (void)omp_pause_resource_all(omp_pause_soft);
}

void team_run(team_job job, void *data)
{
    message sent = {.worker = job.worker, .ranks = job.ranks};
    memcpy(sent.order, job.order, job.order_bytes);
    team_end_threads();
    send_to_others(&sent);
    take_part(&sent, data);
}

void team_dismiss(void)
{
    send_to_others(&(message){.worker = TEAM_NOBODY});
}

/* A blocking receive would spin, and take a core from rapamg. */
static message sleep_until_job(void)
{
    int has_come = 0;
    while (!has_come) {
        (void)nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
        MPI_Iprobe(0, JOB_TAG, MPI_COMM_WORLD, &has_come, MPI_STATUS_IGNORE);
    }
    message job;
    MPI_Recv(&job, sizeof job, MPI_BYTE, 0, JOB_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return job;
}

void team_serve(void)
{
    for (message job = sleep_until_job(); job.worker != TEAM_NOBODY; job = sleep_until_job())
        take_part(&job, NULL);
}

double team_now_when_done(bench_team team)
{
    MPI_Barrier(team);
    double now = bench_now();
    MPI_Bcast(&now, 1, MPI_DOUBLE, 0, team);
    return now;
}

double team_sum(bench_team team, double own)
{
    double total = 0;
    MPI_Allreduce(&own, &total, 1, MPI_DOUBLE, MPI_SUM, team);
    return total;
}

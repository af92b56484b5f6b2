/* Hands jobs from rank 0 to the others. */
#include "hypre/jobs.h"

#include <omp.h>
#include <time.h>

enum { JOB_TAG = 1, NAP_NANOSECONDS = 10000000 };

static void (*const workers[])(MPI_Comm, const job *, job_data *) = {
    [JOB_SOLVE] = job_solve, [JOB_MULTIPLY] = job_multiply, [JOB_SEQUENCE] = job_sequence};

static void take_part(const job *order, job_data *data)
{
    HYPRE_Int rank = 0;
    hypre_MPI_Comm_rank(hypre_MPI_COMM_WORLD, &rank);
    MPI_Comm team = hypre_MPI_COMM_WORLD;
    hypre_MPI_Comm_split(hypre_MPI_COMM_WORLD, rank < order->ranks, rank, &team);
    HYPRE_ClearAllErrors();
    if (rank < order->ranks)
        workers[order->kind](team, order, data);
    hypre_MPI_Comm_free(&team);
}

void job_run(job order, job_data *data)
{
    /* Ends rapamg's threads, which might spin on the cores that the other ranks need. */
    (void)omp_pause_resource_all(omp_pause_soft);
    HYPRE_Int ranks = 1;
    hypre_MPI_Comm_size(hypre_MPI_COMM_WORLD, &ranks);
    for (HYPRE_Int rank = 1; rank < ranks; rank++)
        hypre_MPI_Send(&order, sizeof order, hypre_MPI_BYTE, rank, JOB_TAG, hypre_MPI_COMM_WORLD);
    if (order.kind != JOB_QUIT)
        take_part(&order, data);
}

/* A blocking receive would spin, and take a core from rapamg. */
static job sleep_until_job(void)
{
    hypre_MPI_Status status;
    HYPRE_Int has_come = 0;
    while (!has_come) {
        (void)nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
        hypre_MPI_Iprobe(0, JOB_TAG, hypre_MPI_COMM_WORLD, &has_come, &status);
    }
    job order;
    hypre_MPI_Recv(&order, sizeof order, hypre_MPI_BYTE, 0, JOB_TAG, hypre_MPI_COMM_WORLD, &status);
    return order;
}

void job_serve(void)
{
    for (job order = sleep_until_job(); order.kind != JOB_QUIT; order = sleep_until_job())
        take_part(&order, &(job_data){0});
}

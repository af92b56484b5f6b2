/* The team of a build without MPI. */
#include "team/team.h"

#include "timer.h"

static team_work *const *team_workers;

bool team_open(team_work *const *workers)
{
    team_workers = workers;
    return true;
}

void team_close(void) {}

int team_most_ranks(void)
{
    return 1;
}

void team_run(team_job job, void *data)
{
    team_workers[job.worker](0, job.order, data);
}

void team_serve(void) {}

void team_dismiss(void) {}

void team_end_threads(void) {}

double team_now_when_done(bench_team team)
{
    (void)team;
    return bench_now();
}

double team_sum(bench_team team, double own)
{
    (void)team;
    return own;
}

#include "hypre/sequence.h"

#include <math.h>

/* The cost falls with the lag and then rises. A lag that costs this many times the best so far is
 * past the minimum, and not merely unlucky. */
static const double hopeless = 1.25;

typedef struct sequence {
    MPI_Comm team;
    bridge_settings settings;
    hypre_ParCSRMatrix **matrices;
    int32_t steps;
} sequence;

static void solve(MPI_Comm team, const bridge_solver *solver, bench_measurement *total)
{
    const double start = job_now_when_done(team);
    total->iterations += bridge_solve(solver);
    total->seconds += job_now_when_done(team) - start;
    total->error = bench_worse(total->error, bridge_residual(solver));
}

static bool is_within(const sequence *all, const bench_measurement *total, double limit)
{
    return bench_is_solved(total->error, all->settings.tolerance) && total->seconds <= limit;
}

/* Returns the totals of all steps, or of those until one fails or `limit` seconds are exceeded. */
static bench_measurement run_with_lag(const sequence *all, int32_t lag, double limit)
{
    bench_measurement total = {.task = BENCH_STEP, .lag = {lag, all->settings.keeps_old_matrix}};
    for (int32_t step = 0; step < all->steps && is_within(all, &total, limit);) {
        double seconds = 0;
        bridge_solver solver = job_set_up(all->team, all->matrices[step], all->settings, &seconds);
        total.seconds += seconds;
        do {
            solver.a = all->matrices[step++];
            solve(all->team, &solver, &total);
        } while (step % lag != 0 && step < all->steps && is_within(all, &total, limit));
        bridge_solver_destroy(&solver);
    }
    return total;
}

/* The least lag that needs fewer setups than this one, which needs two or more. */
static int32_t next_lag(int32_t steps, int32_t lag)
{
    const int32_t fewer_setups = (steps - 1) / lag;
    return (steps + fewer_setups - 1) / fewer_setups;
}

/* Returns the best of `fresh`, which has lag 1, and the longer lags. */
static bench_measurement try_longer_lags(const sequence *all, bench_measurement fresh)
{
    bench_measurement best = fresh;
    for (int32_t lag = 1; lag < all->steps;) {
        const double limit = hopeless * best.seconds;
        lag = next_lag(all->steps, lag);
        const bench_measurement tried = run_with_lag(all, lag, limit);
        if (!is_within(all, &tried, limit))
            break;
        if (tried.seconds < best.seconds)
            best = tried;
    }
    /* A lag that broke down is discarded, and is no failure of this setting. */
    HYPRE_ClearAllErrors();
    return best;
}

static bench_measurement run_with_best_lag(sequence all)
{
    const bench_measurement fresh = run_with_lag(&all, 1, INFINITY);
    if (!bench_is_solved(fresh.error, all.settings.tolerance))
        return fresh;
    const bench_measurement with_new_matrix = try_longer_lags(&all, fresh);
    all.settings.keeps_old_matrix = true;
    const bench_measurement with_old_matrix = try_longer_lags(&all, fresh);
    return with_old_matrix.seconds < with_new_matrix.seconds ? with_old_matrix : with_new_matrix;
}

void job_sequence(MPI_Comm team, const job *order, job_data *data)
{
    sequence all = {team, order->settings,
                    hypre_CTAlloc(hypre_ParCSRMatrix *, order->steps, HYPRE_MEMORY_HOST),
                    order->steps};
    for (int32_t step = 0; step < all.steps; step++)
        all.matrices[step] = bridge_matrix(team, data->a ? &data->a[step] : NULL);
    sequence warm_up = all;
    warm_up.steps = 1;
    (void)run_with_lag(&warm_up, 1, INFINITY);
    data->measured = run_with_best_lag(all);
    data->measured.seconds /= all.steps;
    for (int32_t step = 0; step < all.steps; step++)
        hypre_ParCSRMatrixDestroy(all.matrices[step]);
    hypre_Free(all.matrices, HYPRE_MEMORY_HOST);
}

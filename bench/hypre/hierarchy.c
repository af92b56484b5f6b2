#include "hypre/hierarchy.h"

#include "hypre/settings.h"
#include "resident.h"
#include "timer.h"

#ifdef HYPRE_USING_CUDA
#include "cuda/pool.h"
#endif

typedef struct trials {
    MPI_Comm team;
    const job *order;
    hypre_ParCSRMatrix *a, *gradient;
    double host_bytes_of_a; /* on this rank, without the scratch of its assembly */
    int max_iterations;     /* 0 until a setting has converged */
} trials;

typedef struct outcome {
    bench_measurement setup;
    bench_measurement solve;
    double operator_complexity;
    int64_t peak_bytes; /* of A, a setup and a solve, on all ranks; 0 if not known */
} outcome;

static bool is_solved(const trials *all, const bench_measurement *solve)
{
    return bench_is_solved(solve->error, all->order->settings.tolerance);
}

/* Does not repeat a solve that fails, which may have run to the iteration limit. */
static void time_solves(const trials *all, const bridge_solver *solver, bench_measurement *solve)
{
    bench_timer timer = {.repeats = all->order->repeats, .is_warm = true};
    bridge_warm_up(solver);
    do {
        const double start = job_now_when_done(all->team);
        solve->iterations = bridge_solve(solver);
        bench_timer_add(&timer, job_now_when_done(all->team) - start);
        solve->error = bridge_residual(solver);
    } while (bench_timer_wants_more(&timer) && is_solved(all, solve));
    solve->seconds = bench_timer_median(&timer);
}

/* The solves use the warm-up's hierarchy, so that the host's peak leaves out the fragments that
 * repeated setups make. A setup that has failed leaves nothing to solve with. */
static outcome set_up_and_solve(const trials *all, bridge_settings settings)
{
    outcome found = {.setup.task = BENCH_SETUP, .solve = {.task = BENCH_SOLVE, .error = 1}};
    const double bytes_before = resident_reset_peak() - all->host_bytes_of_a;
    double seconds = 0;
    const bridge_solver solver = job_set_up(all->team, all->a, settings, &seconds);
    if (team_sum(all->team, HYPRE_GetError() != 0) == 0)
        time_solves(all, &solver, &found.solve);
    found.operator_complexity = bridge_operator_complexity(&solver);
    const double peak = team_sum(all->team, resident_peak_bytes() - bytes_before);
    found.peak_bytes = peak > 0 ? (int64_t)peak : 0;
    bridge_solver_destroy(&solver);
    return found;
}

static double time_setups(const trials *all, bridge_settings settings)
{
    bench_timer timer = {.repeats = all->order->repeats, .is_warm = true};
    while (bench_timer_wants_more(&timer)) {
        double seconds = 0;
        const bridge_solver solver = job_set_up(all->team, all->a, settings, &seconds);
        bench_timer_add(&timer, seconds);
        bridge_solver_destroy(&solver);
    }
    return bench_timer_median(&timer);
}

/* A setup is timed only if its solve converges. */
static outcome try_setting(const trials *all, const named_setting *setting)
{
    bridge_settings settings = with_setting(all->order->settings, setting);
    settings.max_iterations = all->max_iterations;
    settings.gradient = all->gradient;
    HYPRE_ClearAllErrors();
#ifdef HYPRE_USING_CUDA
    if (all->order->is_on_gpu)
        pool_begin();
#endif
    outcome found = set_up_and_solve(all, settings);
    if (is_solved(all, &found.solve))
        found.setup.seconds = time_setups(all, settings);
#ifdef HYPRE_USING_CUDA
    if (all->order->is_on_gpu)
        found.peak_bytes = pool_end();
#endif
    return found;
}

static void record(bench_run *run, const char *library, outcome found)
{
    found.setup.peak_bytes = found.solve.peak_bytes = found.peak_bytes;
    if (found.setup.seconds > 0)
        job_record(run, library, found.setup);
    job_record(run, library, found.solve);
    if (found.operator_complexity > 0)
        bench_add_figure(&run->results, found.operator_complexity, "operator complexity of %s",
                         library);
}

void job_hierarchy(MPI_Comm team, const job *order, job_data *data)
{
    const bench_physics physics = order->settings.physics;
    const int cell_rows = bench_cell_rows(physics);
    const named_setting *settings = settings_for(physics, order->is_on_gpu);
    const double bytes_before = resident_reset_peak();
    trials all = {
        .team = team, .order = order, .a = bridge_matrix_of_cells(team, data->a, cell_rows)};
    all.host_bytes_of_a = resident_reset_peak() - bytes_before;
    if (physics == BENCH_EDGES)
        all.gradient = bridge_matrix_of_cells(team, data->gradient, cell_rows);
    for (int i = 0; settings[i].name; i++) {
        if (!(order->chosen >> i & 1U))
            continue;
        const outcome found = try_setting(&all, &settings[i]);
        if (data->run)
            record(data->run, settings[i].name, found);
        if (all.max_iterations == 0 && is_solved(&all, &found.solve))
            all.max_iterations = bench_iteration_limit(found.solve.iterations);
    }
    hypre_ParCSRMatrixDestroy(all.gradient);
    hypre_ParCSRMatrixDestroy(all.a);
}

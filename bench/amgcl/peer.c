/* AMGCL as a peer, on as many threads as rapamg. Its step is a `rebuild` and a solve. */
#include "amgcl/bridge.h"
#include "bench.h"
#include "record.h"
#include "resident.h"
#include "timer.h"

#include <omp.h>

typedef struct setting {
    const char *name;
    amgcl_tuning tuning;
} setting;

static const setting settings[] = {
    {"AMGCL default", {0}},
    {"AMGCL all links", {.links_are_strong = true}},
    {"AMGCL blocks", {.links_are_strong = true, .stores_blocks = true}}};

enum { MOST_ITERATIONS = 1000 };

/* One setting on one problem. */
typedef struct trial {
    bench_run *run;
    const setting *tried;
    amgcl_solver *solver;
    int64_t peak_bytes; /* of A, a setup and a step; 0 if not known */
} trial;

/* AMGCL's rebuild refuses a hierarchy that is stored in blocks. Its step is a setup and a solve. */
static bool has_update(const trial *t)
{
    return !t->tried->tuning.stores_blocks;
}

static bool has_solve(bench_task task)
{
    return task == BENCH_SOLVE || task == BENCH_STEP;
}

/* Returns whether it has succeeded. */
static bool run_once(const trial *t, bench_measurement *measured)
{
    const bench_task task = measured->task;
    if (task == BENCH_SETUP)
        amgcl_tear_down(t->solver);
    const double start = bench_now();
    if (task != BENCH_SOLVE)
        measured->failure = (task == BENCH_SETUP ? amgcl_set_up : amgcl_rebuild)(t->solver);
    if (has_solve(task) && !measured->failure)
        measured->failure = amgcl_solve(t->solver, &measured->iterations);
    measured->seconds = bench_now() - start;
    if (measured->failure || !has_solve(task))
        return !measured->failure;
    const rap_array x = amgcl_solution(t->solver);
    measured->error = bench_residual(&t->run->verifier, &t->run->a, &x);
    return bench_is_solved(measured->error, t->run->options->tolerance);
}

static bench_measurement begin(const trial *t, bench_task task)
{
    return (bench_measurement){.library = t->tried->name,
                               .peer = "AMGCL",
                               .has_update = has_update(t),
                               .task = task,
                               .peak_bytes = t->peak_bytes};
}

static void measure(const trial *t, bench_task task)
{
    bench_measurement measured = begin(t, task);
    bench_timer timer = {.repeats = t->run->options->repeats, .is_warm = true};
    bool is_well = true;
    while (is_well && bench_timer_wants_more(&timer)) {
        is_well = run_once(t, &measured);
        bench_timer_add(&timer, measured.seconds);
    }
    measured.seconds = bench_timer_median(&timer);
    bench_record(t->run, measured);
}

static void measure_all(const trial *t)
{
    measure(t, BENCH_SETUP);
    measure(t, BENCH_SOLVE);
    if (!has_update(t))
        return;
    measure(t, BENCH_UPDATE);
    measure(t, BENCH_STEP);
}

/* A setup and a step warm it up, and show the peak. A setting is timed only if they converge.
 * Returns their iterations, or else 0. */
static int64_t try_setting(bench_run *run, const amgcl_problem *problem, const setting *tried)
{
    const double bytes_of_a = 12 * (double)run->a.nnz + 4 * (double)(run->a.rows + 1);
    const double bytes_before = resident_reset_peak() - bytes_of_a;
    trial t = {.run = run, .tried = tried, .solver = amgcl_create(problem, tried->tuning)};
    bench_measurement setup = begin(&t, BENCH_SETUP);
    bench_measurement step = begin(&t, has_update(&t) ? BENCH_STEP : BENCH_SOLVE);
    setup.failure = t.solver ? NULL : "out of memory";
    const bool converges = t.solver && run_once(&t, &setup) && run_once(&t, &step);
    const double peak = resident_peak_bytes() - bytes_before;
    t.peak_bytes = peak > 0 ? (int64_t)peak : 0;
    if (converges)
        measure_all(&t);
    else
        bench_record(run, setup.failure ? setup : step);
    amgcl_destroy(t.solver);
    return converges ? step.iterations : 0;
}

/* With modes, the default threshold takes several times the iterations. */
static bool applies(const setting *tried, const amgcl_problem *problem)
{
    if (tried->tuning.stores_blocks)
        return problem->block_size == 3 && !problem->uses_gmres;
    return tried->tuning.links_are_strong || !problem->coordinates.values;
}

static void hierarchy(bench_run *run)
{
    amgcl_problem problem = {.a = &run->a,
                             .block_size = run->block_size,
                             .uses_gmres = !bench_peers_use_cg(run),
                             .tolerance = run->options->tolerance,
                             .max_iterations = MOST_ITERATIONS};
    if (run->coordinates)
        problem.coordinates = bench_array_of(run->coordinates);
    const int threads_before = omp_get_max_threads();
    omp_set_num_threads(run->context.threads);
    for (size_t k = 0; k < sizeof settings / sizeof *settings; k++) {
        if (!applies(&settings[k], &problem))
            continue;
        const int64_t iterations = try_setting(run, &problem, &settings[k]);
        const int limit = bench_iteration_limit(iterations);
        if (iterations > 0 && limit < problem.max_iterations)
            problem.max_iterations = limit;
    }
    omp_set_num_threads(threads_before);
}

static const char *obstacle(const bench_run *run)
{
    if (run->physics != BENCH_ONE_FIELD)
        return "it has no setting here for a coupled problem";
    return run->context.backend == RAP_BACKEND_CPU ? NULL : "it is compared on the CPU only";
}

const bench_library bench_amgcl = {.name = "amgcl", .obstacle = obstacle, .hierarchy = hierarchy};

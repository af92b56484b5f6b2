#include "hypre/peer.h"
#include "hypre/hierarchy.h"
#include "hypre/jobs.h"
#include "hypre/sequence.h"
#include "hypre/settings.h"

#ifdef HYPRE_USING_CUDA
#include "cuda/pool.h"
#endif

#include <string.h>

static bool is_on_gpu(const bench_run *run)
{
    return run->context.backend == RAP_BACKEND_GPU;
}

static void use_memory(bool of_gpu)
{
    HYPRE_SetMemoryLocation(of_gpu ? HYPRE_MEMORY_DEVICE : HYPRE_MEMORY_HOST);
    HYPRE_SetExecutionPolicy(of_gpu ? HYPRE_EXEC_DEVICE : HYPRE_EXEC_HOST);
}

static void open_hypre(void)
{
    HYPRE_Init();
    use_memory(false);
#ifdef HYPRE_USING_CUDA
    hypre_SetUserDeviceMalloc(pool_allocate);
    hypre_SetUserDeviceMfree(pool_release);
    HYPRE_SetSpGemmUseVendor(0);
#endif
}

static void close_hypre(void)
{
    HYPRE_Finalize();
}

static const named_setting *settings_of(const bench_run *run)
{
    return settings_for(run->physics, is_on_gpu(run));
}

static bool is_called(const named_setting *setting, const char *name)
{
    return strcmp(setting->name + strlen("hypre "), name) == 0;
}

static bool means_all(const char *name)
{
    return strcmp(name, "all") == 0;
}

static problem_kind kind_of(const bench_run *run)
{
    if (!bench_peers_use_cg(run))
        return KIND_NONSYMMETRIC;
    if (run->block_size > 1)
        return KIND_SYSTEM;
    return run->a.nnz < LONG_ROW_ENTRIES * run->a.rows ? KIND_SHORT_ROWS : KIND_LONG_ROWS;
}

/* AIR is not symmetric, and so is no match for CG. */
static bool is_wanted(const bench_run *run, const named_setting *setting)
{
    const bench_name_list *wanted = &run->options->settings;
    const bool applies = !setting->tuning.restriction || !bench_peers_use_cg(run);
    for (int i = 0; i < wanted->count; i++)
        if (is_called(setting, wanted->items[i]) || (applies && means_all(wanted->items[i])))
            return true;
    return wanted->count == 0 && (run->physics || setting->kinds & kind_of(run));
}

static bool has_setting(const bench_run *run, const char *name)
{
    for (const named_setting *setting = settings_of(run); setting->name; setting++)
        if (is_called(setting, name))
            return true;
    return means_all(name);
}

static const char *obstacle(const bench_run *run)
{
#ifndef HYPRE_USING_CUDA
    if (is_on_gpu(run))
        return "it was built without CUDA";
#endif
    for (int i = 0; i < run->options->settings.count; i++)
        if (!has_setting(run, run->options->settings.items[i]))
            return "--settings names one that it does not have for this problem and back end";
    return is_on_gpu(run) ? NULL : team_lack_of_ranks(run->context.threads);
}

/* `data` is a job_data. */
void hypre_work(bench_team team, const void *order, void *data)
{
    static void (*const by_kind[])(MPI_Comm, const job *,
                                   job_data *) = {[JOB_HIERARCHY] = job_hierarchy,
                                                  [JOB_MULTIPLY] = job_multiply,
                                                  [JOB_SEQUENCE] = job_sequence};
    const job *given = order;
    HYPRE_ClearAllErrors();
    by_kind[given->kind](team, given, data ? data : &(job_data){0});
}

/* Returns the peak bytes on a GPU, and else 0. */
static int64_t run_in_memory(const bench_run *run, job order, job_data *data)
{
    const team_job shared = {.worker = TEAM_HYPRE,
                             .ranks = is_on_gpu(run) ? 1 : run->context.threads,
                             .order = &order,
                             .order_bytes = sizeof order};
    order.repeats = run->options->repeats;
    order.is_on_gpu = is_on_gpu(run);
    use_memory(is_on_gpu(run));
#ifdef HYPRE_USING_CUDA
    if (is_on_gpu(run)) {
        pool_begin();
        HYPRE_DeviceInitialize();
        team_run(shared, data);
        return pool_end();
    }
#endif
    team_run(shared, data);
    return 0;
}

static job solver_job(const bench_run *run, job_kind kind)
{
    return (job){.kind = kind,
                 .settings = {.uses_gmres = !bench_peers_use_cg(run),
                              .block_size = run->block_size,
                              .physics = run->physics,
                              .tolerance = run->options->tolerance}};
}

static void hierarchy(bench_run *run)
{
    const named_setting *settings = settings_of(run);
    job order = solver_job(run, JOB_HIERARCHY);
    for (int i = 0; settings[i].name; i++)
        order.chosen |= (uint32_t)is_wanted(run, &settings[i]) << i;
    (void)run_in_memory(
        run, order,
        &(job_data){.a = &run->a_with_diagonal, .gradient = &run->gradient, .run = run});
}

/* Its peak is left out: it holds the matrices of all its steps, which no application does. */
static void follow(bench_run *run, const bench_sequence *sequence)
{
    for (const named_setting *setting = settings_of(run); setting->name; setting++) {
        if (!is_wanted(run, setting))
            continue;
        job order = solver_job(run, JOB_SEQUENCE);
        order.settings = with_setting(order.settings, setting);
        order.steps = sequence->steps;
        job_data data = {.a = sequence->matrices};
        (void)run_in_memory(run, order, &data);
        job_record(run, setting->name, data.measured);
    }
}

static void multiply(bench_run *run, const bench_products *products)
{
    const job order = {.kind = JOB_MULTIPLY, .product_count = products->count};
    job_data data = {.products = products->items, .measured.task = BENCH_SCRATCH};
    const int64_t peak = run_in_memory(run, order, &data);
    data.measured.peak_bytes = peak;
    job_record(run, "hypre", data.measured);
}

const bench_library bench_hypre = {.name = "hypre",
                                   .open = open_hypre,
                                   .close = close_hypre,
                                   .obstacle = obstacle,
                                   .hierarchy = hierarchy,
                                   .sequence = follow,
                                   .products = multiply};

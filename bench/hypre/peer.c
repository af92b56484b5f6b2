#include "hypre/peer.h"
#include "hypre/jobs.h"
#include "hypre/sequence.h"
#include "hypre/settings.h"
#include "record.h"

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
    return is_on_gpu(run) ? settings_for_gpu : settings_for_cpu;
}

static bool is_called(const named_setting *setting, const char *name)
{
    return strcmp(setting->name + strlen("hypre "), name) == 0;
}

/* AIR is not symmetric, and so is no match for CG. */
static bool is_wanted(const bench_run *run, const named_setting *setting)
{
    const bench_name_list *wanted = &run->options->settings;
    for (int i = 0; i < wanted->count; i++)
        if (is_called(setting, wanted->items[i]))
            return true;
    return wanted->count == 0 && (!setting->tuning.restriction || run->krylov != RAP_KRYLOV_CG);
}

static bool has_setting(const bench_run *run, const char *name)
{
    for (const named_setting *setting = settings_of(run); setting->name; setting++)
        if (is_called(setting, name))
            return true;
    return false;
}

static const char *obstacle(const bench_run *run)
{
#ifndef HYPRE_USING_CUDA
    if (is_on_gpu(run))
        return "it was built without CUDA";
#endif
    for (int i = 0; i < run->options->settings.count; i++)
        if (!has_setting(run, run->options->settings.items[i]))
            return "--settings names one that it does not have on this back end";
    return is_on_gpu(run) ? NULL : team_lack_of_ranks(run->context.threads);
}

/* `data` is a job_data. */
void hypre_work(bench_team team, const void *order, void *data)
{
    static void (*const by_kind[])(MPI_Comm, const job *, job_data *) = {
        [JOB_SOLVE] = job_solve, [JOB_MULTIPLY] = job_multiply, [JOB_SEQUENCE] = job_sequence};
    const job *given = order;
    HYPRE_ClearAllErrors();
    by_kind[given->kind](team, given, data ? data : &(job_data){0});
}

/* Returns the peak bytes, where they are known. */
static int64_t run_in_memory(const bench_run *run, job order, job_data *data)
{
    const team_job shared = {.worker = TEAM_HYPRE,
                             .ranks = is_on_gpu(run) ? 1 : run->context.threads,
                             .order = &order,
                             .order_bytes = sizeof order};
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
    return data->host_peak_bytes;
}

static void measure(bench_run *run, const char *library, job order, job_data *data)
{
    order.repeats = run->options->repeats;
    const int64_t peak = run_in_memory(run, order, data);
    char description[BENCH_TEXT_BYTES] = "";
    HYPRE_DescribeError(HYPRE_GetError(), description);
    bench_measurement measured[] = {data->first, data->solve};
    for (int i = 0; i < (order.kind == JOB_SOLVE ? 2 : 1); i++) {
        measured[i].library = library;
        measured[i].peer = "hypre";
        /* A sequence holds the matrices of all its steps, which no application does. */
        measured[i].peak_bytes = order.kind == JOB_SEQUENCE ? 0 : peak;
        measured[i].failure = HYPRE_GetError() ? description : NULL;
        bench_record(run, measured[i]);
    }
}

static job solver_job(const bench_run *run, job_kind kind, const named_setting *setting)
{
    return (job){.kind = kind,
                 .settings = {.is_matched = setting->is_matched,
                              .tuning = setting->tuning,
                              .uses_gmres = run->krylov != RAP_KRYLOV_CG,
                              .block_size = run->block_size,
                              .tolerance = BENCH_TOLERANCE}};
}

static void hierarchy(bench_run *run)
{
    for (const named_setting *setting = settings_of(run); setting->name; setting++) {
        if (!is_wanted(run, setting))
            continue;
        job_data data = {.a = &run->a, .first.task = BENCH_SETUP, .solve.task = BENCH_SOLVE};
        measure(run, setting->name, solver_job(run, JOB_SOLVE, setting), &data);
        bench_add_figure(&run->results, data.operator_complexity, "operator complexity of %s",
                         setting->name);
    }
}

static void follow(bench_run *run, const bench_sequence *sequence)
{
    for (const named_setting *setting = settings_of(run); setting->name; setting++) {
        if (!is_wanted(run, setting))
            continue;
        job order = solver_job(run, JOB_SEQUENCE, setting);
        order.steps = sequence->steps;
        measure(run, setting->name, order, &(job_data){.a = sequence->matrices});
    }
}

static void multiply(bench_run *run, const bench_products *products)
{
    job_data data = {.products = products->items, .first.task = BENCH_SCRATCH};
    measure(run, "hypre", (job){.kind = JOB_MULTIPLY, .product_count = products->count}, &data);
}

const bench_library bench_hypre = {.name = "hypre",
                                   .open = open_hypre,
                                   .close = close_hypre,
                                   .obstacle = obstacle,
                                   .hierarchy = hierarchy,
                                   .sequence = follow,
                                   .products = multiply};

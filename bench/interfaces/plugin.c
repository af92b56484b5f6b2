#include "interfaces/plugin.h"
#include "interfaces/system.h"
#include "petsc_session.h"
#include "record.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <petscksp.h>

typedef struct program {
    host_system system;
    Mat a;
    Vec b;
    Vec x;
    KSP ksp;
} program;

/* The plug-in lies beside librapamg, and is never unloaded. */
static PetscErrorCode load_plugin(void)
{
    void *plugin = dlopen("librapamg_petsc.so", RTLD_NOW);
    void *entry = plugin ? dlsym(plugin, "PetscDLLibraryRegister_rapamg_petsc") : NULL;
    PetscErrorCode (*register_type)(void) = NULL;
    memcpy(&register_type, &entry, sizeof register_type);
    if (!entry)
        (void)fprintf(stderr, "rapamg-bench: %s\n", dlerror());
    return entry ? register_type() : PETSC_ERR_FILE_OPEN;
}

static PetscErrorCode pass_options(const bench_run *run)
{
    const rap_amg_options *amg = &run->options->amg;
    char text[BENCH_TEXT_BYTES];
    (void)snprintf(text, sizeof text,
                   "-pc_rapamg_reuse galerkin -pc_rapamg_backend %s -pc_rapamg_threads %d "
                   "-pc_rapamg_method %s -pc_rapamg_smoother %s -pc_rapamg_sweeps %d "
                   "-pc_rapamg_plan_budget %" PRId64,
                   rap_backend_name(run->context.backend), run->context.threads,
                   rap_method_name(amg->method), rap_smoother_name(amg->smoother), amg->sweeps,
                   amg->plan_budget);
    return PetscOptionsInsertString(NULL, text);
}

/* PETSc wants them by rows. They pass through x, which has room for them. */
static PetscErrorCode pass_coordinates(const host_system *system, PC pc)
{
    const rap_dense *coordinates = system->run->coordinates;
    const rap_array shape = bench_array_of(coordinates);
    if (rap_dense_get_values(coordinates, system->x, RAP_MEMORY_HOST) != RAP_SUCCESS)
        return PETSC_ERR_LIB;
    double *points = system->run->verifier.host;
    const bool is_by_rows = shape.layout == RAP_LAYOUT_ROW_MAJOR;
    for (int64_t k = 0; k < shape.rows * shape.cols; k++)
        points[k] = system->x[is_by_rows ? k : k / shape.cols + k % shape.cols * shape.rows];
    return PCSetCoordinates(pc, (PetscInt)shape.cols, (PetscInt)shape.rows, points);
}

static PetscErrorCode wrap_system(program *p)
{
    const host_system *system = &p->system;
    const PetscInt rows = (PetscInt)system->a.rows;
    BENCH_TRY(bench_petsc_wrap(&system->a, &p->a));
    BENCH_TRY(MatSetBlockSize(p->a, system->run->block_size));
    BENCH_TRY(VecCreateSeqWithArray(PETSC_COMM_SELF, 1, rows, system->b, &p->b));
    return VecCreateSeqWithArray(PETSC_COMM_SELF, 1, rows, system->x, &p->x);
}

/* It stops on the plain residual, as the others do. */
static PetscErrorCode create_solver(program *p)
{
    const bench_run *run = p->system.run;
    PC pc = NULL;
    BENCH_TRY(KSPCreate(PETSC_COMM_SELF, &p->ksp));
    BENCH_TRY(KSPSetOperators(p->ksp, p->a, p->a));
    BENCH_TRY(KSPSetType(p->ksp, bench_peers_use_cg(run) ? KSPCG : KSPFGMRES));
    BENCH_TRY(KSPSetNormType(p->ksp, KSP_NORM_UNPRECONDITIONED));
    BENCH_TRY(KSPSetTolerances(p->ksp, run->options->tolerance, 0, PETSC_DEFAULT, 1000));
    BENCH_TRY(KSPGetPC(p->ksp, &pc));
    BENCH_TRY(PCSetType(pc, "rapamg"));
    BENCH_TRY(PCSetFromOptions(pc));
    if (run->coordinates)
        BENCH_TRY(pass_coordinates(&p->system, pc));
    return KSPSetUp(p->ksp);
}

static PetscErrorCode open_program(bench_run *run, program *p)
{
    if (host_system_open(run, 0, &p->system) != RAP_SUCCESS)
        return PETSC_ERR_MEM;
    BENCH_TRY(bench_start_petsc());
    BENCH_TRY(load_plugin());
    BENCH_TRY(pass_options(run));
    BENCH_TRY(wrap_system(p));
    return create_solver(p);
}

/* The values are in place. Taking their array tells PETSc that they have changed. */
static const char *take_values(void *state)
{
    const program *p = state;
    PetscScalar *values = NULL;
    const PetscErrorCode status = MatSeqAIJGetArray(p->a, &values);
    return bench_petsc_failure(status ? status : MatSeqAIJRestoreArray(p->a, &values));
}

static const char *step(void *state, int64_t *iterations)
{
    const program *p = state;
    PetscInt count = 0;
    const PetscErrorCode status = KSPSolve(p->ksp, p->b, p->x);
    (void)KSPGetIterationNumber(p->ksp, &count);
    *iterations = count;
    return bench_petsc_failure(status);
}

void interfaces_time_plugin(bench_run *run)
{
    program p = {0};
    bench_measurement measured = {.task = BENCH_STEP,
                                  .failure = bench_petsc_failure(open_program(run, &p))};
    if (!measured.failure)
        measured = host_system_time_steps(&p.system, (stepper){&p, take_values, step, NULL});
    measured.library = "PETSc";
    bench_record(run, measured);
    (void)KSPDestroy(&p.ksp);
    (void)VecDestroy(&p.x);
    (void)VecDestroy(&p.b);
    (void)MatDestroy(&p.a);
    host_system_close(&p.system);
}

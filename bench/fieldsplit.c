#include "fieldsplit.h"

#include "petsc_session.h"
#include "record.h"
#include "team/slab.h"
#include "timer.h"

#include <petscksp.h>

typedef struct setting {
    const char *name;
    bench_physics physics;
    const char *options;
} setting;

#define SPLIT(first, second)                                                                       \
    "-pc_type fieldsplit -pc_fieldsplit_0_fields " first " -pc_fieldsplit_1_fields " second        \
    " -fieldsplit_0_ksp_type preonly -fieldsplit_1_ksp_type preonly "
#define SCHUR(factor)                                                                              \
    "-pc_fieldsplit_type schur -pc_fieldsplit_schur_precondition selfp "                           \
    "-pc_fieldsplit_schur_fact_type " factor " "
/* hypre's own defaults, which are much cheaper than PETSc's for it. */
#define BOOMER(split)                                                                              \
    split "pc_type hypre " split "pc_hypre_boomeramg_coarsen_type HMIS " split                     \
          "pc_hypre_boomeramg_interp_type ext+i " split "pc_hypre_boomeramg_P_max 4 " split        \
          "pc_hypre_boomeramg_no_CF " split                                                        \
          "pc_hypre_boomeramg_relax_type_down l1-Gauss-Seidel " split                              \
          "pc_hypre_boomeramg_relax_type_up backward-l1-Gauss-Seidel "
#define AGGRESSIVE(split) BOOMER(split) split "pc_hypre_boomeramg_agg_nl 1 "
#define FIRST "-fieldsplit_0_"
#define SECOND "-fieldsplit_1_"
#define STOKES SPLIT("0,1,2", "3") SCHUR("upper") SECOND "pc_type jacobi "

/* A cycle on the pressure's block, and then ILU on A. */
#define CPR                                                                                        \
    "-pc_type composite -pc_composite_type multiplicative -pc_composite_pcs fieldsplit,bjacobi "   \
    "-sub_0_pc_fieldsplit_type additive -sub_0_fieldsplit_1_pc_type jacobi "
#define PRESSURE "-sub_0_fieldsplit_0_"

static const setting settings[] = {
    {"PETSc Schur BoomerAMG", BENCH_STOKES, STOKES BOOMER(FIRST)},
    {"PETSc Schur multipass", BENCH_STOKES, STOKES AGGRESSIVE(FIRST)},
    {"PETSc Schur multipass BiCGStab", BENCH_STOKES, STOKES AGGRESSIVE(FIRST) "-ksp_type bcgs"},
    {"PETSc Schur GAMG", BENCH_STOKES, STOKES FIRST "pc_type gamg"},
    {"PETSc CPR BoomerAMG", BENCH_RESERVOIR, CPR BOOMER(PRESSURE)},
    {"PETSc CPR multipass", BENCH_RESERVOIR, CPR AGGRESSIVE(PRESSURE)},
    {"PETSc Schur BoomerAMG", BENCH_RESERVOIR,
     SPLIT("1", "0") SCHUR("upper") FIRST "pc_type bjacobi " BOOMER(SECOND)}};

typedef struct order {
    bench_physics physics;
    double tolerance;
    int32_t repeats;
} order;

typedef struct trials {
    bench_team team;
    order given;
    bench_run *run; /* NULL but on rank 0 */
    slab rows;
    Mat a;
    Vec b, x;
    KSP ksp;
    PetscInt max_iterations;
} trials;

static PetscErrorCode make_system(trials *all)
{
    const rap_csr *own = &all->rows.csr;
    const PetscInt rows = (PetscInt)own->rows;
    BENCH_TRY(bench_start_petsc());
    BENCH_TRY(MatCreate(all->team, &all->a));
    BENCH_TRY(MatSetSizes(all->a, rows, rows, PETSC_DETERMINE, PETSC_DETERMINE));
    BENCH_TRY(MatSetBlockSize(all->a, bench_cell_rows(all->given.physics)));
    BENCH_TRY(MatSetType(all->a, MATAIJ));
    /* Only the call for the matrix's type does anything. */
    BENCH_TRY(MatSeqAIJSetPreallocationCSR(all->a, own->row_offsets, own->columns, own->values));
    BENCH_TRY(MatMPIAIJSetPreallocationCSR(all->a, own->row_offsets, own->columns, own->values));
    BENCH_TRY(MatCreateVecs(all->a, &all->x, &all->b));
    return VecSet(all->b, 1);
}

/* The default is GMRES(30). With right preconditioning it stops on the plain residual, as the
 * others do. */
static PetscErrorCode create_solver(trials *all, const setting *chosen)
{
    BENCH_TRY(KSPDestroy(&all->ksp));
    BENCH_TRY(PetscOptionsClear(NULL));
    BENCH_TRY(PetscOptionsInsertString(NULL, chosen->options));
    BENCH_TRY(KSPCreate(all->team, &all->ksp));
    BENCH_TRY(KSPSetOperators(all->ksp, all->a, all->a));
    BENCH_TRY(KSPSetPCSide(all->ksp, PC_RIGHT));
    BENCH_TRY(
        KSPSetTolerances(all->ksp, all->given.tolerance, 0, PETSC_DEFAULT, all->max_iterations));
    return KSPSetFromOptions(all->ksp);
}

/* Rank 0 checks the joined x against its whole matrix. */
static PetscErrorCode find_residual(const trials *all, double *error)
{
    const bench_run *run = all->run;
    const double *own = NULL;
    BENCH_TRY(VecGetArrayRead(all->x, &own));
    const rap_array x = {.struct_size = sizeof x,
                         .rows = run ? run->a.rows : 0,
                         .cols = 1,
                         .values = slab_allocate(run ? run->a.rows : 0, sizeof *own)};
    slab_gather(&all->rows, own, x.values);
    *error = team_sum(all->team, run ? bench_residual(&run->verifier, &run->a, &x) : 0);
    team_end_threads();
    free(x.values);
    return VecRestoreArrayRead(all->x, &own);
}

/* The first application sets the splits up. What it takes longer than the second counts as setup.
 */
static PetscErrorCode run_once(trials *all, const setting *chosen, bench_measurement *setup,
                               bench_measurement *solve)
{
    PC pc = NULL;
    PetscInt iterations = 0;
    BENCH_TRY(create_solver(all, chosen));
    BENCH_TRY(KSPGetPC(all->ksp, &pc));
    const double start = team_now_when_done(all->team);
    BENCH_TRY(KSPSetUp(all->ksp));
    BENCH_TRY(PCApply(pc, all->b, all->x));
    const double first_applied = team_now_when_done(all->team);
    BENCH_TRY(PCApply(pc, all->b, all->x));
    const double again_applied = team_now_when_done(all->team);
    BENCH_TRY(KSPSolve(all->ksp, all->b, all->x));
    solve->seconds = team_now_when_done(all->team) - again_applied;
    setup->seconds =
        first_applied - start - fmin(again_applied - first_applied, (first_applied - start) / 2);
    BENCH_TRY(KSPGetIterationNumber(all->ksp, &iterations));
    solve->iterations = iterations;
    return find_residual(all, &solve->error);
}

static bool is_solved(const trials *all, const bench_measurement *solve)
{
    return bench_is_solved(solve->error, all->given.tolerance);
}

static PetscErrorCode time_setting(trials *all, const setting *chosen, bench_measurement *setup,
                                   bench_measurement *solve)
{
    bench_timer setups = {.repeats = all->given.repeats, .is_warm = true}, solves = setups;
    do {
        BENCH_TRY(run_once(all, chosen, setup, solve));
        bench_timer_add(&setups, setup->seconds);
        bench_timer_add(&solves, solve->seconds);
    } while (bench_timer_wants_more(&solves) && is_solved(all, solve));
    setup->seconds = bench_timer_median(&setups);
    solve->seconds = bench_timer_median(&solves);
    return KSPDestroy(&all->ksp);
}

static void try_setting(trials *all, const setting *chosen, PetscErrorCode prepared)
{
    bench_measurement setup = {.library = chosen->name, .peer = "PETSc", .task = BENCH_SETUP};
    bench_measurement solve = setup;
    solve.task = BENCH_SOLVE;
    solve.failure =
        bench_petsc_failure(prepared ? prepared : time_setting(all, chosen, &setup, &solve));
    const bool converges = !solve.failure && is_solved(all, &solve);
    if (converges)
        all->max_iterations =
            PetscMin(all->max_iterations, bench_iteration_limit(solve.iterations));
    if (all->run && converges)
        bench_record(all->run, setup);
    if (all->run)
        bench_record(all->run, solve);
}

/* `data` is the run. */
void fieldsplit_work(bench_team team, const void *given, void *data)
{
    enum { MOST_ITERATIONS = 1000 };
    trials all = {.team = team,
                  .given = *(const order *)given,
                  .run = data,
                  .max_iterations = MOST_ITERATIONS};
    all.rows = slab_scatter(team, data ? &all.run->a_with_diagonal : NULL,
                            bench_cell_rows(all.given.physics));
    const PetscErrorCode prepared = make_system(&all);
    for (size_t k = 0; k < sizeof settings / sizeof *settings; k++)
        if (settings[k].physics == all.given.physics)
            try_setting(&all, &settings[k], prepared);
    (void)PetscOptionsClear(NULL);
    (void)KSPDestroy(&all.ksp);
    (void)VecDestroy(&all.x);
    (void)VecDestroy(&all.b);
    (void)MatDestroy(&all.a);
    slab_destroy(&all.rows);
}

static bool has_fields(const bench_run *run)
{
    return run->physics == BENCH_STOKES || run->physics == BENCH_RESERVOIR;
}

static void hierarchy(bench_run *run)
{
    const order given = {run->physics, run->options->tolerance, run->options->repeats};
    if (has_fields(run))
        team_run((team_job){TEAM_PETSC, run->context.threads, &given, sizeof given}, run);
}

static const char *obstacle(const bench_run *run)
{
    if (!has_fields(run))
        return NULL;
    return run->context.backend == RAP_BACKEND_CPU ? team_lack_of_ranks(run->context.threads)
                                                   : "its fieldsplit is compared on the CPU only";
}

const bench_library bench_fieldsplit = {
    .name = "petsc", .obstacle = obstacle, .hierarchy = hierarchy};

/* BoomerAMG, MGR or AMS as the preconditioner of a Krylov method. */
#include "hypre/bridge.h"
#include "hypre/bridge_coupled.h"
#include "hypre/bridge_float.h"

#include <math.h>

/* As rapamg's defaults. */
enum { MAX_ITERATIONS = 1000, RESTART = 30 };

static hypre_ParVector *create_ones(hypre_ParCSRMatrix *a)
{
    hypre_ParVector *ones = hypre_ParVectorCreate(a->comm, a->global_num_rows, a->row_starts);
    hypre_ParVectorInitialize_v2(ones, hypre_ParCSRMatrixMemoryLocation(a));
    hypre_ParVectorSetConstantValues(ones, 1);
    return ones;
}

static void set_if_given(HYPRE_Int (*set)(HYPRE_Solver, HYPRE_Int), HYPRE_Solver amg, int value)
{
    if (value)
        set(amg, value);
}

/* hypre takes the arrays over. Their places are: any level, down, up and coarsest. */
static void smooth_as_reduction(HYPRE_Solver amg)
{
    enum { FINE = -1, COARSE = 1, UP = 2, SWEEPS_UP = 3 };
    HYPRE_Int **points = hypre_CTAlloc(HYPRE_Int *, 4, HYPRE_MEMORY_HOST);
    for (int place = 0; place < 4; place++)
        points[place] = hypre_CTAlloc(HYPRE_Int, SWEEPS_UP, HYPRE_MEMORY_HOST);
    for (int sweep = 0; sweep < SWEEPS_UP; sweep++)
        points[UP][sweep] = sweep + 1 < SWEEPS_UP ? FINE : COARSE;
    HYPRE_BoomerAMGSetGridRelaxPoints(amg, points);
    HYPRE_BoomerAMGSetCycleNumSweeps(amg, 0, 1);
    HYPRE_BoomerAMGSetCycleNumSweeps(amg, SWEEPS_UP, UP);
}

static void tune_reduction(HYPRE_Solver amg, bridge_tuning tuning)
{
    enum { PLAIN_JACOBI = 0, BESIDE_LARGEST_ENTRY = -1 };
    HYPRE_BoomerAMGSetRestriction(amg, tuning.restriction);
    HYPRE_BoomerAMGSetStrongThresholdR(amg, tuning.strong_threshold_r);
    HYPRE_BoomerAMGSetADropTol(amg, tuning.a_drop_tol);
    HYPRE_BoomerAMGSetADropType(amg, BESIDE_LARGEST_ENTRY);
    HYPRE_BoomerAMGSetRelaxType(amg, PLAIN_JACOBI);
    smooth_as_reduction(amg);
}

static void tune(HYPRE_Solver amg, bridge_tuning tuning)
{
    set_if_given(HYPRE_BoomerAMGSetCoarsenType, amg, tuning.coarsen_type);
    set_if_given(HYPRE_BoomerAMGSetInterpType, amg, tuning.interp_type);
    set_if_given(HYPRE_BoomerAMGSetAggNumLevels, amg, tuning.agg_num_levels);
    set_if_given(HYPRE_BoomerAMGSetAggInterpType, amg, tuning.agg_interp_type);
    set_if_given(HYPRE_BoomerAMGSetAggP12MaxElmts, amg, tuning.agg_p12_max_elmts);
    set_if_given(HYPRE_BoomerAMGSetAggPMaxElmts, amg, tuning.agg_p_max_elmts);
    set_if_given(HYPRE_BoomerAMGSetRelaxType, amg, tuning.relax_type);
    if (tuning.relax_wt > 0)
        HYPRE_BoomerAMGSetRelaxWt(amg, tuning.relax_wt);
    if (tuning.strong_threshold > 0)
        HYPRE_BoomerAMGSetStrongThreshold(amg, tuning.strong_threshold);
    if (tuning.restriction)
        tune_reduction(amg, tuning);
}

static HYPRE_Solver create_amg(bridge_settings settings)
{
    HYPRE_Solver amg = NULL;
    HYPRE_BoomerAMGCreate(&amg);
    HYPRE_BoomerAMGSetMaxIter(amg, 1);
    HYPRE_BoomerAMGSetTol(amg, 0);
    if (settings.block_size > 1)
        HYPRE_BoomerAMGSetNumFunctions(amg, settings.block_size);
    if (settings.is_matched) {
        HYPRE_BoomerAMGSetCoarsenType(amg, BRIDGE_COARSEN_PMIS);
        HYPRE_BoomerAMGSetStrongThreshold(amg, 0.25);
        HYPRE_BoomerAMGSetMaxRowSum(amg, 0.9);
        HYPRE_BoomerAMGSetInterpType(amg, BRIDGE_INTERP_EXTENDED_I);
        HYPRE_BoomerAMGSetPMaxElmts(amg, 4);
        HYPRE_BoomerAMGSetRelaxType(amg, BRIDGE_RELAX_L1_JACOBI);
    }
    tune(amg, settings.tuning);
    return amg;
}

/* HYPRE_BoomerAMGSolve makes the matrix that it is given the finest level. */
static HYPRE_Int cycle_with_old_matrix(HYPRE_Solver amg, HYPRE_ParCSRMatrix current,
                                       HYPRE_ParVector r, HYPRE_ParVector z)
{
    (void)current;
    return HYPRE_BoomerAMGSolve(amg, ((hypre_ParAMGData *)amg)->A_array[0], r, z);
}

static bridge_preconditioner create_preconditioner(bridge_settings settings)
{
    if (settings.physics == BENCH_EDGES)
        return bridge_create_ams(settings);
    if (settings.physics != BENCH_ONE_FIELD) {
        settings.block_size = 1;
        return bridge_create_mgr(settings, create_amg(settings), create_amg(settings));
    }
#ifdef HYPRE_MIXED_PRECISION
    if (settings.tuning.is_float) {
        HYPRE_SetGlobalPrecision(HYPRE_REAL_SINGLE);
        HYPRE_Solver amg = create_amg(settings);
        HYPRE_SetGlobalPrecision(HYPRE_REAL_DOUBLE);
        return bridge_in_float(amg, settings.keeps_old_matrix);
    }
#endif
    return (bridge_preconditioner){.data = create_amg(settings),
                                   .set_up = HYPRE_BoomerAMGSetup,
                                   .cycle = settings.keeps_old_matrix ? cycle_with_old_matrix
                                                                      : HYPRE_BoomerAMGSolve,
                                   .destroy = HYPRE_BoomerAMGDestroy};
}

/* The calls that hypre's Krylov methods have in common, but under names of their own. */
typedef struct bridge_krylov {
    HYPRE_Int (*create)(MPI_Comm, HYPRE_Solver *);
    HYPRE_Int (*set_tolerance)(HYPRE_Solver, HYPRE_Real);
    HYPRE_Int (*set_limit)(HYPRE_Solver, HYPRE_Int);
    HYPRE_Int (*set_preconditioner)(HYPRE_Solver, HYPRE_PtrToParSolverFcn, HYPRE_PtrToParSolverFcn,
                                    HYPRE_Solver);
    HYPRE_PtrToParSolverFcn set_up, solve;
    HYPRE_Int (*get_iterations)(HYPRE_Solver, HYPRE_Int *);
    HYPRE_Int (*destroy)(HYPRE_Solver);
} bridge_krylov;

#define CALLS_OF(name)                                                                             \
    {                                                                                              \
        HYPRE_ParCSR##name##Create, HYPRE_ParCSR##name##SetTol, HYPRE_ParCSR##name##SetMaxIter,    \
            HYPRE_ParCSR##name##SetPrecond, HYPRE_ParCSR##name##Setup, HYPRE_ParCSR##name##Solve,  \
            HYPRE_ParCSR##name##GetNumIterations, HYPRE_ParCSR##name##Destroy                      \
    }
static const bridge_krylov cg = CALLS_OF(PCG);
static const bridge_krylov gmres = CALLS_OF(GMRES);
static const bridge_krylov bicgstab = CALLS_OF(BiCGSTAB);

static void create_krylov(bridge_solver *solver, bridge_settings settings)
{
    const bridge_preconditioner m = solver->preconditioner;
    solver->method = settings.tuning.uses_bicgstab ? &bicgstab : settings.uses_gmres ? &gmres : &cg;
    solver->method->create(hypre_ParCSRMatrixComm(solver->a), &solver->krylov);
    if (solver->method == &cg)
        HYPRE_ParCSRPCGSetTwoNorm(solver->krylov, 1);
    if (solver->method == &gmres)
        HYPRE_ParCSRGMRESSetKDim(solver->krylov, RESTART);
    solver->method->set_tolerance(solver->krylov, settings.tolerance);
    solver->method->set_limit(solver->krylov, solver->max_iterations);
    solver->method->set_preconditioner(solver->krylov, m.cycle, m.set_up, m.data);
}

bridge_solver bridge_solver_create(hypre_ParCSRMatrix *a, bridge_settings settings)
{
    bridge_solver solver = {.max_iterations =
                                settings.max_iterations ? settings.max_iterations : MAX_ITERATIONS,
                            .a = a,
                            .b = create_ones(a),
                            .x = create_ones(a),
                            .preconditioner = create_preconditioner(settings)};
    if (settings.physics == BENCH_ONE_FIELD && !settings.tuning.is_float)
        solver.amg = solver.preconditioner.data;
    create_krylov(&solver, settings);
    return solver;
}

void bridge_solver_destroy(const bridge_solver *solver)
{
    solver->method->destroy(solver->krylov);
    solver->preconditioner.destroy(solver->preconditioner.data);
    hypre_ParVectorDestroy(solver->x);
    hypre_ParVectorDestroy(solver->b);
}

void bridge_set_up(const bridge_solver *solver)
{
    solver->method->set_up(solver->krylov, solver->a, solver->b, solver->x);
}

int bridge_solve(const bridge_solver *solver)
{
    HYPRE_Int iterations = 0;
    hypre_ParVectorSetConstantValues(solver->x, 0);
    solver->method->solve(solver->krylov, solver->a, solver->b, solver->x);
    solver->method->get_iterations(solver->krylov, &iterations);
    HYPRE_ClearError(HYPRE_ERROR_CONV);
    return iterations;
}

void bridge_warm_up(const bridge_solver *solver)
{
    solver->method->set_limit(solver->krylov, solver->method == &gmres ? RESTART : 1);
    (void)bridge_solve(solver);
    solver->method->set_limit(solver->krylov, solver->max_iterations);
}

double bridge_residual(const bridge_solver *solver)
{
    hypre_ParVector *r = create_ones(solver->a);
    hypre_ParCSRMatrixMatvec(-1, solver->a, solver->x, 1, r);
    const double squares = hypre_ParVectorInnerProd(r, r);
    hypre_ParVectorDestroy(r);
    return sqrt(squares / solver->a->global_num_rows);
}

double bridge_operator_complexity(const bridge_solver *solver)
{
    const hypre_ParAMGData *data = (const hypre_ParAMGData *)solver->amg;
    if (!data)
        return 0;
    double entries = 0;
    for (HYPRE_Int level = 0; level < data->num_levels; level++) {
        hypre_ParCSRMatrixSetDNumNonzeros(data->A_array[level]);
        entries += data->A_array[level]->d_num_nonzeros;
    }
    return entries / data->A_array[0]->d_num_nonzeros;
}

/* BoomerAMG as the preconditioner of CG or GMRES. */
#include "hypre/bridge.h"

#include <math.h>

enum { COARSEN_PMIS = 8, INTERPOLATE_EXTENDED_I = 6, RELAX_L1_JACOBI = 18 };

/* As rapamg's defaults. */
enum { MAX_ITERATIONS = 1000, RESTART = 30 };

static double one(int64_t i)
{
    (void)i;
    return 1;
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
        HYPRE_BoomerAMGSetCoarsenType(amg, COARSEN_PMIS);
        HYPRE_BoomerAMGSetStrongThreshold(amg, 0.25);
        HYPRE_BoomerAMGSetMaxRowSum(amg, 0.9);
        HYPRE_BoomerAMGSetInterpType(amg, INTERPOLATE_EXTENDED_I);
        HYPRE_BoomerAMGSetPMaxElmts(amg, 4);
        HYPRE_BoomerAMGSetRelaxType(amg, RELAX_L1_JACOBI);
    }
    return amg;
}

static HYPRE_Solver create_cg(MPI_Comm comm, HYPRE_Solver amg, double tolerance)
{
    HYPRE_Solver cg = NULL;
    HYPRE_ParCSRPCGCreate(comm, &cg);
    HYPRE_ParCSRPCGSetTwoNorm(cg, 1);
    HYPRE_ParCSRPCGSetTol(cg, tolerance);
    HYPRE_ParCSRPCGSetMaxIter(cg, MAX_ITERATIONS);
    HYPRE_ParCSRPCGSetPrecond(cg, HYPRE_BoomerAMGSolve, HYPRE_BoomerAMGSetup, amg);
    return cg;
}

static HYPRE_Solver create_gmres(MPI_Comm comm, HYPRE_Solver amg, double tolerance)
{
    HYPRE_Solver gmres = NULL;
    HYPRE_ParCSRGMRESCreate(comm, &gmres);
    HYPRE_ParCSRGMRESSetKDim(gmres, RESTART);
    HYPRE_ParCSRGMRESSetTol(gmres, tolerance);
    HYPRE_ParCSRGMRESSetMaxIter(gmres, MAX_ITERATIONS);
    HYPRE_ParCSRGMRESSetPrecond(gmres, HYPRE_BoomerAMGSolve, HYPRE_BoomerAMGSetup, amg);
    return gmres;
}

bridge_solver bridge_solver_create(hypre_ParCSRMatrix *a, bridge_settings settings)
{
    bridge_solver solver = {.uses_gmres = settings.uses_gmres,
                            .a = a,
                            .b = bridge_row_vector(a, one),
                            .x = bridge_column_vector(a, one),
                            .amg = create_amg(settings)};
    solver.krylov = (settings.uses_gmres ? create_gmres : create_cg)(
        hypre_ParCSRMatrixComm(a), solver.amg, settings.tolerance);
    return solver;
}

void bridge_solver_destroy(const bridge_solver *solver)
{
    (solver->uses_gmres ? HYPRE_ParCSRGMRESDestroy : HYPRE_ParCSRPCGDestroy)(solver->krylov);
    HYPRE_BoomerAMGDestroy(solver->amg);
    hypre_ParVectorDestroy(solver->x);
    hypre_ParVectorDestroy(solver->b);
}

void bridge_set_up(const bridge_solver *solver)
{
    (solver->uses_gmres ? HYPRE_ParCSRGMRESSetup : HYPRE_ParCSRPCGSetup)(solver->krylov, solver->a,
                                                                         solver->b, solver->x);
}

int bridge_solve(const bridge_solver *solver)
{
    HYPRE_Int iterations = 0;
    hypre_ParVectorSetConstantValues(solver->x, 0);
    if (solver->uses_gmres) {
        HYPRE_ParCSRGMRESSolve(solver->krylov, solver->a, solver->b, solver->x);
        HYPRE_ParCSRGMRESGetNumIterations(solver->krylov, &iterations);
    } else {
        HYPRE_ParCSRPCGSolve(solver->krylov, solver->a, solver->b, solver->x);
        HYPRE_ParCSRPCGGetNumIterations(solver->krylov, &iterations);
    }
    HYPRE_ClearError(HYPRE_ERROR_CONV);
    return iterations;
}

double bridge_residual(const bridge_solver *solver)
{
    hypre_ParVector *r = bridge_row_vector(solver->a, one);
    hypre_ParCSRMatrixMatvec(-1, solver->a, solver->x, 1, r);
    const double squares = hypre_ParVectorInnerProd(r, r);
    hypre_ParVectorDestroy(r);
    return sqrt(squares / solver->a->global_num_rows);
}

double bridge_operator_complexity(const bridge_solver *solver)
{
    const hypre_ParAMGData *data = (const hypre_ParAMGData *)solver->amg;
    double entries = 0;
    for (HYPRE_Int level = 0; level < data->num_levels; level++) {
        hypre_ParCSRMatrixSetDNumNonzeros(data->A_array[level]);
        entries += data->A_array[level]->d_num_nonzeros;
    }
    return entries / data->A_array[0]->d_num_nonzeros;
}

#include "hypre/bridge_coupled.h"

enum { AXES = 3 };

/* MGR or AMS, with what it borrows. */
typedef struct coupled {
    HYPRE_Solver solver;
    HYPRE_Solver velocity, pressure;
    hypre_ParVector *edge_vectors[AXES];
} coupled;

static HYPRE_Solver solver_of(HYPRE_Solver data)
{
    return ((coupled *)data)->solver;
}

static HYPRE_Int set_up_mgr(HYPRE_Solver data, HYPRE_ParCSRMatrix a, HYPRE_ParVector b,
                            HYPRE_ParVector x)
{
    return HYPRE_MGRSetup(solver_of(data), a, b, x);
}

static HYPRE_Int apply_mgr(HYPRE_Solver data, HYPRE_ParCSRMatrix a, HYPRE_ParVector r,
                           HYPRE_ParVector z)
{
    return HYPRE_MGRSolve(solver_of(data), a, r, z);
}

static HYPRE_Int destroy_mgr(HYPRE_Solver data)
{
    coupled *self = (coupled *)data;
    HYPRE_MGRDestroy(self->solver);
    HYPRE_BoomerAMGDestroy(self->velocity);
    HYPRE_BoomerAMGDestroy(self->pressure);
    hypre_Free(self, HYPRE_MEMORY_HOST);
    return HYPRE_GetError();
}

static void relax_by_cycle(HYPRE_Solver mgr, HYPRE_Solver amg)
{
    enum { BY_AMG = 2 };
    HYPRE_MGRSetFRelaxMethod(mgr, BY_AMG);
#if HYPRE_RELEASE_NUMBER >= 30000
    HYPRE_MGRSetFSolverAtLevel(mgr, amg, 0);
#else
    HYPRE_MGRSetFSolver(mgr, HYPRE_BoomerAMGSolve, HYPRE_BoomerAMGSetup, amg);
#endif
}

/* On the GPU, MGR leaves the pressure matrix's diagonal anywhere in its row, where its solvers take
 * the first entry for it. */
static HYPRE_Int set_up_scaling(HYPRE_Solver unused, HYPRE_ParCSRMatrix a, HYPRE_ParVector b,
                                HYPRE_ParVector x)
{
    hypre_CSRMatrixReorder(hypre_ParCSRMatrixDiag(a));
    return HYPRE_ParCSRDiagScaleSetup(unused, a, b, x);
}

static HYPRE_Int set_up_cycle(HYPRE_Solver amg, HYPRE_ParCSRMatrix a, HYPRE_ParVector b,
                              HYPRE_ParVector x)
{
    hypre_CSRMatrixReorder(hypre_ParCSRMatrixDiag(a));
    return HYPRE_BoomerAMGSetup(amg, a, b, x);
}

static void tune_mgr(const coupled *self, bridge_mgr tuning)
{
    HYPRE_Solver mgr = self->solver;
    HYPRE_MGRSetInterpType(mgr, tuning.interp_type);
    HYPRE_MGRSetRestrictType(mgr, tuning.restrict_type);
    HYPRE_MGRSetCoarseGridMethod(mgr, &tuning.coarse_grid_method);
#if HYPRE_RELEASE_NUMBER >= 30000
    /* The default computes only the diagonal, by a GPU kernel that needs sorted rows. */
    HYPRE_MGRSetNonGalerkinMaxElmts(mgr, 0);
#endif
    HYPRE_MGRSetNumRelaxSweeps(mgr, tuning.num_relax_sweeps);
    HYPRE_MGRSetGlobalSmoothType(mgr, tuning.global_smooth_type);
    HYPRE_MGRSetMaxGlobalSmoothIters(mgr, tuning.max_global_smooth_iters);
    if (tuning.smooths_afterwards)
        HYPRE_MGRSetGlobalSmoothCycle(mgr, 2);
    if (tuning.scales_pressure)
        HYPRE_MGRSetCoarseSolver(mgr, HYPRE_ParCSRDiagScale, set_up_scaling, self->pressure);
    else
        HYPRE_MGRSetCoarseSolver(mgr, HYPRE_BoomerAMGSolve, set_up_cycle, self->pressure);
}

bridge_preconditioner bridge_create_mgr(bridge_settings settings, HYPRE_Solver for_velocity,
                                        HYPRE_Solver for_pressure)
{
    const bool is_stokes = settings.physics == BENCH_STOKES;
    HYPRE_Int count = 1, pressure = is_stokes ? AXES : 0, *coarse = &pressure;
    coupled *self = hypre_CAlloc(1, sizeof *self, HYPRE_MEMORY_HOST);
    *self = (coupled){.velocity = for_velocity, .pressure = for_pressure};
    HYPRE_MGRCreate(&self->solver);
    HYPRE_MGRSetMaxIter(self->solver, 1);
    HYPRE_MGRSetTol(self->solver, 0);
    HYPRE_MGRSetCpointsByBlock(self->solver, bench_cell_rows(settings.physics), 1, &count, &coarse);
    HYPRE_MGRSetNonCpointsToFpoints(self->solver, 1);
    tune_mgr(self, settings.tuning.mgr);
    if (is_stokes)
        relax_by_cycle(self->solver, for_velocity);
    return (bridge_preconditioner){(HYPRE_Solver)self, set_up_mgr, apply_mgr, destroy_mgr};
}

static HYPRE_Int set_up_ams(HYPRE_Solver data, HYPRE_ParCSRMatrix a, HYPRE_ParVector b,
                            HYPRE_ParVector x)
{
    return HYPRE_AMSSetup(solver_of(data), a, b, x);
}

static HYPRE_Int apply_ams(HYPRE_Solver data, HYPRE_ParCSRMatrix a, HYPRE_ParVector r,
                           HYPRE_ParVector z)
{
    return HYPRE_AMSSolve(solver_of(data), a, r, z);
}

static HYPRE_Int destroy_ams(HYPRE_Solver data)
{
    coupled *self = (coupled *)data;
    HYPRE_AMSDestroy(self->solver);
    for (int axis = 0; axis < AXES; axis++)
        HYPRE_ParVectorDestroy(self->edge_vectors[axis]);
    hypre_Free(self, HYPRE_MEMORY_HOST);
    return HYPRE_GetError();
}

static double along_x(int64_t edge)
{
    return edge % AXES == 0;
}

static double along_y(int64_t edge)
{
    return edge % AXES == 1;
}

static double along_z(int64_t edge)
{
    return edge % AXES == 2;
}

/* From coordinates, AMS would get wrong vectors for the edges that have lost a vertex to the
 * boundary. */
static void give_edges(coupled *self, hypre_ParCSRMatrix *gradient)
{
    static double (*const components[])(int64_t) = {along_x, along_y, along_z};
    hypre_ParVector **vectors = self->edge_vectors;
    for (int axis = 0; axis < AXES; axis++)
        vectors[axis] = bridge_row_vector(gradient, components[axis]);
    HYPRE_AMSSetDiscreteGradient(self->solver, gradient);
    HYPRE_AMSSetEdgeConstantVectors(self->solver, vectors[0], vectors[1], vectors[2]);
}

static void tune_ams(HYPRE_Solver ams, bridge_tuning t)
{
    enum { MOST_WEIGHTS = 4 };
    const double strength = 0.25;
    HYPRE_AMSSetCycleType(ams, t.ams.cycle_type);
    HYPRE_AMSSetSmoothingOptions(ams, t.ams.relax_type, t.ams.relax_times, t.ams.relax_weight, 1);
    HYPRE_AMSSetAlphaAMGOptions(ams, t.coarsen_type, t.agg_num_levels, t.relax_type, strength,
                                t.interp_type, MOST_WEIGHTS);
    HYPRE_AMSSetBetaAMGOptions(ams, t.coarsen_type, t.agg_num_levels, t.relax_type, strength,
                               t.interp_type, MOST_WEIGHTS);
    HYPRE_AMSSetAlphaAMGCoarseRelaxType(ams, t.relax_type);
    HYPRE_AMSSetBetaAMGCoarseRelaxType(ams, t.relax_type);
}

bridge_preconditioner bridge_create_ams(bridge_settings settings)
{
    coupled *self = hypre_CAlloc(1, sizeof *self, HYPRE_MEMORY_HOST);
    HYPRE_AMSCreate(&self->solver);
    HYPRE_AMSSetMaxIter(self->solver, 1);
    HYPRE_AMSSetTol(self->solver, 0);
    HYPRE_AMSSetPrintLevel(self->solver, 0);
    give_edges(self, settings.gradient);
    tune_ams(self->solver, settings.tuning);
    return (bridge_preconditioner){(HYPRE_Solver)self, set_up_ams, apply_ams, destroy_ams};
}

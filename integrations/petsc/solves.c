#include "solves.h"
#include "ranks.h"
#include "setup.h"
#include "state.h"
#include "tolerance.h"

/* A solve that is cut off this early is an inner one, and was not expected to converge: a new
 * hierarchy takes about as many iterations for PETSc's default tolerance. */
enum { MOST_INNER_ITERATIONS = 10 };

/* KSPNONE is another name for it. */
static PetscErrorCode find_if_preonly(KSP ksp, PetscBool *is_preonly)
{
    return PetscObjectTypeCompareAny((PetscObject)ksp, is_preonly, KSPPREONLY, KSPNONE, "");
}

/* A KSP keeps its first residual norm only in a history: with a nonzero guess, the norm that its
 * tolerance refers to is that of the right-hand side. So one that has no history gets one entry for
 * the length of the solve. A monitor could not be taken off again. */
PetscErrorCode plugin_begin_solve(PC pc, KSP ksp, Vec b, Vec x)
{
    plugin *self = pc->data;
    const PetscReal *history = NULL;
    PetscBool is_preonly = PETSC_FALSE;
    (void)b;
    (void)x;
    PetscFunctionBegin;
    PetscCall(find_if_preonly(ksp, &is_preonly));
    if (is_preonly)
        PetscFunctionReturn(PETSC_SUCCESS);
    PetscCall(plugin_lower_tolerance(pc, ksp));
    self->solve = (running_solve){.ksp = ksp};
    PetscCall(KSPGetResidualHistory(ksp, &history, &self->solve.first_entry));
    self->solve.has_own_history = history == NULL;
    if (self->solve.has_own_history)
        PetscCall(KSPSetResidualHistory(ksp, NULL, 1, PETSC_TRUE));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* It stays 0 if the program's history was full, or if another KSP has used the PC meanwhile. */
static PetscErrorCode take_first_norm(plugin *self, KSP ksp, PetscReal *norm)
{
    const PetscReal *history = NULL;
    PetscInt entries = 0;
    PetscFunctionBegin;
    if (self->solve.ksp != ksp)
        PetscFunctionReturn(PETSC_SUCCESS);
    PetscCall(KSPGetResidualHistory(ksp, &history, &entries));
    if (entries > self->solve.first_entry)
        *norm = history[self->solve.first_entry];
    if (self->solve.has_own_history)
        PetscCall(KSPSetResidualHistory(ksp, NULL, 0, PETSC_TRUE));
    self->solve.ksp = NULL;
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* The last residual norm over the first; or 0 on all ranks, if any does not know it. */
static PetscErrorCode find_reduction(PC pc, KSP ksp, double *reduction)
{
    KSPNormType norm_type = KSP_NORM_NONE;
    PetscReal first = 0, last = 0;
    PetscFunctionBegin;
    PetscCall(take_first_norm(pc->data, ksp, &first));
    PetscCall(KSPGetNormType(ksp, &norm_type));
    if (norm_type == KSP_NORM_NONE)
        PetscFunctionReturn(PETSC_SUCCESS);
    PetscCall(KSPGetResidualNorm(ksp, &last));
    PetscBool is_known = first > 0 && !PetscIsInfOrNanReal(last / first);
    PetscCall(plugin_agree(pc->pmat, &is_known));
    if (is_known)
        *reduction = PetscMax(last / first, PETSC_MACHINE_EPSILON);
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* A rate takes PETSc's iterations, since the applications also count those for its first norms. */
static PetscErrorCode record_solve(PC pc, KSP ksp, PetscInt iterations, double reduction)
{
    const plugin *self = pc->data;
    KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
    PetscFunctionBegin;
    PetscCall(KSPGetConvergedReason(ksp, &reason));
    const PetscBool is_inner = reason == KSP_DIVERGED_ITS && iterations <= MOST_INNER_ITERATIONS;
    if (reason < 0 && !is_inner) {
        PetscCall(PetscInfo(pc, "Recording a failure\n"));
        PetscCall(plugin_check(pc, rap_amg_record_failure(self->amg)));
    } else if (reduction > 0) {
        PetscCall(PetscInfo(pc, "Recording a reduction of %.3e in %" PetscInt_FMT " iterations\n",
                            reduction, iterations));
        PetscCall(plugin_check(pc, rap_amg_record_reduction(self->amg, iterations, reduction)));
    } else {
        PetscCall(plugin_record_applications(pc));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* A solve without an iteration says nothing of the hierarchy: its guess was good enough, or its
 * right-hand side was not finite. */
static PetscErrorCode end_krylov_solve(PC pc, KSP ksp)
{
    plugin *self = pc->data;
    PetscInt iterations = 0;
    double reduction = 0;
    PetscFunctionBegin;
    PetscCall(plugin_restore_tolerance(pc, ksp));
    PetscCall(find_reduction(pc, ksp, &reduction));
    PetscCall(KSPGetIterationNumber(ksp, &iterations));
    if (iterations > 0 && self->amg && !self->has_failed)
        PetscCall(record_solve(pc, ksp, iterations, reduction));
    self->applications = 0;
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* Under preonly, as in a subdomain, each outer iteration is a solve of its own. There the count of
 * applications goes on until the next update. */
PetscErrorCode plugin_end_solve(PC pc, KSP ksp, Vec b, Vec x)
{
    PetscBool is_preonly = PETSC_FALSE;
    PCFailedReason reason = PC_NOERROR;
    (void)b;
    (void)x;
    PetscFunctionBegin;
    PetscCall(find_if_preonly(ksp, &is_preonly));
    if (!is_preonly)
        PetscCall(end_krylov_solve(pc, ksp));
    /* The next solve reads the failed reason before it applies anything. Only a setup clears that,
     * and PETSc would skip it for a lagged preconditioner. */
    PetscCall(PCGetFailedReason(pc, &reason));
    if (reason != PC_NOERROR)
        plugin_request_setup(pc);
    PetscFunctionReturn(PETSC_SUCCESS);
}

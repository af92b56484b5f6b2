#include "tolerance.h"
#include "setup.h"
#include "state.h"

#include <math.h>

/* Any preconditioner understates some errors by about this much. */
static const double USUAL_BLIND_SPOT = 100;

static PetscErrorCode set_tolerance(KSP ksp, PetscReal relative)
{
    PetscReal absolute = 0, divergence = 0;
    PetscInt most_iterations = 0;
    PetscFunctionBegin;
    PetscCall(KSPGetTolerances(ksp, NULL, &absolute, &divergence, &most_iterations));
    PetscCall(KSPSetTolerances(ksp, relative, absolute, divergence, most_iterations));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* No tolerance helps a matrix that is singular to rounding: it is solved as a singular one. */
PetscErrorCode plugin_lower_tolerance(PC pc, KSP ksp)
{
    plugin *self = pc->data;
    KSPNormType norm_type = KSP_NORM_NONE;
    double blind_spot = 1;
    PetscFunctionBegin;
    PetscCall(KSPGetNormType(ksp, &norm_type));
    if (norm_type != KSP_NORM_PRECONDITIONED || !self->amg || self->has_failed || self->lowered.ksp)
        PetscFunctionReturn(PETSC_SUCCESS);
    PetscCall(plugin_keep_current(pc));
    if (!self->has_failed)
        PetscCall(plugin_check(pc, rap_amg_find_blind_spot(self->amg, &blind_spot)));
    if (blind_spot <= USUAL_BLIND_SPOT || isinf(blind_spot))
        PetscFunctionReturn(PETSC_SUCCESS);
    PetscCall(PetscInfo(pc, "The cycle can understate the error %.1e times\n", blind_spot));
    self->lowered.ksp = ksp;
    PetscCall(KSPGetTolerances(ksp, &self->lowered.asked, NULL, NULL, NULL));
    PetscCall(set_tolerance(ksp, self->lowered.asked * (PetscReal)(USUAL_BLIND_SPOT / blind_spot)));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode plugin_restore_tolerance(PC pc, KSP ksp)
{
    plugin *self = pc->data;
    PetscFunctionBegin;
    if (self->lowered.ksp != ksp)
        PetscFunctionReturn(PETSC_SUCCESS);
    self->lowered.ksp = NULL;
    PetscCall(set_tolerance(ksp, self->lowered.asked));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* Solves -div((1 + u^2) grad u) = 40 on the unit square, with u = 0 around it, by Newton's method.
 * Prints the Newton steps, the linear iterations and the norm of u. */
#include <petscdmda.h>
#include <petscsnes.h>

static PetscScalar flux(PetscScalar here, PetscScalar there)
{
    return (1 + (here * here + there * there) / 2) * (here - there);
}

static PetscErrorCode find_residual(DMDALocalInfo *grid, void *solution, void *residual, void *user)
{
    PetscScalar **u = solution, **f = residual;
    const PetscReal cell_area = 1 / ((PetscReal)(grid->mx + 1) * (PetscReal)(grid->my + 1));
    (void)user;
    PetscFunctionBegin;
    for (PetscInt j = grid->ys; j < grid->ys + grid->ym; j++)
        for (PetscInt i = grid->xs; i < grid->xs + grid->xm; i++)
            f[j][i] = flux(u[j][i], i > 0 ? u[j][i - 1] : 0) +
                      flux(u[j][i], j > 0 ? u[j - 1][i] : 0) +
                      flux(u[j][i], i < grid->mx - 1 ? u[j][i + 1] : 0) +
                      flux(u[j][i], j < grid->my - 1 ? u[j + 1][i] : 0) - 40 * cell_area;
    PetscFunctionReturn(0);
}

static PetscErrorCode solve(SNES snes, Vec u)
{
    SNESConvergedReason reason = SNES_CONVERGED_ITERATING;
    PetscInt steps = 0, iterations = 0;
    PetscReal norm = 0;
    PetscFunctionBegin;
    PetscCall(SNESSolve(snes, NULL, u));
    PetscCall(SNESGetConvergedReason(snes, &reason));
    PetscCheck(reason > 0, PETSC_COMM_WORLD, PETSC_ERR_NOT_CONVERGED, "%s",
               SNESConvergedReasons[reason]);
    PetscCall(SNESGetIterationNumber(snes, &steps));
    PetscCall(SNESGetLinearSolveIterations(snes, &iterations));
    PetscCall(VecNorm(u, NORM_2, &norm));
    PetscCall(PetscPrintf(PETSC_COMM_WORLD,
                          "steps %" PetscInt_FMT "\niterations %" PetscInt_FMT "\nnorm %.6g\n",
                          steps, iterations, (double)norm));
    PetscFunctionReturn(0);
}

int main(int argc, char **argv)
{
    DM grid = NULL;
    SNES snes = NULL;
    Vec u = NULL;
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    PetscCall(DMDACreate2d(PETSC_COMM_WORLD, DM_BOUNDARY_NONE, DM_BOUNDARY_NONE, DMDA_STENCIL_STAR,
                           64, 64, PETSC_DECIDE, PETSC_DECIDE, 1, 1, NULL, NULL, &grid));
    PetscCall(DMSetFromOptions(grid));
    PetscCall(DMSetUp(grid));
    PetscCall(DMDASNESSetFunctionLocal(grid, INSERT_VALUES, find_residual, NULL));
    PetscCall(DMCreateGlobalVector(grid, &u));
    PetscCall(SNESCreate(PETSC_COMM_WORLD, &snes));
    PetscCall(SNESSetDM(snes, grid));
    PetscCall(SNESSetFromOptions(snes));
    PetscCall(solve(snes, u));
    PetscCall(SNESDestroy(&snes));
    PetscCall(VecDestroy(&u));
    PetscCall(DMDestroy(&grid));
    PetscCall(PetscFinalize());
    return 0;
}

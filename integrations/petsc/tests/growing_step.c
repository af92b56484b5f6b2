/* Solves du/dt = div grad u + 1 on the unit square, with u = 0 around it, by backward Euler steps
 * that grow from 1e-9 to 1, too fast for one step's iterations to warn of the next. Prints them. */
#include <petscdmda.h>
#include <petscksp.h>

enum { SIDE = 150, STEPS = 4 };

/* A = I - step * Laplacian */
static PetscErrorCode fill_matrix(Mat a, PetscReal step)
{
    const PetscScalar link = -step * (SIDE + 1) * (SIDE + 1);
    const PetscScalar values[] = {1 - 4 * link, link, link, link, link};
    PetscFunctionBegin;
    for (PetscInt j = 0; j < SIDE; j++) {
        for (PetscInt i = 0; i < SIDE; i++) {
            /* PETSc skips the points outside the grid. */
            const MatStencil points[] = {{.j = j, .i = i},
                                         {.j = j, .i = i - 1},
                                         {.j = j, .i = i + 1 < SIDE ? i + 1 : -1},
                                         {.j = j - 1, .i = i},
                                         {.j = j + 1 < SIDE ? j + 1 : -1, .i = i}};
            PetscCall(MatSetValuesStencil(a, 1, points, 5, points, values, INSERT_VALUES));
        }
    }
    PetscCall(MatAssemblyBegin(a, MAT_FINAL_ASSEMBLY));
    PetscCall(MatAssemblyEnd(a, MAT_FINAL_ASSEMBLY));
    PetscFunctionReturn(0);
}

static PetscErrorCode take_step(KSP ksp, Mat a, Vec u, PetscReal step)
{
    PetscInt iterations = 0;
    PetscFunctionBegin;
    PetscCall(fill_matrix(a, step));
    PetscCall(KSPSetOperators(ksp, a, a));
    PetscCall(VecShift(u, step));
    PetscCall(KSPSolve(ksp, u, u));
    PetscCall(KSPGetIterationNumber(ksp, &iterations));
    PetscCall(PetscPrintf(PETSC_COMM_SELF, "step %.1e: %" PetscInt_FMT " iterations\n",
                          (double)step, iterations));
    PetscFunctionReturn(0);
}

int main(int argc, char **argv)
{
    DM grid = NULL;
    Mat a = NULL;
    Vec u = NULL;
    KSP ksp = NULL;
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    PetscCall(DMDACreate2d(PETSC_COMM_SELF, DM_BOUNDARY_NONE, DM_BOUNDARY_NONE, DMDA_STENCIL_STAR,
                           SIDE, SIDE, 1, 1, 1, 1, NULL, NULL, &grid));
    PetscCall(DMSetUp(grid));
    PetscCall(DMCreateMatrix(grid, &a));
    PetscCall(DMCreateGlobalVector(grid, &u));
    PetscCall(KSPCreate(PETSC_COMM_SELF, &ksp));
    PetscCall(KSPSetFromOptions(ksp));
    for (PetscInt i = 0; i < STEPS; i++)
        PetscCall(take_step(ksp, a, u, 1e-9 * PetscPowRealInt(1000, i)));
    PetscCall(KSPDestroy(&ksp));
    PetscCall(VecDestroy(&u));
    PetscCall(MatDestroy(&a));
    PetscCall(DMDestroy(&grid));
    PetscCall(PetscFinalize());
    return 0;
}

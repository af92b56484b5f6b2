/* Solves -solves times for flow through layers, to tolerances of 1e-2 and 1e-8 in turn, as PISO and
 * inexact Newton methods do. Each matrix counts as new, and its conductivities have moved by up to
 * -drift. Checks each x, and prints what a monitor saw of each solve.
 *
 * -tight t takes the place of 1e-8.
 * -history_length n gives the first rank a residual history of n entries, which is never reset. */
#include "support.h"

enum { SIDE = 64 };

typedef struct norms {
    PetscReal first, last;
} norms;

static PetscErrorCode watch(KSP ksp, PetscInt iteration, PetscReal norm, void *user)
{
    norms *seen = user;
    (void)ksp;
    if (iteration == 0)
        seen->first = norm;
    seen->last = norm;
    return 0;
}

static PetscErrorCode fill_system(PetscReal moved, Mat a, Vec b, Vec exact)
{
    PetscReal k[SIDE];
    for (PetscInt i = 0; i < SIDE; i++)
        k[i] = 1 + moved * PetscSqr(PetscSinReal((PetscReal)i / 10));
    return fill_layers(k, SIDE, SIDE, a, b, exact);
}

static PetscErrorCode solve(KSP ksp, Mat a, PetscReal moved, PetscReal tolerance)
{
    Vec x = NULL, b = NULL, exact = NULL;
    PetscFunctionBegin;
    PetscCall(MatCreateVecs(a, &x, &b));
    PetscCall(VecDuplicate(x, &exact));
    PetscCall(fill_system(moved, a, b, exact));
    /* With -ksp_initial_guess_nonzero, the first residual is far from the right-hand side. */
    PetscCall(VecSet(x, 5));
    PetscCall(KSPSetOperators(ksp, a, a));
    PetscCall(KSPSetTolerances(ksp, tolerance, PETSC_DEFAULT, PETSC_DEFAULT, 100));
    PetscCall(KSPSolve(ksp, b, x));
    PetscCall(check_solution(ksp, x, exact, 50 * tolerance));
    PetscCall(VecDestroy(&exact));
    PetscCall(VecDestroy(&b));
    PetscCall(VecDestroy(&x));
    PetscFunctionReturn(0);
}

static PetscErrorCode report(KSP ksp, const norms *seen)
{
    PetscInt iterations = 0, logged = 0;
    PetscFunctionBegin;
    PetscCall(KSPGetIterationNumber(ksp, &iterations));
    PetscCall(KSPGetResidualHistory(ksp, NULL, &logged));
    PetscCall(PetscPrintf(PETSC_COMM_WORLD,
                          "seen a reduction of %.3e in %" PetscInt_FMT " iterations\n"
                          "history %" PetscInt_FMT "\n",
                          (double)(seen->last / seen->first), iterations, logged));
    PetscFunctionReturn(0);
}

int main(int argc, char **argv)
{
    PetscInt solves = 40, history = 0;
    PetscReal drift = 0, tight = 1e-8;
    PetscMPIInt rank = 0;
    norms seen = {0};
    Mat a = NULL;
    KSP ksp = NULL;
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    PetscCallMPI(MPI_Comm_rank(PETSC_COMM_WORLD, &rank));
    PetscCall(PetscOptionsGetInt(NULL, NULL, "-solves", &solves, NULL));
    PetscCall(PetscOptionsGetInt(NULL, NULL, "-history_length", &history, NULL));
    PetscCall(PetscOptionsGetReal(NULL, NULL, "-drift", &drift, NULL));
    PetscCall(PetscOptionsGetReal(NULL, NULL, "-tight", &tight, NULL));
    PetscCall(create_matrix(SIDE * SIDE, 1, 5, &a));
    PetscCall(KSPCreate(PETSC_COMM_WORLD, &ksp));
    PetscCall(KSPSetFromOptions(ksp));
    PetscCall(KSPMonitorSet(ksp, watch, &seen, NULL));
    if (history > 0 && rank == 0)
        PetscCall(KSPSetResidualHistory(ksp, NULL, history, PETSC_FALSE));
    for (PetscInt i = 0; i < solves; i++) {
        PetscCall(solve(ksp, a, (PetscReal)i * drift, i % 2 ? tight : 1e-2));
        PetscCall(report(ksp, &seen));
    }
    PetscCall(KSPView(ksp, PETSC_VIEWER_STDOUT_WORLD));
    PetscCall(KSPDestroy(&ksp));
    PetscCall(MatDestroy(&a));
    PetscCall(PetscFinalize());
    return 0;
}

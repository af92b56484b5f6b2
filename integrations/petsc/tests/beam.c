/* A coil of beams with six unknowns a node, held at both ends. It gives -points 1 or 6 points for
 * each node, and checks x. */
#include "support.h"

enum { NODES = 300, UNKNOWNS = 6 };

static PetscReal position(PetscInt node, PetscInt axis)
{
    const PetscReal angle = (PetscReal)node / 2;
    return axis == 0 ? 2 * PetscCosReal(angle) : axis == 1 ? 2 * PetscSinReal(angle) : angle / 8;
}

/* Adds the square of one strain of the beam from `node` to the next: the difference of an unknown,
 * less what the mean rotation explains of it. */
static PetscErrorCode add_strain(Mat a, PetscInt node, PetscInt unknown)
{
    PetscReal strain[2 * UNKNOWNS] = {0};
    const PetscInt next = (unknown + 1) % 3, last = (unknown + 2) % 3;
    PetscFunctionBegin;
    strain[unknown] = -1;
    strain[UNKNOWNS + unknown] = 1;
    for (PetscInt turn = 3; unknown < 3 && turn < 2 * UNKNOWNS; turn += UNKNOWNS) {
        strain[turn + next] = (position(node, last) - position(node + 1, last)) / 2;
        strain[turn + last] = (position(node + 1, next) - position(node, next)) / 2;
    }
    for (PetscInt r = 0; r < 2 * UNKNOWNS; r++)
        for (PetscInt c = 0; c < 2 * UNKNOWNS; c++)
            PetscCall(
                add_entry(a, node * UNKNOWNS + r, node * UNKNOWNS + c, strain[r] * strain[c]));
    PetscFunctionReturn(0);
}

static PetscErrorCode make_matrix(Mat *a)
{
    PetscFunctionBegin;
    PetscCall(create_matrix(NODES, UNKNOWNS, 3 * UNKNOWNS, a));
    PetscCall(MatSetBlockSize(*a, UNKNOWNS));
    for (PetscInt unknown = 0; unknown < UNKNOWNS; unknown++) {
        const PetscInt last = (NODES - 1) * UNKNOWNS + unknown;
        for (PetscInt node = 0; node + 1 < NODES; node++)
            PetscCall(add_strain(*a, node, unknown));
        PetscCall(add_entry(*a, unknown, unknown, 1));
        PetscCall(add_entry(*a, last, last, 1));
    }
    PetscCall(assemble(*a));
    PetscFunctionReturn(0);
}

static PetscErrorCode give_coordinates(Mat a, PC pc)
{
    PetscInt first = 0, end = 0, each = 1;
    PetscReal points[3 * UNKNOWNS * NODES];
    PetscFunctionBegin;
    PetscCall(PetscOptionsGetInt(NULL, NULL, "-points", &each, NULL));
    PetscCall(MatGetOwnershipRange(a, &first, &end));
    const PetscInt count = (end - first) / UNKNOWNS * each;
    for (PetscInt k = 0; k < 3 * count; k++)
        points[k] = position(first / UNKNOWNS + k / 3 / each, k % 3);
    PetscCall(PCSetCoordinates(pc, 3, count, points));
    PetscFunctionReturn(0);
}

static PetscErrorCode solve(KSP ksp, Mat a)
{
    PetscReal exact[NODES * UNKNOWNS];
    for (PetscInt row = 0; row < NODES * UNKNOWNS; row++)
        exact[row] = noise(row);
    return solve_and_check(ksp, a, exact, 1e-6);
}

int main(int argc, char **argv)
{
    Mat a = NULL;
    KSP ksp = NULL;
    PC pc = NULL;
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    PetscCall(make_matrix(&a));
    PetscCall(KSPCreate(PETSC_COMM_WORLD, &ksp));
    PetscCall(KSPSetOperators(ksp, a, a));
    PetscCall(KSPSetFromOptions(ksp));
    PetscCall(KSPGetPC(ksp, &pc));
    PetscCall(give_coordinates(a, pc));
    PetscCall(solve(ksp, a));
    PetscCall(KSPView(ksp, PETSC_VIEWER_STDOUT_WORLD));
    PetscCall(KSPDestroy(&ksp));
    PetscCall(MatDestroy(&a));
    PetscCall(PetscFinalize());
    return 0;
}

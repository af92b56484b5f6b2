/* A warm cantilever truss in -dimensions 2 or 3, solved through fieldsplit with a point for each
 * row, and then again after a change of values. A node has its displacements, which are field 0,
 * and a temperature. With -blocked_field, field 0 has a block size. Checks each x. */
#include "support.h"

typedef struct truss {
    PetscInt dimensions, side, nodes;
    PetscInt node_rows;
} truss;

/* The first direction is the long one, and runs slowest. */
static PetscInt position(const truss *t, PetscInt node, PetscInt direction)
{
    for (PetscInt d = t->dimensions - 1; d > direction; d--)
        node /= t->side;
    return direction == 0 ? node : node % t->side;
}

/* A bar, which also conducts heat, if the nodes are corners of one cell. */
static PetscErrorCode add_bar(const truss *t, Mat a, PetscInt from, PetscInt to)
{
    const PetscInt i = from * t->node_rows, j = to * t->node_rows;
    PetscReal along[3] = {0};
    PetscFunctionBegin;
    for (PetscInt d = 0; d < t->dimensions; d++) {
        along[d] = (PetscReal)(position(t, to, d) - position(t, from, d));
        if (PetscAbsReal(along[d]) > 1)
            PetscFunctionReturn(0);
    }
    for (PetscInt r = 0; r < t->dimensions; r++) {
        for (PetscInt c = 0; c < t->dimensions; c++) {
            PetscCall(add_entry(a, i + r, i + c, along[r] * along[c]));
            PetscCall(add_entry(a, j + r, j + c, along[r] * along[c]));
            PetscCall(add_entry(a, i + r, j + c, -along[r] * along[c]));
            PetscCall(add_entry(a, j + r, i + c, -along[r] * along[c]));
        }
    }
    PetscCall(add_link(a, i + t->dimensions, j + t->dimensions, 1));
    PetscFunctionReturn(0);
}

static PetscErrorCode make_matrix(const truss *t, Mat *a)
{
    const PetscInt reach = t->side * (t->dimensions == 3 ? t->side + 1 : 1) + 1;
    PetscFunctionBegin;
    PetscCall(create_matrix(t->nodes, t->node_rows, 27 * t->node_rows, a));
    for (PetscInt node = 0; node < t->nodes; node++) {
        const PetscInt row = node * t->node_rows;
        for (PetscInt other = PetscMax(node - reach, 0); other < node; other++)
            PetscCall(add_bar(t, *a, other, node));
        for (PetscInt r = 0; position(t, node, 0) == 0 && r < t->node_rows; r++)
            PetscCall(add_entry(*a, row + r, row + r, 10));
        /* Heat pushes the node along the truss. */
        PetscCall(add_entry(*a, row, row + t->dimensions, -1e-3));
    }
    PetscCall(assemble(*a));
    PetscFunctionReturn(0);
}

static PetscErrorCode define_fields(const truss *t, Mat a, PC pc)
{
    PetscBool is_blocked = PETSC_FALSE;
    PetscInt first = 0, end = 0;
    IS displacements = NULL, temperatures = NULL;
    PetscFunctionBegin;
    PetscCall(PetscOptionsGetBool(NULL, NULL, "-blocked_field", &is_blocked, NULL));
    PetscCall(MatGetOwnershipRange(a, &first, &end));
    PetscCall(ISCreateStride(PETSC_COMM_WORLD, (end - first) / t->node_rows, first + t->dimensions,
                             t->node_rows, &temperatures));
    PetscCall(ISComplement(temperatures, first, end, &displacements));
    if (is_blocked)
        PetscCall(ISSetBlockSize(displacements, t->dimensions));
    PetscCall(PCFieldSplitSetIS(pc, "0", displacements));
    PetscCall(PCFieldSplitSetIS(pc, "1", temperatures));
    PetscCall(ISDestroy(&displacements));
    PetscCall(ISDestroy(&temperatures));
    PetscFunctionReturn(0);
}

static PetscErrorCode give_coordinates(const truss *t, Mat a, PC pc)
{
    PetscInt first = 0, end = 0;
    PetscReal *points = NULL;
    PetscFunctionBegin;
    PetscCall(MatGetOwnershipRange(a, &first, &end));
    PetscCall(PetscMalloc1((size_t)((end - first) * t->dimensions), &points));
    for (PetscInt row = first; row < end; row++)
        for (PetscInt d = 0; d < t->dimensions; d++)
            points[(row - first) * t->dimensions + d] =
                (PetscReal)position(t, row / t->node_rows, d);
    PetscCall(PCSetCoordinates(pc, t->dimensions, end - first, points));
    PetscCall(PetscFree(points));
    PetscFunctionReturn(0);
}

/* The truss bends. */
static PetscErrorCode solve(const truss *t, KSP ksp, Mat a)
{
    PetscReal *exact = NULL;
    PetscFunctionBegin;
    PetscCall(PetscMalloc1((size_t)(t->nodes * t->node_rows), &exact));
    for (PetscInt row = 0; row < t->nodes * t->node_rows; row++)
        exact[row] = PetscSqr((PetscReal)position(t, row / t->node_rows, 0)) + noise(row);
    PetscCall(KSPSetOperators(ksp, a, a));
    PetscCall(solve_and_check(ksp, a, exact, 1e-6));
    PetscCall(PetscFree(exact));
    PetscFunctionReturn(0);
}

int main(int argc, char **argv)
{
    truss t = {.dimensions = 2};
    Mat a = NULL;
    KSP ksp = NULL;
    PC pc = NULL;
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    PetscCall(PetscOptionsGetInt(NULL, NULL, "-dimensions", &t.dimensions, NULL));
    t.side = t.dimensions == 3 ? 5 : 12;
    t.nodes = 10 * t.side * t.side * (t.dimensions == 3 ? t.side : 1);
    t.node_rows = t.dimensions + 1;
    PetscCall(make_matrix(&t, &a));
    PetscCall(KSPCreate(PETSC_COMM_WORLD, &ksp));
    PetscCall(KSPSetOperators(ksp, a, a));
    PetscCall(KSPGetPC(ksp, &pc));
    PetscCall(PCSetType(pc, PCFIELDSPLIT));
    PetscCall(define_fields(&t, a, pc));
    PetscCall(KSPSetFromOptions(ksp));
    PetscCall(give_coordinates(&t, a, pc));
    PetscCall(solve(&t, ksp, a));
    PetscCall(MatScale(a, 1.5));
    PetscCall(solve(&t, ksp, a));
    PetscCall(KSPView(ksp, PETSC_VIEWER_STDOUT_WORLD));
    PetscCall(KSPDestroy(&ksp));
    PetscCall(MatDestroy(&a));
    PetscCall(PetscFinalize());
    return 0;
}

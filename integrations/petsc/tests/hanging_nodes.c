/* Poisson's equation by multilinear elements on -m cells a side, in -dimensions 2 or 3, with u = 0
 * on one face. A random third of the cells is split once. A hanging node's equation goes to its
 * masters, and its row is its constraint, times -scale. Fails unless x is within -limit. */
#include "support.h"

/* Nodes are those of the grid with every cell split, and the first direction runs fastest. */
typedef struct mesh {
    PetscInt m, dimensions, cells, nodes, rows;
    PetscReal scale;
    PetscInt *row_of; /* negative for a node that is fixed or in no element */
    PetscBool *hangs; /* if it is in use */
} mesh;

/* The nodes whose mean a node's value is. */
typedef struct masters {
    PetscInt count, nodes[8];
} masters;

static PetscInt power(PetscInt base, PetscInt exponent)
{
    return exponent == 0 ? 1 : base * power(base, exponent - 1);
}

static PetscInt digit(PetscInt number, PetscInt base, PetscInt place)
{
    return number / power(base, place) % base;
}

/* The node whose position in each direction is `stride` times a digit of `number`. */
static PetscInt node_at(const mesh *g, PetscInt number, PetscInt base, PetscInt stride)
{
    PetscInt node = 0;
    for (PetscInt d = 0; d < g->dimensions; d++)
        node += stride * digit(number, base, d) * power(2 * g->m + 1, d);
    return node;
}

static PetscBool is_split(PetscInt cell)
{
    return noise(cell) < 1.0 / 3;
}

static masters masters_of(const mesh *g, PetscInt node)
{
    masters found = {1, {node}};
    for (PetscInt d = 0; g->hangs[node] && d < g->dimensions; d++) {
        const PetscInt stride = power(2 * g->m + 1, d);
        if (digit(node, 2 * g->m + 1, d) % 2 == 0)
            continue;
        for (PetscInt k = 0; k < found.count; k++) {
            found.nodes[found.count + k] = found.nodes[k] + stride;
            found.nodes[k] -= stride;
        }
        found.count *= 2;
    }
    return found;
}

static PetscBool is_corner(const mesh *g, PetscInt place_in_cell)
{
    for (PetscInt d = 0; d < g->dimensions; d++)
        if (digit(place_in_cell, 3, d) == 1)
            return PETSC_FALSE;
    return PETSC_TRUE;
}

static void number_nodes(mesh *g)
{
    for (PetscInt cell = 0; cell < g->cells; cell++) {
        for (PetscInt place = 0; place < power(3, g->dimensions); place++) {
            const PetscInt node = node_at(g, cell, g->m, 2) + node_at(g, place, 3, 1);
            if (is_split(cell) || is_corner(g, place))
                g->row_of[node] = 1;
            else
                g->hangs[node] = PETSC_TRUE;
        }
    }
    for (PetscInt node = 0; node < g->nodes; node++)
        g->row_of[node] = g->row_of[node] && node % (2 * g->m + 1) > 0 ? g->rows++ : -1;
}

static PetscReal stiffness(const mesh *g, PetscInt i, PetscInt j, PetscInt stride)
{
    PetscReal mass = 1, slopes = 0;
    for (PetscInt d = 0; d < g->dimensions; d++) {
        const PetscBool is_same = digit(i, 2, d) == digit(j, 2, d);
        mass /= is_same ? 3 : 6;
        slopes += is_same ? 3 : -6;
    }
    return mass * slopes * (g->dimensions == 3 ? (PetscReal)stride / (PetscReal)(2 * g->m) : 1);
}

static PetscErrorCode distribute_entry(const mesh *g, Mat a, const masters *of_row,
                                       const masters *of_column, PetscReal value)
{
    const PetscReal part = value / (PetscReal)(of_row->count * of_column->count);
    PetscFunctionBegin;
    for (PetscInt r = 0; r < of_row->count; r++)
        for (PetscInt c = 0; c < of_column->count; c++)
            PetscCall(
                add_entry(a, g->row_of[of_row->nodes[r]], g->row_of[of_column->nodes[c]], part));
    PetscFunctionReturn(0);
}

static PetscErrorCode add_element(const mesh *g, Mat a, PetscInt origin, PetscInt stride)
{
    const PetscInt corners = power(2, g->dimensions);
    masters of_corner[8];
    PetscFunctionBegin;
    for (PetscInt i = 0; i < corners; i++)
        of_corner[i] = masters_of(g, origin + node_at(g, i, 2, stride));
    for (PetscInt i = 0; i < corners; i++)
        for (PetscInt j = 0; j < corners; j++)
            PetscCall(
                distribute_entry(g, a, &of_corner[i], &of_corner[j], stiffness(g, i, j, stride)));
    PetscFunctionReturn(0);
}

static PetscErrorCode make_matrix(const mesh *g, Mat *a)
{
    PetscFunctionBegin;
    PetscCall(create_matrix(g->rows, 1, power(5, g->dimensions), a));
    for (PetscInt cell = 0; cell < g->cells; cell++) {
        const PetscInt origin = node_at(g, cell, g->m, 2);
        if (!is_split(cell))
            PetscCall(add_element(g, *a, origin, 2));
        for (PetscInt part = 0; is_split(cell) && part < power(2, g->dimensions); part++)
            PetscCall(add_element(g, *a, origin + node_at(g, part, 2, 1), 1));
    }
    for (PetscInt node = 0; node < g->nodes; node++) {
        if (!g->hangs[node])
            continue;
        const masters itself = {1, {node}}, others = masters_of(g, node);
        PetscCall(distribute_entry(g, *a, &itself, &itself, g->scale));
        PetscCall(distribute_entry(g, *a, &itself, &others, -g->scale));
    }
    PetscCall(assemble(*a));
    PetscFunctionReturn(0);
}

/* Mostly smooth, and true to the constraints. */
static PetscErrorCode choose_solution(const mesh *g, Vec exact)
{
    PetscReal *all = NULL;
    PetscFunctionBegin;
    PetscCall(PetscCalloc1((size_t)g->rows, &all));
    for (PetscInt node = 0; node < g->nodes; node++) {
        const masters from = masters_of(g, node);
        for (PetscInt k = 0; g->row_of[node] >= 0 && k < from.count; k++) {
            const PetscReal x = (PetscReal)(from.nodes[k] % (2 * g->m + 1)) / (PetscReal)(2 * g->m);
            all[g->row_of[node]] +=
                x * (2 - x + noise(from.nodes[k]) / 100) / (PetscReal)from.count;
        }
    }
    PetscCall(set_vector(exact, all));
    PetscCall(PetscFree(all));
    PetscFunctionReturn(0);
}

static PetscErrorCode solve(const mesh *g, Mat a)
{
    PetscReal limit = 0;
    Vec x = NULL, b = NULL, exact = NULL;
    KSP ksp = NULL;
    PetscFunctionBegin;
    PetscCall(PetscOptionsGetReal(NULL, NULL, "-limit", &limit, NULL));
    PetscCall(MatCreateVecs(a, &x, &b));
    PetscCall(VecDuplicate(x, &exact));
    PetscCall(choose_solution(g, exact));
    PetscCall(MatMult(a, exact, b));
    PetscCall(KSPCreate(PETSC_COMM_WORLD, &ksp));
    PetscCall(KSPSetOperators(ksp, a, a));
    PetscCall(KSPSetFromOptions(ksp));
    PetscCall(KSPSolve(ksp, b, x));
    PetscCall(check_solution(ksp, x, exact, limit));
    PetscCall(KSPDestroy(&ksp));
    PetscCall(VecDestroy(&exact));
    PetscCall(VecDestroy(&b));
    PetscCall(VecDestroy(&x));
    PetscFunctionReturn(0);
}

int main(int argc, char **argv)
{
    mesh g = {.m = 24, .dimensions = 3, .scale = 1};
    Mat a = NULL;
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    PetscCall(PetscOptionsGetInt(NULL, NULL, "-m", &g.m, NULL));
    PetscCall(PetscOptionsGetInt(NULL, NULL, "-dimensions", &g.dimensions, NULL));
    PetscCall(PetscOptionsGetReal(NULL, NULL, "-scale", &g.scale, NULL));
    g.cells = power(g.m, g.dimensions);
    g.nodes = power(2 * g.m + 1, g.dimensions);
    PetscCall(PetscCalloc2((size_t)g.nodes, &g.row_of, (size_t)g.nodes, &g.hangs));
    number_nodes(&g);
    PetscCall(make_matrix(&g, &a));
    PetscCall(solve(&g, a));
    PetscCall(MatDestroy(&a));
    PetscCall(PetscFree2(g.row_of, g.hangs));
    PetscCall(PetscFinalize());
    return 0;
}

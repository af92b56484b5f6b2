/* Solves twice with a coupled method, for a known x and with other values the second time.
 *
 *   -schur_matrix   compose the pressure's mass matrix with the saddle point
 *   -reservoir      a reservoir in its place; with -weights, also its pressure weights
 *   -edges          edge elements, with coordinates or else with -interpolations */
#include "support.h"

enum { SIDE = 16, CELLS = SIDE * SIDE, EDGES = 2 * CELLS };

static PetscInt cell_at(PetscInt x, PetscInt y)
{
    return x < 0 || y < 0 || x == SIDE || y == SIDE ? -1 : x * SIDE + y;
}

/* Unknown `k` of nodes with `size` of them, or -1. */
static PetscInt row_of(PetscInt cell, PetscInt size, PetscInt k)
{
    return cell < 0 ? -1 : cell * size + k;
}

/* Staggered Stokes flow. A cell has two velocities, and then its pressure. */
static PetscErrorCode fill_flow(Mat a, PetscReal viscosity)
{
    PetscFunctionBegin;
    for (PetscInt k = 0; k < 2 * CELLS; k++) {
        const PetscInt cell = k / 2, axis = k % 2, x = cell / SIDE, y = cell % SIDE;
        const PetscInt row = row_of(cell, 3, axis);
        const PetscInt pressures[] = {row_of(cell, 3, 2),
                                      row_of(cell_at(x + 1 - axis, y + axis), 3, 2)};
        const PetscInt neighbours[] = {cell_at(x - 1, y), cell_at(x + 1, y), cell_at(x, y - 1),
                                       cell_at(x, y + 1)};
        PetscCall(add_entry(a, row, row, 4 * viscosity));
        for (PetscInt n = 0; n < 4; n++)
            PetscCall(add_entry(a, row, row_of(neighbours[n], 3, axis), -viscosity));
        for (PetscInt n = 0; n < 2; n++) {
            PetscCall(add_entry(a, row, pressures[n], n ? 1 : -1));
            PetscCall(add_entry(a, pressures[n], row, n ? 1 : -1));
        }
    }
    PetscFunctionReturn(0);
}

static PetscErrorCode fill_diagonal(Mat a, PetscReal value)
{
    PetscFunctionBegin;
    for (PetscInt cell = 0; cell < CELLS; cell++)
        PetscCall(add_entry(a, cell, cell, value));
    PetscFunctionReturn(0);
}

/* A cell has a pressure and a saturation, whose accumulation the sum of its two rows cancels. */
static PetscErrorCode fill_reservoir(Mat a, PetscReal mobility)
{
    PetscFunctionBegin;
    for (PetscInt row = 0; row < 2 * CELLS; row++) {
        const PetscInt cell = row / 2, x = cell / SIDE, y = cell % SIDE;
        const PetscReal flux = row % 2 ? mobility : 1;
        const PetscInt neighbours[] = {cell_at(x - 1, y), cell_at(x + 1, y), cell_at(x, y - 1),
                                       cell_at(x, y + 1)};
        PetscCall(add_entry(a, row, 2 * cell, 4 * flux));
        PetscCall(add_entry(a, row, 2 * cell + 1, row % 2 ? -1 : 1));
        for (PetscInt n = 0; n < 4; n++)
            PetscCall(add_entry(a, row, row_of(neighbours[n], 2, 0), -flux));
    }
    PetscFunctionReturn(0);
}

/* Each vertex has an edge to the next along either axis. Beyond the last, all is zero. */
static PetscErrorCode fill_edges(Mat a, PetscReal conductivity)
{
    static const PetscReal signs[] = {1, -1, -1, 1};
    PetscFunctionBegin;
    for (PetscInt cell = 0; cell < CELLS; cell++) {
        const PetscInt x = cell / SIDE, y = cell % SIDE;
        const PetscInt edges[] = {2 * cell, row_of(cell_at(x, y + 1), 2, 0), 2 * cell + 1,
                                  row_of(cell_at(x + 1, y), 2, 1)};
        for (PetscInt k = 0; k < 16; k++)
            PetscCall(add_entry(a, edges[k / 4], edges[k % 4], signs[k / 4] * signs[k % 4]));
    }
    for (PetscInt edge = 0; edge < EDGES; edge++)
        PetscCall(add_entry(a, edge, edge, conductivity));
    PetscFunctionReturn(0);
}

/* The gradient for an axis of -1, and else the interpolation along that axis. */
static PetscErrorCode compose_transfer(Mat a, const char *name, PetscInt axis)
{
    Mat transfer = NULL;
    PetscInt rows = 0;
    PetscFunctionBegin;
    PetscCall(MatGetLocalSize(a, &rows, NULL));
    PetscCall(MatCreateAIJ(PETSC_COMM_WORLD, rows, PETSC_DECIDE, EDGES, CELLS, 2, NULL, 2, NULL,
                           &transfer));
    for (PetscInt edge = 0; edge < EDGES; edge++) {
        const PetscInt from = edge / 2, along = edge % 2;
        if (axis >= 0 && along != axis)
            continue;
        PetscCall(add_entry(transfer, edge, from, axis < 0 ? -1 : 1));
        PetscCall(
            add_entry(transfer, edge, cell_at(from / SIDE + 1 - along, from % SIDE + along), 1));
    }
    PetscCall(assemble(transfer));
    PetscCall(PetscObjectCompose((PetscObject)a, name, (PetscObject)transfer));
    PetscFunctionReturn(MatDestroy(&transfer));
}

/* The first rank gives all. */
static PetscErrorCode set_vertices(KSP ksp)
{
    PC pc = NULL;
    PetscMPIInt rank = 0;
    PetscReal points[2 * CELLS];
    PetscFunctionBegin;
    for (PetscInt k = 0; k < 2 * CELLS; k++) {
        const PetscInt place = k % 2 ? k / 2 % SIDE : k / 2 / SIDE;
        points[k] = (PetscReal)place;
    }
    PetscCallMPI(MPI_Comm_rank(PETSC_COMM_WORLD, &rank));
    PetscCall(KSPGetPC(ksp, &pc));
    PetscFunctionReturn(PCSetCoordinates(pc, 2, rank == 0 ? CELLS : 0, points));
}

static PetscErrorCode refill(Mat a, PetscErrorCode (*fill)(Mat, PetscReal), PetscReal parameter)
{
    PetscBool is_assembled = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(MatAssembled(a, &is_assembled));
    if (is_assembled)
        PetscCall(MatZeroEntries(a));
    PetscCall(fill(a, parameter));
    PetscFunctionReturn(assemble(a));
}

static PetscErrorCode solve(KSP ksp, Mat a)
{
    Vec x = NULL, b = NULL, exact = NULL;
    PetscInt rows = 0;
    PetscReal *values = NULL;
    PetscFunctionBegin;
    PetscCall(MatGetSize(a, &rows, NULL));
    PetscCall(MatCreateVecs(a, &x, &b));
    PetscCall(VecDuplicate(x, &exact));
    PetscCall(PetscMalloc1((size_t)rows, &values));
    for (PetscInt row = 0; row < rows; row++)
        values[row] = noise(row);
    PetscCall(set_vector(exact, values));
    PetscCall(MatMult(a, exact, b));
    PetscCall(KSPSetOperators(ksp, a, a));
    PetscCall(KSPSolve(ksp, b, x));
    PetscCall(check_solution(ksp, x, exact, 1e-5));
    PetscCall(PetscFree(values));
    PetscCall(VecDestroy(&exact));
    PetscCall(VecDestroy(&b));
    PetscFunctionReturn(VecDestroy(&x));
}

static PetscErrorCode solve_flows(KSP ksp)
{
    Mat a = NULL, mass = NULL;
    PetscBool has_mass = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(PetscOptionsHasName(NULL, NULL, "-schur_matrix", &has_mass));
    PetscCall(create_matrix(CELLS, 3, 7, &a));
    PetscCall(create_matrix(CELLS, 1, 1, &mass));
    if (has_mass)
        PetscCall(PetscObjectCompose((PetscObject)a, "rapamg_schur_matrix", (PetscObject)mass));
    for (int step = 0; step < 2; step++) {
        const PetscReal viscosity = step ? 30 : 1;
        PetscCall(refill(a, fill_flow, viscosity));
        PetscCall(refill(mass, fill_diagonal, 1 / viscosity));
        PetscCall(solve(ksp, a));
    }
    PetscCall(MatDestroy(&mass));
    PetscFunctionReturn(MatDestroy(&a));
}

static PetscErrorCode solve_reservoirs(KSP ksp)
{
    Mat a = NULL;
    Vec weights = NULL;
    PetscBool has_weights = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(PetscOptionsHasName(NULL, NULL, "-weights", &has_weights));
    PetscCall(create_matrix(CELLS, 2, 6, &a));
    PetscCall(MatSetBlockSize(a, 2));
    PetscCall(MatCreateVecs(a, NULL, &weights));
    PetscCall(VecSet(weights, 1));
    if (has_weights)
        PetscCall(
            PetscObjectCompose((PetscObject)a, "rapamg_pressure_weights", (PetscObject)weights));
    for (int step = 0; step < 2; step++) {
        PetscCall(refill(a, fill_reservoir, 1 + step));
        PetscCall(solve(ksp, a));
    }
    PetscCall(VecDestroy(&weights));
    PetscFunctionReturn(MatDestroy(&a));
}

static PetscErrorCode solve_edges(KSP ksp)
{
    Mat a = NULL;
    PetscBool has_interpolations = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(PetscOptionsHasName(NULL, NULL, "-interpolations", &has_interpolations));
    PetscCall(create_matrix(EDGES, 1, 7, &a));
    PetscCall(compose_transfer(a, "rapamg_gradient", -1));
    if (has_interpolations) {
        PetscCall(compose_transfer(a, "rapamg_edge_interpolation_x", 0));
        PetscCall(compose_transfer(a, "rapamg_edge_interpolation_y", 1));
    } else {
        PetscCall(set_vertices(ksp));
    }
    for (int step = 0; step < 2; step++) {
        PetscCall(refill(a, fill_edges, 0.01 / (1 + step)));
        PetscCall(solve(ksp, a));
    }
    PetscFunctionReturn(MatDestroy(&a));
}

int main(int argc, char **argv)
{
    KSP ksp = NULL;
    PetscBool is_reservoir = PETSC_FALSE, has_edges = PETSC_FALSE;
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    PetscCall(KSPCreate(PETSC_COMM_WORLD, &ksp));
    PetscCall(KSPSetFromOptions(ksp));
    PetscCall(PetscOptionsHasName(NULL, NULL, "-reservoir", &is_reservoir));
    PetscCall(PetscOptionsHasName(NULL, NULL, "-edges", &has_edges));
    PetscCall((is_reservoir ? solve_reservoirs : has_edges ? solve_edges : solve_flows)(ksp));
    PetscCall(KSPDestroy(&ksp));
    PetscCall(PetscFinalize());
    return 0;
}

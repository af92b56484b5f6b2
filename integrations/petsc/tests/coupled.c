/* Solves twice with a coupled method, for a known x and with other values the second time.
 *
 *   -schur_matrix   compose the pressure's mass matrix with the saddle point
 *   -reservoir      a reservoir in its place; with -weights, also its pressure weights
 *   -edges          edge elements, with coordinates or else with -interpolations
 *   -hypre_calls    which gives those operands as for hypre's AMS: as vectors, whole or parts
 *   -type           gives the saddle point as a nest, or as another type of matrix
 *   -blocks_only    changes the nest's first block, and does not assemble the nest again
 *   -fields         gives its fields: both, or the velocity alone, or by a dm */
#include "support.h"

#include <petscdmshell.h>
#include <string.h>

enum { SIDE = 16, CELLS = SIDE * SIDE, EDGES = 2 * CELLS };

typedef struct word {
    char text[16];
} word;

static PetscErrorCode read_word(const char *option, word *given)
{
    *given = (word){""};
    return PetscOptionsGetString(NULL, NULL, option, given->text, sizeof given->text, NULL);
}

static PetscBool is(word given, const char *text)
{
    return strcmp(given.text, text) == 0;
}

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

enum { GRADIENT = -1, BOTH_AXES = 2 };

/* From the vertices to the edges: the gradient, or the interpolation along one axis or both. */
static PetscErrorCode make_transfer(Mat a, PetscInt axis, Mat *transfer)
{
    const PetscInt width = axis == BOTH_AXES ? 2 : 1;
    PetscInt rows = 0, vertices = CELLS, own = PETSC_DECIDE;
    PetscFunctionBegin;
    PetscCall(MatGetLocalSize(a, &rows, NULL));
    PetscCall(PetscSplitOwnership(PETSC_COMM_WORLD, &own, &vertices));
    PetscCall(MatCreateAIJ(PETSC_COMM_WORLD, rows, width * own, EDGES, width * CELLS, 2, NULL, 2,
                           NULL, transfer));
    for (PetscInt edge = 0; edge < EDGES; edge++) {
        const PetscInt from = edge / 2, along = edge % 2, place = along % width;
        const PetscInt to = cell_at(from / SIDE + 1 - along, from % SIDE + along);
        if (axis == 1 - along)
            continue;
        PetscCall(
            add_entry(*transfer, edge, row_of(from, width, place), axis == GRADIENT ? -1 : 1));
        PetscCall(add_entry(*transfer, edge, row_of(to, width, place), 1));
    }
    PetscFunctionReturn(assemble(*transfer));
}

static PetscErrorCode compose_transfer(Mat a, const char *name, PetscInt axis)
{
    Mat transfer = NULL;
    PetscFunctionBegin;
    PetscCall(make_transfer(a, axis, &transfer));
    PetscCall(PetscObjectCompose((PetscObject)a, name, (PetscObject)transfer));
    PetscFunctionReturn(MatDestroy(&transfer));
}

#ifdef PETSC_HAVE_HYPRE
static PetscErrorCode set_edge_vectors(PC pc, Mat a)
{
    Vec extents[2] = {NULL};
    PetscReal all[EDGES];
    PetscFunctionBegin;
    for (PetscInt axis = 0; axis < 2; axis++) {
        for (PetscInt edge = 0; edge < EDGES; edge++)
            all[edge] = edge % 2 == axis;
        PetscCall(MatCreateVecs(a, NULL, &extents[axis]));
        PetscCall(set_vector(extents[axis], all));
    }
    PetscCall(PCHYPRESetEdgeConstantVectors(pc, extents[0], extents[1], NULL));
    PetscCall(VecDestroy(&extents[0]));
    PetscFunctionReturn(VecDestroy(&extents[1]));
}

static PetscErrorCode call_as_for_hypre(KSP ksp, Mat a, word form)
{
    Mat transfers[BOTH_AXES - GRADIENT + 1] = {NULL}, *by_axis = transfers - GRADIENT;
    PC pc = NULL;
    PetscFunctionBegin;
    PetscCall(KSPGetPC(ksp, &pc));
    for (PetscInt axis = GRADIENT; axis <= BOTH_AXES; axis++)
        PetscCall(make_transfer(a, axis, &by_axis[axis]));
    if (is(form, "vectors"))
        PetscCall(set_edge_vectors(pc, a));
    else if (is(form, "whole"))
        PetscCall(PCHYPRESetInterpolations(pc, 2, NULL, NULL, by_axis[BOTH_AXES], NULL));
    else
        PetscCall(PCHYPRESetInterpolations(pc, 2, NULL, NULL, NULL, by_axis));
    PetscCall(PCHYPRESetDiscreteGradient(pc, by_axis[GRADIENT]));
    for (PetscInt axis = GRADIENT; axis <= BOTH_AXES; axis++)
        PetscCall(MatDestroy(&by_axis[axis]));
    PetscFunctionReturn(0);
}
#else
#define call_as_for_hypre(ksp, a, form) PETSC_ERR_SUP
#endif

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

/* The preconditioner is made from `given`, which has the entries of `a`. */
static PetscErrorCode solve(KSP ksp, Mat a, Mat given)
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
    PetscCall(KSPSetOperators(ksp, a, given));
    PetscCall(KSPSolve(ksp, b, x));
    PetscCall(check_solution(ksp, x, exact, 1e-5));
    PetscCall(PetscFree(values));
    PetscCall(VecDestroy(&exact));
    PetscCall(VecDestroy(&b));
    PetscFunctionReturn(VecDestroy(&x));
}

/* The velocity and the pressure. */
static PetscErrorCode make_fields(Mat a, IS *fields)
{
    PetscInt first = 0, end = 0, rows[2 * CELLS];
    PetscFunctionBegin;
    PetscCall(MatGetOwnershipRange(a, &first, &end));
    const PetscInt cells = (end - first) / 3;
    for (PetscInt k = 0; k < 2 * cells; k++)
        rows[k] = first + row_of(k / 2, 3, k % 2);
    PetscCall(ISCreateGeneral(PETSC_COMM_WORLD, 2 * cells, rows, PETSC_COPY_VALUES, &fields[0]));
    PetscCall(ISCreateStride(PETSC_COMM_WORLD, cells, first + 2, 3, &fields[1]));
    PetscFunctionReturn(0);
}

/* PETSc fixes the types of the arguments. */
static PetscErrorCode split_dm(DM dm, PetscInt *count, char ***names, IS **fields, DM **dms)
{
    PetscObject a = NULL;
    (void)names;
    (void)dms;
    PetscFunctionBegin;
    *count = 2;
    PetscCall(PetscObjectQuery((PetscObject)dm, "matrix", &a));
    PetscCall(PetscMalloc1(2, fields));
    PetscFunctionReturn(make_fields((Mat)a, *fields));
}

static PetscErrorCode give_fields(KSP ksp, Mat a, IS *fields)
{
    word form;
    PC pc = NULL;
    DM dm = NULL;
    PetscFunctionBegin;
    PetscCall(read_word("-fields", &form));
    PetscCall(KSPGetPC(ksp, &pc));
    if (is(form, "both") || is(form, "velocity"))
        PetscCall(PCFieldSplitSetIS(pc, "u", fields[0]));
    if (is(form, "both"))
        PetscCall(PCFieldSplitSetIS(pc, "p", fields[1]));
    if (!is(form, "dm"))
        PetscFunctionReturn(0);
    PetscCall(DMShellCreate(PETSC_COMM_WORLD, &dm));
    PetscCall(PetscObjectCompose((PetscObject)dm, "matrix", (PetscObject)a));
    PetscCall(DMShellSetCreateFieldDecomposition(dm, split_dm));
    PetscCall(PCSetDM(pc, dm));
    PetscFunctionReturn(DMDestroy(&dm));
}

/* The block of the pressures is left out. */
static PetscErrorCode nest(Mat a, IS *fields, Mat *given)
{
    Mat blocks[4] = {NULL};
    PetscFunctionBegin;
    for (PetscInt k = 0; k < 3; k++)
        PetscCall(
            MatCreateSubMatrix(a, fields[k / 2], fields[k % 2], MAT_INITIAL_MATRIX, &blocks[k]));
    if (*given)
        PetscCall(MatNestSetSubMat(*given, 0, 0, blocks[0]));
    else
        PetscCall(MatCreateNest(PETSC_COMM_WORLD, 2, fields, 2, fields, blocks, given));
    for (PetscInt k = 0; k < 3; k++)
        PetscCall(MatDestroy(&blocks[k]));
    PetscFunctionReturn(assemble(*given));
}

static PetscErrorCode refill_first_block(Mat a, IS velocity, Mat given)
{
    Mat block = NULL;
    PetscFunctionBegin;
    PetscCall(MatNestGetSubMat(given, 0, 0, &block));
    PetscFunctionReturn(MatCreateSubMatrix(a, velocity, velocity, MAT_REUSE_MATRIX, &block));
}

/* *given stays the same object from step to step, or NULL if `a` is to serve. */
static PetscErrorCode convert(Mat a, IS *fields, Mat *given)
{
    word type;
    PetscBool has_blocks_only = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(read_word("-type", &type));
    PetscCall(PetscOptionsHasName(NULL, NULL, "-blocks_only", &has_blocks_only));
    if (*given && has_blocks_only)
        PetscCall(refill_first_block(a, fields[0], *given));
    else if (is(type, "nest"))
        PetscCall(nest(a, fields, given));
    else if (*type.text)
        PetscCall(MatConvert(a, type.text, *given ? MAT_REUSE_MATRIX : MAT_INITIAL_MATRIX, given));
    PetscFunctionReturn(0);
}

static PetscErrorCode solve_flows(KSP ksp)
{
    Mat a = NULL, mass = NULL, given = NULL;
    IS fields[2] = {NULL};
    PetscBool has_mass = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(PetscOptionsHasName(NULL, NULL, "-schur_matrix", &has_mass));
    PetscCall(create_matrix(CELLS, 3, 7, &a));
    PetscCall(create_matrix(CELLS, 1, 1, &mass));
    PetscCall(make_fields(a, fields));
    PetscCall(give_fields(ksp, a, fields));
    if (has_mass)
        PetscCall(PetscObjectCompose((PetscObject)a, "rapamg_schur_matrix", (PetscObject)mass));
    for (int step = 0; step < 2; step++) {
        const PetscReal viscosity = step ? 30 : 1;
        PetscCall(refill(a, fill_flow, viscosity));
        PetscCall(refill(mass, fill_diagonal, 1 / viscosity));
        PetscCall(convert(a, fields, &given));
        PetscCall(solve(ksp, a, given ? given : a));
    }
    PetscCall(ISDestroy(&fields[0]));
    PetscCall(ISDestroy(&fields[1]));
    PetscCall(MatDestroy(&given));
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
        PetscCall(solve(ksp, a, a));
    }
    PetscCall(VecDestroy(&weights));
    PetscFunctionReturn(MatDestroy(&a));
}

static PetscErrorCode solve_edges(KSP ksp)
{
    Mat a = NULL;
    word form;
    PetscBool has_interpolations = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(PetscOptionsHasName(NULL, NULL, "-interpolations", &has_interpolations));
    PetscCall(create_matrix(EDGES, 1, 7, &a));
    PetscCall(read_word("-hypre_calls", &form));
    PetscCall(*form.text ? call_as_for_hypre(ksp, a, form)
                         : compose_transfer(a, "rapamg_gradient", GRADIENT));
    if (has_interpolations) {
        PetscCall(compose_transfer(a, "rapamg_edge_interpolation_x", 0));
        PetscCall(compose_transfer(a, "rapamg_edge_interpolation_y", 1));
    } else if (!*form.text) {
        PetscCall(set_vertices(ksp));
    }
    for (int step = 0; step < 2; step++) {
        PetscCall(refill(a, fill_edges, 0.01 / (1 + step)));
        PetscCall(solve(ksp, a, a));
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

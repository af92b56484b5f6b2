#include "support.h"

#include <stdint.h>

/* The finaliser of SplitMix64. */
PetscReal noise(PetscInt seed)
{
    uint64_t bits = ((uint64_t)seed + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return (PetscReal)(bits >> 40) / (1 << 24);
}

PetscErrorCode create_matrix(PetscInt nodes, PetscInt node_rows, PetscInt row_entries, Mat *a)
{
    PetscInt own = PETSC_DECIDE;
    PetscFunctionBegin;
    PetscCall(PetscSplitOwnership(PETSC_COMM_WORLD, &own, &nodes));
    PetscCall(MatCreateAIJ(PETSC_COMM_WORLD, own * node_rows, own * node_rows, PETSC_DETERMINE,
                           PETSC_DETERMINE, row_entries, NULL, row_entries, NULL, a));
    PetscFunctionReturn(0);
}

PetscErrorCode add_entry(Mat a, PetscInt row, PetscInt column, PetscReal value)
{
    PetscInt first = 0, end = 0;
    const PetscScalar scalar = value;
    PetscFunctionBegin;
    PetscCall(MatGetOwnershipRange(a, &first, &end));
    if (first <= row && row < end)
        PetscCall(MatSetValues(a, 1, &row, 1, &column, &scalar, ADD_VALUES));
    PetscFunctionReturn(0);
}

PetscErrorCode add_link(Mat a, PetscInt i, PetscInt j, PetscReal weight)
{
    PetscFunctionBegin;
    PetscCall(add_entry(a, i, i, weight));
    PetscCall(add_entry(a, j, j, weight));
    PetscCall(add_entry(a, i, j, -weight));
    PetscCall(add_entry(a, j, i, -weight));
    PetscFunctionReturn(0);
}

PetscErrorCode assemble(Mat a)
{
    PetscFunctionBegin;
    PetscCall(MatAssemblyBegin(a, MAT_FINAL_ASSEMBLY));
    PetscCall(MatAssemblyEnd(a, MAT_FINAL_ASSEMBLY));
    PetscFunctionReturn(0);
}

PetscErrorCode convert_as_asked(const char *option, Mat *a)
{
    char type[64] = "";
    PetscFunctionBegin;
    PetscCall(PetscOptionsGetString(NULL, NULL, option, type, sizeof type, NULL));
    if (*type)
        PetscCall(MatConvert(*a, type, MAT_INPLACE_MATRIX, a));
    PetscFunctionReturn(0);
}

PetscErrorCode set_vector(Vec v, const PetscReal *all)
{
    PetscInt first = 0, end = 0;
    PetscScalar *own = NULL;
    PetscFunctionBegin;
    PetscCall(VecGetOwnershipRange(v, &first, &end));
    PetscCall(VecGetArrayWrite(v, &own));
    for (PetscInt row = first; row < end; row++)
        own[row - first] = all[row];
    PetscCall(VecRestoreArrayWrite(v, &own));
    PetscFunctionReturn(0);
}

static PetscErrorCode fill_layer_matrix(const PetscReal *k, PetscInt layers, PetscInt width, Mat a)
{
    PetscFunctionBegin;
    PetscCall(MatZeroEntries(a));
    for (PetscInt cell = 0; cell < layers * width; cell++) {
        const PetscInt i = cell / width;
        if (cell % width > 0)
            PetscCall(add_link(a, cell - 1, cell, k[i]));
        if (i > 0)
            PetscCall(add_link(a, cell - width, cell, 2 * k[i - 1] * k[i] / (k[i - 1] + k[i])));
        if (i == 0 || i == layers - 1)
            PetscCall(add_entry(a, cell, cell, 2 * k[i]));
    }
    PetscCall(assemble(a));
    PetscFunctionReturn(0);
}

/* The layers are resistances in series. */
PetscErrorCode fill_layers(const PetscReal *k, PetscInt layers, PetscInt width, Mat a, Vec b,
                           Vec exact)
{
    PetscReal *inflow = NULL, *pressure = NULL, total = 0, before = 0;
    PetscFunctionBegin;
    PetscCall(fill_layer_matrix(k, layers, width, a));
    PetscCall(PetscCalloc2((size_t)(layers * width), &inflow, (size_t)(layers * width), &pressure));
    for (PetscInt i = 0; i < layers; i++)
        total += 1 / k[i];
    for (PetscInt i = 0; i < layers; i++) {
        for (PetscInt j = 0; j < width; j++)
            pressure[i * width + j] = 1 - (before + 1 / (2 * k[i])) / total;
        before += 1 / k[i];
    }
    for (PetscInt j = 0; j < width; j++)
        inflow[j] = 2 * k[0];
    PetscCall(set_vector(b, inflow));
    PetscCall(set_vector(exact, pressure));
    PetscCall(PetscFree2(inflow, pressure));
    PetscFunctionReturn(0);
}

PetscErrorCode check_solution(KSP ksp, Vec x, Vec exact, PetscReal limit)
{
    KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
    PetscInt iterations = 0;
    PetscReal size = 0, error = 0;
    Vec difference = NULL;
    PetscFunctionBegin;
    PetscCall(KSPGetConvergedReason(ksp, &reason));
    PetscCall(KSPGetIterationNumber(ksp, &iterations));
    PetscCall(VecDuplicate(x, &difference));
    PetscCall(VecWAXPY(difference, -1, exact, x));
    PetscCall(VecNorm(difference, NORM_INFINITY, &error));
    PetscCall(VecNorm(exact, NORM_INFINITY, &size));
    PetscCall(VecDestroy(&difference));
    PetscCall(PetscPrintf(PETSC_COMM_WORLD, "%s, iterations %" PetscInt_FMT ", error %.1e\n",
                          KSPConvergedReasons[reason], iterations, (double)(error / size)));
    PetscCheck(reason > 0, PETSC_COMM_WORLD, PETSC_ERR_NOT_CONVERGED, "it has not converged");
    PetscCheck(error <= limit * size, PETSC_COMM_WORLD, PETSC_ERR_PLIB,
               "x is wrong by more than %g", (double)limit);
    PetscFunctionReturn(0);
}

PetscErrorCode solve_and_check(KSP ksp, Mat a, const PetscReal *exact, PetscReal limit)
{
    Vec x = NULL, b = NULL, expected = NULL;
    PetscFunctionBegin;
    PetscCall(MatCreateVecs(a, &x, &b));
    PetscCall(VecDuplicate(x, &expected));
    PetscCall(set_vector(expected, exact));
    PetscCall(MatMult(a, expected, b));
    PetscCall(KSPSolve(ksp, b, x));
    PetscCall(check_solution(ksp, x, expected, limit));
    PetscCall(VecDestroy(&expected));
    PetscCall(VecDestroy(&b));
    PetscCall(VecDestroy(&x));
    PetscFunctionReturn(0);
}

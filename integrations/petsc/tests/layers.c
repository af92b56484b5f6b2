/* Flow along a grid of -m by -width cells, through five layers of which the second and fourth
 * conduct -contrast times less. Fails unless x is within -limit of the exact one.
 *
 *   -before c          first solves with that contrast, in the same Mat and KSP
 *   -shift n           and then moves the layers by n cells
 *   -row_spread s      multiplies each equation by a random factor from 1 to s
 *   -column_factor f   puts the first half of the unknowns in a unit f times as large
 *   -unit_diagonal     scales rows and columns alike, to a diagonal of ones
 *   -sources           has a source in each cell, and a pressure of 0 at both ends */
#include "support.h"

typedef struct flow {
    PetscInt m, width, shift;
    PetscReal before, contrast, row_spread, column_factor, limit;
    PetscBool has_sources, has_unit_diagonal;
    Mat a;
    Vec b, x, exact;
} flow;

static PetscErrorCode read_options(flow *f)
{
    PetscFunctionBegin;
    *f = (flow){.contrast = 1, .row_spread = 1, .column_factor = 1};
    PetscCall(PetscOptionsGetInt(NULL, NULL, "-m", &f->m, NULL));
    f->width = f->m;
    PetscCall(PetscOptionsGetInt(NULL, NULL, "-width", &f->width, NULL));
    PetscCall(PetscOptionsGetInt(NULL, NULL, "-shift", &f->shift, NULL));
    PetscCall(PetscOptionsGetReal(NULL, NULL, "-before", &f->before, NULL));
    PetscCall(PetscOptionsGetReal(NULL, NULL, "-contrast", &f->contrast, NULL));
    PetscCall(PetscOptionsGetReal(NULL, NULL, "-row_spread", &f->row_spread, NULL));
    PetscCall(PetscOptionsGetReal(NULL, NULL, "-column_factor", &f->column_factor, NULL));
    PetscCall(PetscOptionsGetReal(NULL, NULL, "-limit", &f->limit, NULL));
    PetscCall(PetscOptionsGetBool(NULL, NULL, "-sources", &f->has_sources, NULL));
    PetscCall(PetscOptionsGetBool(NULL, NULL, "-unit_diagonal", &f->has_unit_diagonal, NULL));
    PetscCheck(f->m >= 5, PETSC_COMM_WORLD, PETSC_ERR_USER, "-m must be 5 or more");
    PetscFunctionReturn(0);
}

static PetscErrorCode fill_system(const flow *f, PetscReal contrast, PetscInt shift)
{
    PetscReal *k = NULL;
    PetscFunctionBegin;
    PetscCall(PetscMalloc1((size_t)f->m, &k));
    for (PetscInt i = 0; i < f->m; i++)
        k[i] = PetscMax(i - shift, 0) / (f->m / 5) % 2 ? 1 / contrast : 1;
    PetscCall(fill_layers(k, f->m, f->width, f->a, f->b, f->exact));
    PetscCall(PetscFree(k));
    PetscFunctionReturn(0);
}

/* Without a contrast the solution is a parabola, which the half cells at the ends lift by 1/8. */
static PetscErrorCode add_sources(const flow *f)
{
    PetscReal *all = NULL;
    PetscFunctionBegin;
    PetscCall(PetscMalloc1((size_t)(f->m * f->width), &all));
    for (PetscInt cell = 0; cell < f->m * f->width; cell++) {
        const PetscInt layer = cell / f->width;
        const PetscReal centre = (PetscReal)layer + 0.5;
        all[cell] = centre * ((PetscReal)f->m - centre) / 2 + 0.125;
    }
    PetscCall(set_vector(f->exact, all));
    PetscCall(VecSet(f->b, 1));
    PetscCall(PetscFree(all));
    PetscFunctionReturn(0);
}

static PetscErrorCode make_scales(const flow *f, Vec of_rows, Vec of_columns)
{
    const PetscInt cells = f->m * f->width;
    PetscReal *all = NULL;
    PetscFunctionBegin;
    PetscCall(PetscMalloc1((size_t)cells, &all));
    for (PetscInt cell = 0; cell < cells; cell++)
        all[cell] = PetscPowReal(f->row_spread, noise(cell));
    PetscCall(set_vector(of_rows, all));
    for (PetscInt cell = 0; cell < cells; cell++)
        all[cell] = cell < cells / 2 ? f->column_factor : 1;
    PetscCall(set_vector(of_columns, all));
    PetscCall(PetscFree(all));
    PetscFunctionReturn(0);
}

static PetscErrorCode make_unit_scales(const flow *f, Vec of_rows, Vec of_columns)
{
    PetscFunctionBegin;
    PetscCall(MatGetDiagonal(f->a, of_rows));
    PetscCall(VecSqrtAbs(of_rows));
    PetscCall(VecReciprocal(of_rows));
    PetscCall(VecCopy(of_rows, of_columns));
    PetscFunctionReturn(0);
}

/* The plug-in may lower the tolerance only for the length of a solve. */
static PetscErrorCode solve_with_same_tolerance(const flow *f, KSP ksp)
{
    PetscReal before = 0, after = 0;
    PetscFunctionBegin;
    PetscCall(KSPGetTolerances(ksp, &before, NULL, NULL, NULL));
    PetscCall(KSPSolve(ksp, f->b, f->x));
    PetscCall(KSPGetTolerances(ksp, &after, NULL, NULL, NULL));
    PetscCheck(after == before, PETSC_COMM_WORLD, PETSC_ERR_PLIB, "the tolerance has changed");
    PetscFunctionReturn(0);
}

/* x is checked in one unit, so that its small half counts too. */
static PetscErrorCode solve(const flow *f, KSP ksp, PetscReal contrast, PetscInt shift)
{
    Vec of_rows = NULL, of_columns = NULL;
    PetscFunctionBegin;
    PetscCall(fill_system(f, contrast, shift));
    if (f->has_sources)
        PetscCall(add_sources(f));
    PetscCall(MatCreateVecs(f->a, &of_columns, &of_rows));
    PetscCall((f->has_unit_diagonal ? make_unit_scales : make_scales)(f, of_rows, of_columns));
    PetscCall(MatDiagonalScale(f->a, of_rows, of_columns));
    PetscCall(VecPointwiseMult(f->b, f->b, of_rows));
    PetscCall(KSPSetOperators(ksp, f->a, f->a));
    PetscCall(solve_with_same_tolerance(f, ksp));
    PetscCall(VecPointwiseMult(f->x, f->x, of_columns));
    PetscCall(check_solution(ksp, f->x, f->exact, f->limit));
    PetscCall(VecDestroy(&of_columns));
    PetscCall(VecDestroy(&of_rows));
    PetscFunctionReturn(0);
}

int main(int argc, char **argv)
{
    flow f;
    KSP ksp = NULL;
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    PetscCall(read_options(&f));
    PetscCall(create_matrix(f.m * f.width, 1, 5, &f.a));
    PetscCall(MatCreateVecs(f.a, &f.x, &f.b));
    PetscCall(VecDuplicate(f.x, &f.exact));
    PetscCall(KSPCreate(PETSC_COMM_WORLD, &ksp));
    PetscCall(KSPSetFromOptions(ksp));
    if (f.before > 0)
        PetscCall(solve(&f, ksp, f.before, 0));
    PetscCall(solve(&f, ksp, f.contrast, f.shift));
    PetscCall(KSPDestroy(&ksp));
    PetscCall(VecDestroy(&f.exact));
    PetscCall(VecDestroy(&f.b));
    PetscCall(VecDestroy(&f.x));
    PetscCall(MatDestroy(&f.a));
    PetscCall(PetscFinalize());
    return 0;
}

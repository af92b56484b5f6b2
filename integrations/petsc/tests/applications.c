/* Holds PCApplyTranspose and PCMatApply against PCApply, on a chain with -wind w, and checks a
 * solve. Without wind the ends are free, and the null space is constant. It prints each verdict.
 * -sparse_type and -dense_type convert the matrix and the columns. */
#include "support.h"

enum { ROWS = 600, COLUMNS = 5 };

/* An imaginary part tells a transpose from a conjugate transpose. */
#ifdef PETSC_USE_COMPLEX
#define WIND_PHASE (1 + PETSC_i / 4)
#else
#define WIND_PHASE 1
#endif

static PetscErrorCode make_chain(PetscScalar wind, Mat *a)
{
    PetscInt first = 0, end = 0;
    PetscFunctionBegin;
    PetscCall(MatCreateAIJ(PETSC_COMM_WORLD, PETSC_DECIDE, PETSC_DECIDE, ROWS, ROWS, 3, NULL, 2,
                           NULL, a));
    PetscCall(MatGetOwnershipRange(*a, &first, &end));
    for (PetscInt row = first; row < end; row++) {
        const PetscInt columns[] = {row - 1, row, row + 1 < ROWS ? row + 1 : -1};
        const PetscScalar values[] = {-1 - wind, (row > 0) + (row + 1 < ROWS) + wind, -1};
        PetscCall(MatSetValues(*a, 1, &row, 3, columns, values, INSERT_VALUES));
    }
    PetscCall(assemble(*a));
    PetscFunctionReturn(convert_as_asked("-sparse_type", a));
}

static PetscErrorCode judge(const char *what, PetscReal error, PetscReal limit)
{
    return PetscPrintf(PETSC_COMM_WORLD, "%s %s: %g\n", what, error < limit ? "right" : "wrong",
                       (double)error);
}

/* y^T (M x) = x^T (M^T y) */
static PetscErrorCode check_transpose(PC pc, Vec *v)
{
    PetscScalar forward = 0, backward = 0;
    PetscFunctionBegin;
    PetscCall(PCApply(pc, v[0], v[2]));
    PetscCall(VecTDot(v[1], v[2], &forward));
    PetscCall(PCApplyTranspose(pc, v[1], v[2]));
    PetscCall(VecTDot(v[0], v[2], &backward));
    return judge("transpose", PetscAbsScalar(backward / forward - 1), 1e-10);
}

static PetscErrorCode check_columns(PC pc, Vec *v)
{
    Mat x = NULL, y = NULL;
    PetscReal worst = 0;
    PetscFunctionBegin;
    PetscCall(
        MatCreateDense(PETSC_COMM_WORLD, PETSC_DECIDE, PETSC_DECIDE, ROWS, COLUMNS, NULL, &x));
    PetscCall(MatSetRandom(x, NULL));
    PetscCall(convert_as_asked("-dense_type", &x));
    PetscCall(MatDuplicate(x, MAT_DO_NOT_COPY_VALUES, &y));
    PetscCall(PCMatApply(pc, x, y));
    for (PetscInt column = 0; column < COLUMNS; column++) {
        PetscReal size = 0, error = 0;
        PetscCall(MatGetColumnVector(x, v[0], column));
        PetscCall(MatGetColumnVector(y, v[1], column));
        PetscCall(PCApply(pc, v[0], v[2]));
        PetscCall(VecNorm(v[2], NORM_2, &size));
        PetscCall(VecAXPY(v[2], -1, v[1]));
        PetscCall(VecNorm(v[2], NORM_2, &error));
        worst = error / size <= worst ? worst : error / size;
    }
    PetscCall(MatDestroy(&y));
    PetscCall(MatDestroy(&x));
    return judge("columns", worst, 1e-10);
}

static PetscErrorCode check_solve(const char *what, KSP ksp, Mat a, Vec *v)
{
    PetscReal error = 0;
    PetscFunctionBegin;
    PetscCall(MatMult(a, v[0], v[1]));
    PetscCall(KSPSolve(ksp, v[1], v[2]));
    PetscCall(VecAXPY(v[2], -1, v[0]));
    PetscCall(VecNorm(v[2], NORM_INFINITY, &error));
    return judge(what, error, 1e-6);
}

static PetscErrorCode check_singular_solve(KSP ksp, Mat a, Vec *v)
{
    MatNullSpace constant = NULL;
    PetscFunctionBegin;
    PetscCall(MatNullSpaceCreate(PETSC_COMM_WORLD, PETSC_TRUE, 0, NULL, &constant));
    PetscCall(MatSetNullSpace(a, constant));
    PetscCall(MatNullSpaceRemove(constant, v[0]));
    PetscCall(MatNullSpaceDestroy(&constant));
    return check_solve("singular", ksp, a, v);
}

int main(int argc, char **argv)
{
    PetscReal wind = 0;
    Mat a = NULL;
    KSP ksp = NULL;
    PC pc = NULL;
    Vec v[3];
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    PetscCall(PetscOptionsGetReal(NULL, NULL, "-wind", &wind, NULL));
    PetscCall(make_chain(wind * WIND_PHASE, &a));
    PetscCall(KSPCreate(PETSC_COMM_WORLD, &ksp));
    PetscCall(KSPSetOperators(ksp, a, a));
    PetscCall(KSPSetFromOptions(ksp));
    PetscCall(KSPGetPC(ksp, &pc));
    PetscCall(MatCreateVecs(a, &v[0], &v[1]));
    PetscCall(VecDuplicate(v[0], &v[2]));
    PetscCall(VecSetRandom(v[0], NULL));
    PetscCall(VecCopy(v[0], v[1]));
    PetscCall(VecExp(v[1]));
    PetscCall(wind == 0 ? check_singular_solve(ksp, a, v) : check_transpose(pc, v));
    if (wind != 0)
        PetscCall(check_solve("solution", ksp, a, v));
    PetscCall(check_columns(pc, v));
    for (int k = 0; k < 3; k++)
        PetscCall(VecDestroy(&v[k]));
    PetscCall(KSPDestroy(&ksp));
    PetscCall(MatDestroy(&a));
    PetscCall(PetscFinalize());
    return 0;
}

/* Solves with a Laplacian of -block_size unknowns a node, then again after each of -steps a,b,...
 * Prints each step's name and why its solve stopped. With -operators_once, only the first solve
 * calls KSPSetOperators. With -idle_ranks, only the odd ranks own rows. With -catch, an error is
 * not fatal, and each rank prints its own. With -norms, it prints the norm of each x. With
 * -other_stream, the later solves have another device context than the first.
 *
 *   values   adds to the diagonal          nan      spoils a diagonal entry
 *   pattern  adds an entry                 zero     clears it
 *   matrix   replaces the matrix           mend     restores it
 *   modes    attaches rigid-body modes     lag      keeps the preconditioner from now on
 *   reset    calls KSPReset                options  asks for aggregation, through the options
 *   far      adds an entry that joins the first rank's rows to the last's
 *   last     clears the last diagonal entry
 *   points   gives coordinates             few      gives too few of them
 *   rows     gives them for each row       drop     takes all but the diagonal out of a row
 *   restore  puts that row back
 *   kinds    labels the rows of a node     null     attaches rigid-body modes as the null space
 *   misfit   attaches a mode that is distributed evenly, which with -idle_ranks the matrix is not
 *   same     changes nothing               bare     takes the modes off, and leaves the values
 */
#include "support.h"

#include <petscdevice.h>
#include <string.h>

enum { SIDE = 24, MOST_STEPS = 16 };

static PetscErrorCode add_row(Mat a, PetscInt row, PetscInt block_size)
{
    const PetscInt x = row / block_size % SIDE, y = row / block_size / SIDE;
    /* PETSc skips negative columns. */
    const PetscInt columns[] = {
        row, x > 0 ? row - block_size : -1, x < SIDE - 1 ? row + block_size : -1,
        y > 0 ? row - SIDE * block_size : -1, y < SIDE - 1 ? row + SIDE * block_size : -1};
    const PetscScalar values[] = {4, -1, -1, -1, -1};
    return MatSetValues(a, 1, &row, 5, columns, values, INSERT_VALUES);
}

static PetscErrorCode choose_own_rows(PetscInt block_size, PetscInt *rows)
{
    PetscBool has_idle_ranks = PETSC_FALSE;
    PetscMPIInt rank = 0, ranks = 1;
    PetscFunctionBegin;
    PetscCall(PetscOptionsGetBool(NULL, NULL, "-idle_ranks", &has_idle_ranks, NULL));
    PetscCallMPI(MPI_Comm_rank(PETSC_COMM_WORLD, &rank));
    PetscCallMPI(MPI_Comm_size(PETSC_COMM_WORLD, &ranks));
    *rows = PETSC_DECIDE;
    if (has_idle_ranks)
        *rows = rank % 2 ? SIDE * SIDE / (ranks / 2) * block_size : 0;
    PetscFunctionReturn(0);
}

static PetscErrorCode replace_matrix(Mat *a)
{
    PetscInt block_size = 1, own = 0, first = 0, end = 0;
    PetscFunctionBegin;
    PetscCall(PetscOptionsGetInt(NULL, NULL, "-block_size", &block_size, NULL));
    const PetscInt rows = SIDE * SIDE * block_size;
    PetscCall(MatDestroy(a));
    PetscCall(MatCreate(PETSC_COMM_WORLD, a));
    PetscCall(choose_own_rows(block_size, &own));
    PetscCall(MatSetSizes(*a, own, own, rows, rows));
    PetscCall(MatSetBlockSize(*a, block_size));
    PetscCall(MatSetFromOptions(*a));
    PetscCall(MatSetUp(*a));
    PetscCall(MatSetOption(*a, MAT_NEW_NONZERO_ALLOCATION_ERR, PETSC_FALSE));
    PetscCall(MatGetOwnershipRange(*a, &first, &end));
    for (PetscInt row = first; row < end; row++)
        PetscCall(add_row(*a, row, block_size));
    PetscCall(assemble(*a));
    PetscFunctionReturn(0);
}

static PetscErrorCode set_entry(Mat a, PetscInt row, PetscInt column, PetscScalar value)
{
    PetscFunctionBegin;
    PetscCall(MatSetValue(a, row, column, value, INSERT_VALUES));
    PetscCall(assemble(a));
    PetscFunctionReturn(0);
}

static PetscErrorCode restore_row(Mat a)
{
    PetscFunctionBegin;
    PetscCall(add_row(a, SIDE + 1, 1));
    PetscCall(assemble(a));
    PetscFunctionReturn(0);
}

static PetscReal coordinate_of(PetscInt row)
{
    const PetscInt position = row % 2 ? row / 2 / SIDE : row / 2 % SIDE;
    return (PetscReal)position;
}

static PetscErrorCode attach_modes(Mat a, PetscErrorCode (*attach)(Mat, MatNullSpace))
{
    Vec coordinates = NULL;
    MatNullSpace modes = NULL;
    PetscScalar *xy = NULL;
    PetscInt first = 0, end = 0;
    PetscFunctionBegin;
    PetscCall(MatCreateVecs(a, &coordinates, NULL));
    PetscCall(VecGetArray(coordinates, &xy));
    PetscCall(VecGetOwnershipRange(coordinates, &first, &end));
    for (PetscInt row = first; row < end; row++)
        xy[row - first] = coordinate_of(row);
    PetscCall(VecRestoreArray(coordinates, &xy));
    PetscCall(MatNullSpaceCreateRigidBody(coordinates, &modes));
    PetscCall(attach(a, modes));
    PetscCall(MatNullSpaceDestroy(&modes));
    PetscCall(VecDestroy(&coordinates));
    return MatShift(a, 0.01);
}

static PetscErrorCode give_coordinates(KSP ksp, Mat a, PetscInt missing)
{
    PetscReal xy[2 * SIDE * SIDE];
    PetscInt first = 0, end = 0;
    PC pc = NULL;
    PetscFunctionBegin;
    PetscCall(MatGetOwnershipRange(a, &first, &end));
    for (PetscInt row = first; row < end; row++)
        xy[row - first] = coordinate_of(row);
    PetscCall(KSPGetPC(ksp, &pc));
    PetscCall(PCSetCoordinates(pc, 2, (end - first) / 2 - missing, xy));
    return MatShift(a, 0.01);
}

static PetscErrorCode give_points_of_rows(KSP ksp, Mat a)
{
    PetscReal xy[4 * SIDE * SIDE];
    PetscInt first = 0, end = 0;
    PC pc = NULL;
    PetscFunctionBegin;
    PetscCall(MatGetOwnershipRange(a, &first, &end));
    for (PetscInt k = 0; k < 2 * (end - first); k++)
        xy[k] = coordinate_of(first + k / 4 * 2 + k % 2);
    PetscCall(KSPGetPC(ksp, &pc));
    PetscCall(PCSetCoordinates(pc, 2, end - first, xy));
    return MatShift(a, 0.01);
}

static PetscErrorCode label_rows(Mat a)
{
    PetscInt labels[2 * SIDE * SIDE], first = 0, end = 0;
    IS kinds = NULL;
    PetscFunctionBegin;
    PetscCall(MatGetOwnershipRange(a, &first, &end));
    for (PetscInt row = first; row < end; row++)
        labels[row - first] = row % 2;
    PetscCall(ISCreateGeneral(PETSC_COMM_WORLD, end - first, labels, PETSC_COPY_VALUES, &kinds));
    PetscCall(PetscObjectCompose((PetscObject)a, "rapamg_row_kinds", (PetscObject)kinds));
    PetscCall(ISDestroy(&kinds));
    return MatShift(a, 0.01);
}

static PetscErrorCode attach_even_mode(Mat a)
{
    Vec constant = NULL;
    MatNullSpace modes = NULL;
    PetscFunctionBegin;
    PetscCall(VecCreateMPI(PETSC_COMM_WORLD, PETSC_DECIDE, SIDE * SIDE, &constant));
    PetscCall(VecSet(constant, 1.0 / SIDE));
    PetscCall(MatNullSpaceCreate(PETSC_COMM_WORLD, PETSC_FALSE, 1, &constant, &modes));
    PetscCall(MatSetNearNullSpace(a, modes));
    PetscCall(MatNullSpaceDestroy(&modes));
    PetscCall(VecDestroy(&constant));
    return MatShift(a, 0.01);
}

static PetscErrorCode change(const char *step, KSP ksp, Mat *a)
{
    if (strcmp(step, "values") == 0)
        return MatShift(*a, 0.01);
    if (strcmp(step, "pattern") == 0)
        return set_entry(*a, 0, SIDE / 2, -0.01);
    if (strcmp(step, "drop") == 0)
        return MatZeroRows(*a, 1, (PetscInt[]){SIDE + 1}, 4, NULL, NULL);
    if (strcmp(step, "restore") == 0)
        return restore_row(*a);
    if (strcmp(step, "far") == 0)
        return set_entry(*a, 0, SIDE * SIDE - 1, -0.01);
    if (strcmp(step, "last") == 0)
        return set_entry(*a, SIDE * SIDE - 1, SIDE * SIDE - 1, 0);
    if (strcmp(step, "matrix") == 0)
        return replace_matrix(a);
    if (strcmp(step, "modes") == 0)
        return attach_modes(*a, MatSetNearNullSpace);
    if (strcmp(step, "null") == 0)
        return attach_modes(*a, MatSetNullSpace);
    if (strcmp(step, "points") == 0 || strcmp(step, "few") == 0)
        return give_coordinates(ksp, *a, strcmp(step, "few") == 0);
    if (strcmp(step, "rows") == 0)
        return give_points_of_rows(ksp, *a);
    if (strcmp(step, "kinds") == 0)
        return label_rows(*a);
    if (strcmp(step, "misfit") == 0)
        return attach_even_mode(*a);
    if (strcmp(step, "same") == 0)
        return 0;
    if (strcmp(step, "bare") == 0)
        return MatSetNearNullSpace(*a, NULL);
    if (strcmp(step, "reset") == 0)
        return KSPReset(ksp);
    if (strcmp(step, "nan") == 0)
        return set_entry(*a, 0, 0, NAN);
    if (strcmp(step, "zero") == 0)
        return set_entry(*a, 0, 0, 0);
    if (strcmp(step, "mend") == 0)
        return set_entry(*a, 0, 0, 4);
    if (strcmp(step, "lag") == 0)
        return KSPSetReusePreconditioner(ksp, PETSC_TRUE);
    PetscCheck(strcmp(step, "options") == 0, PETSC_COMM_SELF, PETSC_ERR_USER, "no step %s", step);
    return PetscOptionsSetValue(NULL, "-pc_rapamg_method", "aggregation");
}

static PetscErrorCode solve_and_catch(KSP ksp, Vec b, Vec x)
{
    char *message = NULL;
    PetscFunctionBegin;
    PetscCall(PetscPushErrorHandler(PetscReturnErrorHandler, NULL));
    const PetscErrorCode error = KSPSolve(ksp, b, x);
    PetscCall(PetscPopErrorHandler());
    /* Later versions of PETSc make the message const. */
    PetscCall(PetscErrorMessage(error, NULL, (void *)&message));
    if (error)
        PetscCall(PetscSynchronizedPrintf(PETSC_COMM_WORLD, "error %d: %s\n", (int)error, message));
    PetscCall(PetscSynchronizedFlush(PETSC_COMM_WORLD, PETSC_STDOUT));
    PetscFunctionReturn(0);
}

static PetscErrorCode print_norm(Vec x)
{
    PetscReal norm = 0;
    PetscBool is_wanted = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(PetscOptionsHasName(NULL, NULL, "-norms", &is_wanted));
    if (!is_wanted)
        PetscFunctionReturn(0);
    PetscCall(VecNorm(x, NORM_2, &norm));
    PetscCall(PetscPrintf(PETSC_COMM_WORLD, "norm %.6g\n", (double)norm));
    PetscFunctionReturn(0);
}

static PetscErrorCode solve(const char *step, KSP ksp, Mat a)
{
    Vec x = NULL, b = NULL;
    KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
    PetscBool is_once = PETSC_FALSE, catches = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(PetscOptionsHasName(NULL, NULL, "-operators_once", &is_once));
    PetscCall(PetscOptionsHasName(NULL, NULL, "-catch", &catches));
    PetscCall(MatCreateVecs(a, &x, &b));
    PetscCall(VecSet(b, 1));
    if (!is_once || strcmp(step, "first") == 0)
        PetscCall(KSPSetOperators(ksp, a, a));
    PetscCall(KSPSetFromOptions(ksp));
    PetscCall(catches ? solve_and_catch(ksp, b, x) : KSPSolve(ksp, b, x));
    PetscCall(KSPGetConvergedReason(ksp, &reason));
    PetscCall(PetscPrintf(PETSC_COMM_WORLD, "%s %s\n", step, KSPConvergedReasons[reason]));
    PetscCall(print_norm(x));
    PetscCall(VecDestroy(&b));
    PetscCall(VecDestroy(&x));
    PetscFunctionReturn(0);
}

static PetscErrorCode solve_again(const char *step, KSP ksp, Mat a)
{
    PetscDeviceContext usual = NULL, other = NULL;
    PetscBool changes_stream = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(PetscOptionsHasName(NULL, NULL, "-other_stream", &changes_stream));
    if (!changes_stream)
        PetscFunctionReturn(solve(step, ksp, a));
    PetscCall(PetscDeviceContextGetCurrentContext(&usual));
    PetscCall(PetscDeviceContextDuplicate(usual, &other));
    PetscCall(PetscDeviceContextSetCurrentContext(other));
    PetscCall(solve(step, ksp, a));
    PetscCall(PetscDeviceContextSetCurrentContext(usual));
    PetscFunctionReturn(PetscDeviceContextDestroy(&other));
}

int main(int argc, char **argv)
{
    char *steps[MOST_STEPS];
    PetscInt count = MOST_STEPS;
    Mat a = NULL;
    KSP ksp = NULL;
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    PetscCall(PetscOptionsGetStringArray(NULL, NULL, "-steps", steps, &count, NULL));
    PetscCall(replace_matrix(&a));
    PetscCall(KSPCreate(PETSC_COMM_WORLD, &ksp));
    PetscCall(solve("first", ksp, a));
    for (PetscInt i = 0; i < count; i++) {
        PetscCall(change(steps[i], ksp, &a));
        PetscCall(solve_again(steps[i], ksp, a));
        PetscCall(PetscFree(steps[i]));
    }
    PetscCall(KSPView(ksp, PETSC_VIEWER_STDOUT_WORLD));
    PetscCall(KSPDestroy(&ksp));
    PetscCall(MatDestroy(&a));
    PetscCall(PetscFinalize());
    return 0;
}

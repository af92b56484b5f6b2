#include "edges.h"

const char *const GRADIENT_NAME = "rapamg_gradient";
const char *const INTERPOLATION_NAMES[MOST_DIRECTIONS] = {
    "rapamg_edge_interpolation_x", "rapamg_edge_interpolation_y", "rapamg_edge_interpolation_z"};
static const char *const VECTOR_NAMES[MOST_DIRECTIONS] = {
    "rapamg_edge_vector_x", "rapamg_edge_vector_y", "rapamg_edge_vector_z"};

static PetscErrorCode keep(PC pc, const char *name, void *object)
{
    plugin_request_setup(pc);
    return PetscObjectCompose((PetscObject)pc, name, object);
}

/* At the lowest order, an edge takes the mean of its two vertices, times its extent in that
 * direction. */
static PetscErrorCode interpolate_along(Mat gradient, Vec extents, Mat *interpolation)
{
    PetscInt first = 0, end = 0, length = 0;
    const PetscInt *columns = NULL;
    const PetscScalar *values = NULL;
    PetscFunctionBegin;
    PetscCall(MatDuplicate(gradient, MAT_DO_NOT_COPY_VALUES, interpolation));
    PetscCall(MatGetOwnershipRange(gradient, &first, &end));
    for (PetscInt row = first; row < end; row++) {
        PetscCall(MatGetRow(gradient, row, &length, &columns, &values));
        for (PetscInt k = 0; k < length; k++)
            PetscCall(MatSetValue(*interpolation, row, columns[k], PetscAbsScalar(values[k]) / 2,
                                  INSERT_VALUES));
        PetscCall(MatRestoreRow(gradient, row, &length, &columns, &values));
    }
    PetscCall(MatAssemblyBegin(*interpolation, MAT_FINAL_ASSEMBLY));
    PetscCall(MatAssemblyEnd(*interpolation, MAT_FINAL_ASSEMBLY));
    PetscFunctionReturn(MatDiagonalScale(*interpolation, extents, NULL));
}

/* The gradient and the vectors may come in either order. */
static PetscErrorCode derive_interpolations(PC pc)
{
    PetscObject gradient = NULL, extents[MOST_DIRECTIONS];
    Mat aij = NULL;
    PetscFunctionBegin;
    PetscCall(PetscObjectQuery((PetscObject)pc, GRADIENT_NAME, &gradient));
    for (int k = 0; k < MOST_DIRECTIONS; k++)
        PetscCall(PetscObjectQuery((PetscObject)pc, VECTOR_NAMES[k], &extents[k]));
    if (!gradient || !extents[0])
        PetscFunctionReturn(PETSC_SUCCESS);
    PetscCall(MatConvert((Mat)gradient, MATAIJ, MAT_INITIAL_MATRIX, &aij));
    for (int k = 0; k < MOST_DIRECTIONS; k++) {
        Mat interpolation = NULL;
        if (extents[k])
            PetscCall(interpolate_along(aij, (Vec)extents[k], &interpolation));
        PetscCall(keep(pc, INTERPOLATION_NAMES[k], interpolation));
        PetscCall(MatDestroy(&interpolation));
    }
    PetscFunctionReturn(MatDestroy(&aij));
}

PetscErrorCode plugin_set_gradient(PC pc, Mat gradient)
{
    PetscFunctionBegin;
    PetscCall(keep(pc, GRADIENT_NAME, gradient));
    PetscFunctionReturn(derive_interpolations(pc));
}

PetscErrorCode plugin_set_edge_vectors(PC pc, Vec x, Vec y, Vec z)
{
    const Vec extents[MOST_DIRECTIONS] = {x, y, z};
    PetscFunctionBegin;
    for (int k = 0; k < MOST_DIRECTIONS; k++)
        PetscCall(keep(pc, VECTOR_NAMES[k], extents[k]));
    PetscFunctionReturn(derive_interpolations(pc));
}

/* In the whole interpolation, the directions of a node are consecutive columns. */
static PetscErrorCode extract_direction(Mat whole, PetscInt dimensions, PetscInt direction,
                                        Mat *part)
{
    const MPI_Comm comm = PetscObjectComm((PetscObject)whole);
    PetscInt first = 0, end = 0;
    IS rows = NULL, columns = NULL;
    Mat aij = NULL;
    PetscFunctionBegin;
    PetscCall(MatConvert(whole, MATAIJ, MAT_INITIAL_MATRIX, &aij));
    PetscCall(MatGetOwnershipRange(aij, &first, &end));
    PetscCall(ISCreateStride(comm, end - first, first, 1, &rows));
    PetscCall(MatGetOwnershipRangeColumn(aij, &first, &end));
    PetscCall(
        ISCreateStride(comm, (end - first) / dimensions, first + direction, dimensions, &columns));
    PetscCall(MatCreateSubMatrix(aij, rows, columns, MAT_INITIAL_MATRIX, part));
    PetscCall(ISDestroy(&columns));
    PetscCall(ISDestroy(&rows));
    PetscFunctionReturn(MatDestroy(&aij));
}

PetscErrorCode plugin_set_interpolations(PC pc, PetscInt dimensions, Mat to_faces,
                                         Mat *to_faces_by_direction, Mat to_edges,
                                         Mat *by_direction)
{
    const PetscBool has_parts = by_direction && by_direction[0];
    (void)to_faces;
    (void)to_faces_by_direction;
    PetscFunctionBegin;
    for (int k = 0; k < MOST_DIRECTIONS && (has_parts || to_edges); k++) {
        Mat part = NULL;
        if (k < dimensions && !has_parts)
            PetscCall(extract_direction(to_edges, dimensions, k, &part));
        PetscCall(
            keep(pc, INTERPOLATION_NAMES[k], k < dimensions && has_parts ? by_direction[k] : part));
        PetscCall(keep(pc, VECTOR_NAMES[k], NULL));
        PetscCall(MatDestroy(&part));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode plugin_forget_edges(PC pc)
{
    PetscFunctionBegin;
    PetscCall(keep(pc, GRADIENT_NAME, NULL));
    for (int k = 0; k < MOST_DIRECTIONS; k++) {
        PetscCall(keep(pc, INTERPOLATION_NAMES[k], NULL));
        PetscCall(keep(pc, VECTOR_NAMES[k], NULL));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

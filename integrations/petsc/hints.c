/* What a program says about its unknowns: nodes, modes, coordinates and kinds of rows. */
#include "plugin.h"

PetscErrorCode plugin_set_coordinates(PC pc, PetscInt dimensions, PetscInt nodes, PetscReal *given)
{
    plugin *self = pc->data;
    Vec coordinates = NULL;
    PetscScalar *values = NULL;
    PetscFunctionBegin;
    PetscCall(VecCreate(PetscObjectComm((PetscObject)pc), &coordinates));
    PetscCall(VecSetSizes(coordinates, nodes * dimensions, PETSC_DETERMINE));
    PetscCall(VecSetBlockSize(coordinates, dimensions));
    PetscCall(VecSetType(coordinates, VECSTANDARD));
    PetscCall(VecGetArrayWrite(coordinates, &values));
    for (PetscInt k = 0; k < nodes * dimensions; k++)
        values[k] = given[k];
    PetscCall(VecRestoreArrayWrite(coordinates, &values));
    /* Later ones only wait for the next setup, so that a moving mesh still gets updates. */
    if (!self->coordinates)
        plugin_request_setup(pc);
    PetscCall(VecDestroy(&self->coordinates));
    self->coordinates = coordinates;
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* Coordinates give modes where a node has an unknown for each direction. */
static PetscErrorCode consider_coordinates(PC pc, hints *found)
{
    const plugin *self = pc->data;
    PetscInt dimensions = 0, rows = 0, length = 0;
    PetscFunctionBegin;
    PetscCall(VecGetBlockSize(self->coordinates, &dimensions));
    PetscCall(VecGetLocalSize(self->coordinates, &length));
    PetscCall(MatGetLocalSize(pc->pmat, &rows, NULL));
    if (dimensions != 2 && dimensions != 3)
        PetscFunctionReturn(PETSC_SUCCESS);
    PetscBool fits = length == rows;
    PetscCall(plugin_agree(pc->pmat, &fits));
    PetscCheck(fits || found->block_size != dimensions, PetscObjectComm((PetscObject)pc),
               PETSC_ERR_ARG_SIZ,
               "rapamg: PCSetCoordinates must get one point for each of the rank's nodes");
    if (fits && (found->block_size == 1 || found->block_size == dimensions)) {
        found->block_size = dimensions;
        found->source = FROM_COORDINATES;
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* A floating body's null space is its modes. One with fewer vectors than a node has unknowns, such
 * as a constant pressure, would serve worse than the default. */
static PetscErrorCode consider_null_space(PC pc, hints *found)
{
    MatNullSpace space = NULL;
    PetscInt count = 0;
    PetscFunctionBegin;
    PetscCall(MatGetNullSpace(pc->pmat, &space));
    if (!space)
        PetscCall(MatGetNullSpace(pc->mat, &space));
    if (space)
        PetscCall(MatNullSpaceGetVecs(space, NULL, &count, NULL));
    if (found->block_size > 1 && count >= found->block_size) {
        found->space = space;
        found->source = FROM_NULL_SPACE;
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode find_modes(PC pc, hints *found)
{
    const plugin *self = pc->data;
    PetscFunctionBegin;
    PetscCall(MatGetNearNullSpace(pc->pmat, &found->space));
    if (found->space)
        found->source = FROM_NEAR_NULLSPACE;
    else if (self->coordinates)
        PetscCall(consider_coordinates(pc, found));
    if (found->source == NO_MODES)
        PetscCall(consider_null_space(pc, found));
    if (found->space)
        PetscCall(PetscObjectGetId((PetscObject)found->space, &found->id));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode plugin_find_hints(PC pc, hints *found)
{
    const rap_method method = ((const plugin *)pc->data)->options.amg.method;
    PetscFunctionBegin;
    *found = (hints){.block_size = 1};
    if (method == RAP_METHOD_AIR)
        PetscFunctionReturn(PETSC_SUCCESS);
    if (method == RAP_METHOD_AUTO || method == RAP_METHOD_CLASSICAL)
        PetscCall(PetscObjectQuery((PetscObject)pc->pmat, "rapamg_row_kinds",
                                   (PetscObject *)&found->kinds));
    if (found->kinds)
        PetscFunctionReturn(PetscObjectGetId((PetscObject)found->kinds, &found->id));
    PetscCall(MatGetBlockSize(pc->pmat, &found->block_size));
    if (method != RAP_METHOD_CLASSICAL)
        PetscCall(find_modes(pc, found));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode check_mode(Mat matrix, Vec mode)
{
    const MPI_Comm comm = PetscObjectComm((PetscObject)matrix);
    PetscInt rows = 0, length = 0;
    PetscFunctionBegin;
    PetscCall(MatGetSize(matrix, &rows, NULL));
    PetscCall(VecGetSize(mode, &length));
    PetscCheck(length == rows, comm, PETSC_ERR_ARG_SIZ,
               "rapamg: a near-nullspace vector has length %" PetscInt_FMT
               ", but the matrix has %" PetscInt_FMT " rows",
               length, rows);
    PetscCall(MatGetLocalSize(matrix, &rows, NULL));
    PetscCall(VecGetLocalSize(mode, &length));
    PetscBool conforms = length == rows;
    PetscCall(plugin_agree(matrix, &conforms));
    PetscCheck(conforms, comm, PETSC_ERR_ARG_SIZ,
               "rapamg: a near-nullspace vector is not spread over the ranks as the matrix is");
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode copy_mode(Vec mode, PetscInt rows, PetscScalar *to)
{
    const PetscScalar *from = NULL;
    PetscFunctionBegin;
    PetscCall(VecGetArrayRead(mode, &from));
    PetscCall(PetscArraycpy(to, from, (size_t)rows));
    PetscCall(VecRestoreArrayRead(mode, &from));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode gather_space(Mat matrix, MatNullSpace space, rap_array *modes)
{
    PetscBool has_constant = PETSC_FALSE;
    PetscInt rows = 0, count = 0;
    const Vec *vectors = NULL;
    PetscScalar *values = NULL;
    PetscFunctionBegin;
    PetscCall(MatGetLocalSize(matrix, &rows, NULL));
    if (space)
        PetscCall(MatNullSpaceGetVecs(space, &has_constant, &count, &vectors));
    for (PetscInt mode = 0; mode < count; mode++)
        PetscCall(check_mode(matrix, vectors[mode]));
    *modes = (rap_array){.struct_size = sizeof *modes,
                         .rows = rows,
                         .cols = count + (has_constant ? 1 : 0),
                         .value_type = SCALAR_TYPE};
    PetscCall(PetscMalloc1((size_t)(modes->rows * modes->cols), &values));
    modes->values = values;
    for (PetscInt mode = 0; rows > 0 && mode < count; mode++)
        PetscCall(copy_mode(vectors[mode], rows, values + mode * modes->rows));
    for (PetscInt row = 0; has_constant && row < rows; row++)
        values[count * modes->rows + row] = 1;
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode plugin_gather_modes(PC pc, rap_array *modes)
{
    const plugin *self = pc->data;
    MatNullSpace rigid = NULL;
    PetscFunctionBegin;
    if (self->hints.source == FROM_COORDINATES)
        PetscCall(MatNullSpaceCreateRigidBody(self->coordinates, &rigid));
    PetscCall(gather_space(pc->pmat, rigid ? rigid : self->hints.space, modes));
    PetscCall(MatNullSpaceDestroy(&rigid));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode plugin_gather_kinds(Mat matrix, IS given, int32_t **kinds)
{
    const PetscInt *labels = NULL;
    PetscInt rows = 0, length = 0;
    PetscFunctionBegin;
    PetscCall(MatGetLocalSize(matrix, &rows, NULL));
    PetscCall(ISGetLocalSize(given, &length));
    PetscBool conforms = length == rows;
    PetscCall(plugin_agree(matrix, &conforms));
    PetscCheck(conforms, PetscObjectComm((PetscObject)matrix), PETSC_ERR_ARG_SIZ,
               "rapamg: rapamg_row_kinds must have a number for each of the rank's rows");
    /* A rank without rows needs an array too. */
    PetscCall(PetscMalloc1((size_t)rows + 1, kinds));
    PetscCall(ISGetIndices(given, &labels));
    for (PetscInt row = 0; row < rows; row++)
        (*kinds)[row] = (int32_t)labels[row];
    PetscCall(ISRestoreIndices(given, &labels));
    PetscFunctionReturn(PETSC_SUCCESS);
}

#include "hints.h"
#include "operands.h"
#include "ranks.h"

/* Of a node of a shell or a beam: three displacements and three rotations. */
enum { SHELL_UNKNOWNS = 6 };

static PetscErrorCode create_points(PC pc, PetscInt dimensions, PetscInt count, Vec *points)
{
    PetscFunctionBegin;
    PetscCall(VecCreate(PetscObjectComm((PetscObject)pc), points));
    PetscCall(VecSetSizes(*points, count * dimensions, PETSC_DETERMINE));
    PetscCall(VecSetBlockSize(*points, dimensions));
    PetscCall(VecSetType(*points, VECSTANDARD));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode plugin_set_coordinates(PC pc, PetscInt dimensions, PetscInt count, PetscReal *given)
{
    plugin *self = pc->data;
    Vec coordinates = NULL;
    PetscScalar *values = NULL;
    PetscFunctionBegin;
    PetscCall(create_points(pc, dimensions, count, &coordinates));
    PetscCall(VecGetArrayWrite(coordinates, &values));
    for (PetscInt k = 0; k < count * dimensions; k++)
        values[k] = given[k];
    PetscCall(VecRestoreArrayWrite(coordinates, &values));
    /* Later ones only wait for the next setup, so that a moving mesh still gets updates. */
    if (!self->coordinates)
        plugin_request_setup(pc);
    PetscCall(VecDestroy(&self->coordinates));
    self->coordinates = coordinates;
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* Whether each run of `dimensions` points is one point, repeated. */
static PetscErrorCode find_if_repeated(Vec coordinates, PetscInt dimensions, PetscBool *is_repeated)
{
    const PetscInt run = dimensions * dimensions;
    const PetscScalar *values = NULL;
    PetscInt length = 0;
    PetscFunctionBegin;
    PetscCall(VecGetLocalSize(coordinates, &length));
    PetscCall(VecGetArrayRead(coordinates, &values));
    *is_repeated = length % run == 0;
    for (PetscInt k = 0; *is_repeated && k < length; k++)
        *is_repeated = k % run < dimensions || values[k] == values[k - dimensions];
    PetscCall(VecRestoreArrayRead(coordinates, &values));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* Coordinates give modes where a node has an unknown for each direction, or is a shell's. A program
 * gives a point for each node, but fieldsplit gives one for each row. If the field has no block
 * size, then only repeated points tell a vector field from a scalar one. */
static PetscErrorCode consider_coordinates(PC pc, hints *found)
{
    const plugin *self = pc->data;
    PetscInt dimensions = 0, rows = 0, length = 0;
    PetscFunctionBegin;
    PetscCall(VecGetBlockSize(self->coordinates, &dimensions));
    PetscCall(VecGetLocalSize(self->coordinates, &length));
    PetscCall(MatGetLocalSize(pc->pmat, &rows, NULL));
    const PetscBool has_nodes = found->block_size == dimensions;
    const PetscBool is_shell = dimensions == 3 && found->block_size == SHELL_UNKNOWNS;
    const PetscInt unknowns = is_shell ? SHELL_UNKNOWNS : dimensions;
    if ((dimensions != 2 && dimensions != 3) ||
        (found->block_size != unknowns && found->block_size != 1))
        PetscFunctionReturn(PETSC_SUCCESS);
    PetscBool are_of_nodes = length / dimensions * unknowns == rows,
              are_of_rows = length / dimensions == rows;
    if (are_of_rows && found->block_size == 1)
        PetscCall(find_if_repeated(self->coordinates, dimensions, &are_of_rows));
    PetscCall(plugin_agree(pc->pmat, &are_of_nodes));
    PetscCall(plugin_agree(pc->pmat, &are_of_rows));
    PetscCheck(are_of_nodes || are_of_rows || !has_nodes, PetscObjectComm((PetscObject)pc),
               PETSC_ERR_ARG_SIZ,
               "rapamg: PCSetCoordinates must get one point for each of the rank's nodes, or one "
               "for each of its rows");
    if (are_of_nodes || are_of_rows) {
        found->block_size = unknowns;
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

/* Kinds would take AUTO from aggregation, which modes and complex values need. */
static PetscBool takes_fields(rap_method method, const hints *found)
{
    const PetscBool suits_classical = found->source == NO_MODES && !PetscDefined(USE_COMPLEX);
    return !found->kinds && found->block_size == 1 &&
           (method == RAP_METHOD_SCHUR || method == RAP_METHOD_CPR ||
            method == RAP_METHOD_CLASSICAL || (method == RAP_METHOD_AUTO && suits_classical));
}

PetscErrorCode plugin_find_hints(PC pc, PetscBool has_edges, hints *found)
{
    const rap_method method = ((const plugin *)pc->data)->options.amg.method;
    PetscFunctionBegin;
    *found = (hints){.block_size = 1};
    if (method == RAP_METHOD_AIR || has_edges)
        PetscFunctionReturn(PETSC_SUCCESS);
    if (method != RAP_METHOD_AGGREGATION && method != RAP_METHOD_PLAIN_AGGREGATION &&
        method != RAP_METHOD_NODAL)
        PetscCall(PetscObjectQuery((PetscObject)pc->pmat, "rapamg_row_kinds",
                                   (PetscObject *)&found->kinds));
    if (found->kinds)
        PetscCall(PetscObjectGetId((PetscObject)found->kinds, &found->id));
    else
        PetscCall(MatGetBlockSize(pc->pmat, &found->block_size));
    if (method == RAP_METHOD_SCHUR || (!found->kinds && method != RAP_METHOD_CLASSICAL &&
                                       method != RAP_METHOD_CPR && method != RAP_METHOD_NODAL))
        PetscCall(find_modes(pc, found));
    found->takes_fields = takes_fields(method, found);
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
    PetscCheck(
        conforms, comm, PETSC_ERR_ARG_SIZ,
        "rapamg: a near-nullspace vector is not distributed over the ranks as the matrix is");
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

/* Where each row has a point, a node takes that of its first row. */
static PetscErrorCode create_node_points(PC pc, Vec *points)
{
    const plugin *self = pc->data;
    const PetscInt unknowns = self->hints.block_size;
    PetscInt dimensions = 0, rows = 0, length = 0;
    const PetscScalar *given = NULL;
    PetscScalar *values = NULL;
    PetscFunctionBegin;
    PetscCall(MatGetLocalSize(pc->pmat, &rows, NULL));
    PetscCall(VecGetLocalSize(self->coordinates, &length));
    PetscCall(VecGetBlockSize(self->coordinates, &dimensions));
    const PetscInt count = rows / unknowns * dimensions;
    PetscCall(create_points(pc, dimensions, rows / unknowns, points));
    PetscCall(VecGetArrayRead(self->coordinates, &given));
    PetscCall(VecGetArrayWrite(*points, &values));
    for (PetscInt k = 0; k < count; k++) {
        const PetscInt direction = k % dimensions, points_per_node = length / count;
        values[k] = given[(k - direction) * points_per_node + direction];
    }
    PetscCall(VecRestoreArrayWrite(*points, &values));
    PetscCall(VecRestoreArrayRead(self->coordinates, &given));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode gather_solid_modes(PC pc, Vec points, rap_array *modes)
{
    MatNullSpace rigid = NULL;
    PetscFunctionBegin;
    PetscCall(MatNullSpaceCreateRigidBody(points, &rigid));
    PetscCall(gather_space(pc->pmat, rigid, modes));
    PetscCall(MatNullSpaceDestroy(&rigid));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode read_shell_modes(rap_context *ctx, Vec points, double *values)
{
    rap_dense *coordinates = NULL, *modes = NULL;
    PetscFunctionBegin;
    PetscCall(plugin_copy_points(ctx, points, &coordinates));
    rap_status status = rap_rigid_body_modes_with_rotations(coordinates, &modes);
    if (status == RAP_SUCCESS)
        status = rap_dense_get_values(modes, values, RAP_MEMORY_HOST);
    rap_dense_destroy(modes);
    rap_dense_destroy(coordinates);
    PetscCheck(status == RAP_SUCCESS, PETSC_COMM_SELF, PETSC_ERR_LIB, "rapamg: %s",
               rap_context_message(ctx));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* PETSc's own rigid-body modes have no rotational unknowns. */
static PetscErrorCode gather_shell_modes(PC pc, Vec points, rap_array *modes)
{
    PetscInt rows = 0;
    double *real = NULL;
    PetscScalar *values = NULL;
    PetscFunctionBegin;
    PetscCall(MatGetLocalSize(pc->pmat, &rows, NULL));
    const size_t count = (size_t)rows * SHELL_UNKNOWNS;
    PetscCall(PetscMalloc1(count + 1, &real));
    PetscCall(read_shell_modes(((const plugin *)pc->data)->ctx, points, real));
    PetscCall(PetscMalloc1(count, &values));
    for (size_t k = 0; k < count; k++)
        values[k] = (PetscReal)real[k];
    PetscCall(PetscFree(real));
    *modes = (rap_array){.struct_size = sizeof *modes,
                         .rows = rows,
                         .cols = SHELL_UNKNOWNS,
                         .values = values,
                         .value_type = SCALAR_TYPE};
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode plugin_gather_modes(PC pc, rap_array *modes)
{
    const plugin *self = pc->data;
    Vec points = NULL;
    PetscFunctionBegin;
    if (self->hints.source == FROM_COORDINATES)
        PetscCall(create_node_points(pc, &points));
    if (!points)
        PetscCall(gather_space(pc->pmat, self->hints.space, modes));
    else if (self->hints.block_size == SHELL_UNKNOWNS)
        PetscCall(gather_shell_modes(pc, points, modes));
    else
        PetscCall(gather_solid_modes(pc, points, modes));
    PetscCall(VecDestroy(&points));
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

#include "operands.h"
#include "edges.h"
#include "ranks.h"

static PetscErrorCode find(void *owner, const char *name, PetscClassId class, void *object,
                           PetscObjectId *ids)
{
    PetscObject found = NULL;
    PetscObjectId id = 0;
    PetscClassId its_class = class;
    PetscFunctionBegin;
    PetscCall(PetscObjectQuery(owner, name, &found));
    if (found) {
        PetscCall(PetscObjectGetId(found, &id));
        PetscCall(PetscObjectGetClassId(found, &its_class));
    }
    PetscCheck(its_class == class, PetscObjectComm(owner), PETSC_ERR_ARG_WRONG,
               "rapamg: %s must be a %s", name, class == MAT_CLASSID ? "Mat" : "Vec");
    *(PetscObject *)object = found;
    *ids += id;
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* The matrix's operands come first. Those from hypre's calls are passed over under another method,
 * and if they are for its ADS, whose gradient has other rows than the matrix. */
static PetscErrorCode find_owner_of_edges(PC pc, PetscObject *owner)
{
    const rap_method method = ((const plugin *)pc->data)->options.amg.method;
    PetscObject of_matrix = NULL, of_pc = NULL;
    PetscInt rows = 0, edges = -1;
    PetscFunctionBegin;
    PetscCall(PetscObjectQuery((PetscObject)pc->pmat, GRADIENT_NAME, &of_matrix));
    PetscCall(PetscObjectQuery((PetscObject)pc, GRADIENT_NAME, &of_pc));
    PetscCall(MatGetSize(pc->pmat, &rows, NULL));
    if (of_pc)
        PetscCall(MatGetSize((Mat)of_pc, &edges, NULL));
    const PetscBool is_wanted =
        method == RAP_METHOD_AMS || (method == RAP_METHOD_AUTO && edges == rows);
    *owner = of_pc && !of_matrix && is_wanted ? (PetscObject)pc : (PetscObject)pc->pmat;
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode plugin_find_operands(PC pc, composed_operands *found)
{
    const plugin *self = pc->data;
    PetscObject owner = NULL;
    PetscFunctionBegin;
    *found = (composed_operands){0};
    PetscCall(
        find(pc->pmat, "rapamg_schur_matrix", MAT_CLASSID, &found->schur_matrix, &found->ids));
    PetscCall(find(pc->pmat, "rapamg_pressure_weights", VEC_CLASSID, &found->pressure_weights,
                   &found->ids));
    PetscCall(find_owner_of_edges(pc, &owner));
    PetscCall(find(owner, GRADIENT_NAME, MAT_CLASSID, &found->gradient, &found->ids));
    for (int k = 0; k < MOST_DIRECTIONS; k++)
        PetscCall(find(owner, INTERPOLATION_NAMES[k], MAT_CLASSID, &found->edge_interpolations[k],
                       &found->ids));
    found->vertices = found->gradient && !found->edge_interpolations[0] ? self->coordinates : NULL;
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode copy_rows(Mat given, copied_matrix *copy, rap_csr *csr, PetscBool *is_same)
{
    matrix_format format = IS_AIJ;
    PetscFunctionBegin;
    PetscCall(plugin_find_format(given, &format));
    PetscCall(
        plugin_copy_rows(given, format == IS_AIJ ? GIVES_ROWS : format, &copy->rows, csr, is_same));
    PetscFunctionReturn(plugin_agree(given, is_same));
}

static PetscErrorCode take_matrix(rap_context *ctx, Mat given, copied_matrix *copy)
{
    rap_csr csr;
    PetscBool is_same = PETSC_FALSE;
    PetscFunctionBegin;
    if (!given)
        PetscFunctionReturn(PETSC_SUCCESS);
    PetscCall(copy_rows(given, copy, &csr, &is_same));
    const rap_rows rows = plugin_as_rows(&csr);
    PetscCheck(rap_matrix_wrap_rows(ctx, &rows, &copy->handle) == RAP_SUCCESS,
               PetscObjectComm((PetscObject)given), PETSC_ERR_LIB, "rapamg: %s",
               rap_context_message(ctx));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode copy_values(Vec given, const copied_array *copy)
{
    const PetscScalar *values = NULL;
    PetscFunctionBegin;
    PetscCall(VecGetArrayRead(given, &values));
    PetscCall(PetscArraycpy(copy->values, values, (size_t)copy->length));
    PetscFunctionReturn(VecRestoreArrayRead(given, &values));
}

static PetscErrorCode take_vector(rap_context *ctx, Vec given, copied_array *copy)
{
    PetscFunctionBegin;
    if (!given)
        PetscFunctionReturn(PETSC_SUCCESS);
    PetscCall(VecGetLocalSize(given, &copy->length));
    PetscCall(PetscMalloc1((size_t)copy->length + 1, &copy->values));
    PetscCall(copy_values(given, copy));
    PetscCheck(rap_vector_wrap(ctx, SCALAR_TYPE, copy->length, copy->values, RAP_MEMORY_HOST,
                               &copy->handle) == RAP_SUCCESS,
               PETSC_COMM_SELF, PETSC_ERR_MEM, "rapamg: %s", rap_context_message(ctx));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode plugin_copy_points(rap_context *ctx, Vec given, rap_dense **vertices)
{
    const PetscScalar *values = NULL;
    double *points = NULL;
    PetscInt length = 0, dimensions = 0;
    PetscFunctionBegin;
    if (!given)
        PetscFunctionReturn(PETSC_SUCCESS);
    PetscCall(VecGetLocalSize(given, &length));
    PetscCall(VecGetBlockSize(given, &dimensions));
    PetscCall(PetscMalloc1((size_t)length, &points));
    PetscCall(VecGetArrayRead(given, &values));
    for (PetscInt k = 0; k < length; k++)
        points[k] = (double)PetscRealPart(values[k]);
    PetscCall(VecRestoreArrayRead(given, &values));
    const rap_array array = {.struct_size = sizeof array,
                             .rows = length / dimensions,
                             .cols = dimensions,
                             .values = points,
                             .layout = RAP_LAYOUT_ROW_MAJOR};
    const rap_status status = rap_dense_copy(ctx, &array, vertices);
    PetscCall(PetscFree(points));
    PetscCheck(status == RAP_SUCCESS, PETSC_COMM_SELF, PETSC_ERR_MEM, "rapamg: %s",
               rap_context_message(ctx));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode take_edges(rap_context *ctx, composed_operands given, copied_operands *copies,
                                 rap_amg_options *options)
{
    PetscFunctionBegin;
    PetscCall(take_matrix(ctx, given.gradient, &copies->gradient));
    PetscCall(plugin_copy_points(ctx, given.vertices, &copies->vertices));
    for (int k = 0; k < MOST_DIRECTIONS && given.edge_interpolations[k]; k++) {
        PetscCall(take_matrix(ctx, given.edge_interpolations[k], &copies->edge_interpolations[k]));
        copies->interpolation_handles[k] = copies->edge_interpolations[k].handle;
        options->edge_interpolation_count++;
    }
    options->gradient = copies->gradient.handle;
    options->vertex_coordinates = copies->vertices;
    options->edge_interpolations = copies->interpolation_handles;
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode plugin_take_operands(rap_context *ctx, composed_operands given,
                                    copied_operands *copies, rap_amg_options *options)
{
    PetscFunctionBegin;
    PetscCall(plugin_free_operands(copies));
    PetscCall(take_matrix(ctx, given.schur_matrix, &copies->schur_matrix));
    PetscCall(take_vector(ctx, given.pressure_weights, &copies->pressure_weights));
    options->pressure_weights = copies->pressure_weights.handle;
    options->schur_matrix = copies->schur_matrix.handle;
    PetscFunctionReturn(take_edges(ctx, given, copies, options));
}

PetscErrorCode plugin_refresh_operands(composed_operands given, copied_operands *copies,
                                       PetscBool *has_same_patterns)
{
    rap_csr csr;
    PetscFunctionBegin;
    *has_same_patterns = PETSC_TRUE;
    if (given.pressure_weights)
        PetscCall(copy_values(given.pressure_weights, &copies->pressure_weights));
    if (given.schur_matrix)
        PetscCall(copy_rows(given.schur_matrix, &copies->schur_matrix, &csr, has_same_patterns));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode free_matrix(copied_matrix *copy)
{
    PetscFunctionBegin;
    rap_matrix_destroy(copy->handle);
    copy->handle = NULL;
    PetscFunctionReturn(plugin_free_rows(&copy->rows));
}

static PetscErrorCode free_array(copied_array *copy)
{
    PetscFunctionBegin;
    rap_dense_destroy(copy->handle);
    copy->handle = NULL;
    PetscCall(PetscFree(copy->values));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode plugin_free_operands(copied_operands *copies)
{
    PetscFunctionBegin;
    PetscCall(free_matrix(&copies->schur_matrix));
    PetscCall(free_array(&copies->pressure_weights));
    PetscCall(free_matrix(&copies->gradient));
    for (int k = 0; k < MOST_DIRECTIONS; k++)
        PetscCall(free_matrix(&copies->edge_interpolations[k]));
    rap_dense_destroy(copies->vertices);
    copies->vertices = NULL;
    PetscFunctionReturn(PETSC_SUCCESS);
}

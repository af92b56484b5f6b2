#include "apply.h"
#include "setup.h"
#include "state.h"

static rap_array describe(const PetscScalar *values, PetscInt rows, PetscInt cols, PetscInt pitch)
{
    return (rap_array){.struct_size = sizeof(rap_array),
                       .rows = rows,
                       .cols = cols,
                       .leading_dimension = pitch,
                       .values = (void *)values,
                       .value_type = SCALAR_TYPE};
}

/* This is how the Krylov methods of all ranks learn that one setup has failed. */
static void fill_with_infinities(rap_array array)
{
    for (int64_t col = 0; col < array.cols; col++)
        for (int64_t row = 0; row < array.rows; row++)
            ((PetscScalar *)array.values)[col * array.leading_dimension + row] = INFINITY;
}

static rap_status apply_to_arrays(plugin *self, rap_op op, rap_array from, rap_array to)
{
    if (self->has_failed) {
        fill_with_infinities(to);
        return RAP_SUCCESS;
    }
    rap_dense *r = NULL, *z = NULL;
    rap_status status = rap_dense_wrap(self->ctx, &from, &r);
    if (status == RAP_SUCCESS)
        status = rap_dense_wrap(self->ctx, &to, &z);
    /* A rank without its vectors still makes the call, which then fails on all. The general call
     * copies each column in and out, which the plain one spares a Krylov iteration. */
    const PetscBool is_plain = op == RAP_OP_NONE && from.cols == 1;
    if (status == RAP_SUCCESS || self->ranks > 1)
        status =
            is_plain ? rap_amg_apply(self->amg, r, z) : rap_amg_apply_many(self->amg, op, r, z);
    rap_dense_destroy(z);
    rap_dense_destroy(r);
    self->applications++;
    return status;
}

static PetscErrorCode apply_to_vector(PC pc, rap_op op, Vec x, Vec y)
{
    const PetscScalar *from = NULL;
    PetscScalar *to = NULL;
    PetscInt rows = 0;
    PetscFunctionBegin;
    PetscCall(plugin_keep_current(pc));
    PetscCall(VecGetLocalSize(x, &rows));
    PetscCall(VecGetArrayRead(x, &from));
    PetscCall(VecGetArrayWrite(y, &to));
    const rap_status status =
        apply_to_arrays(pc->data, op, describe(from, rows, 1, rows), describe(to, rows, 1, rows));
    PetscCall(VecRestoreArrayWrite(y, &to));
    PetscCall(VecRestoreArrayRead(x, &from));
    PetscCall(plugin_check(pc, status));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode plugin_apply(PC pc, Vec x, Vec y)
{
    return apply_to_vector(pc, RAP_OP_NONE, x, y);
}

PetscErrorCode plugin_apply_transpose(PC pc, Vec x, Vec y)
{
    return apply_to_vector(pc, RAP_OP_TRANSPOSE, x, y);
}

PetscErrorCode plugin_apply_to_columns(PC pc, Mat x, Mat y)
{
    const PetscScalar *from = NULL;
    PetscScalar *to = NULL;
    PetscInt rows = 0, cols = 0, from_pitch = 0, to_pitch = 0;
    PetscFunctionBegin;
    PetscCall(plugin_keep_current(pc));
    PetscCall(MatGetLocalSize(x, &rows, NULL));
    PetscCall(MatGetSize(x, NULL, &cols));
    PetscCall(MatDenseGetLDA(x, &from_pitch));
    PetscCall(MatDenseGetLDA(y, &to_pitch));
    PetscCall(MatDenseGetArrayRead(x, &from));
    PetscCall(MatDenseGetArrayWrite(y, &to));
    const rap_status status =
        apply_to_arrays(pc->data, RAP_OP_NONE, describe(from, rows, cols, from_pitch),
                        describe(to, rows, cols, to_pitch));
    PetscCall(MatDenseRestoreArrayWrite(y, &to));
    PetscCall(MatDenseRestoreArrayRead(x, &from));
    PetscCall(plugin_check(pc, status));
    PetscFunctionReturn(PETSC_SUCCESS);
}

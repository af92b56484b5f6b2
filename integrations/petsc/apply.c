#include "apply.h"
#include "setup.h"
#include "state.h"

static rap_array describe(const PetscScalar *values, PetscMemType memory, PetscInt rows,
                          PetscInt cols, PetscInt pitch)
{
    return (rap_array){.struct_size = sizeof(rap_array),
                       .rows = rows,
                       .cols = cols,
                       .leading_dimension = pitch,
                       .values = (void *)values,
                       .value_type = SCALAR_TYPE,
                       .memory = plugin_memory_of(memory)};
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

static PetscErrorCode apply_in_stream(PC pc, rap_op op, rap_array from, rap_array to,
                                      rap_status *status)
{
    plugin *self = pc->data;
    PetscFunctionBegin;
    PetscCall(plugin_enter_stream(&self->device));
    *status = apply_to_arrays(self, op, from, to);
    PetscFunctionReturn(plugin_leave_stream(&self->device));
}

/* Otherwise PETSc brings the arrays to the host, where a failure's infinities are written too. */
static PetscBool takes_device_arrays(PC pc)
{
    const plugin *self = pc->data;
    return self->device.is_shared && !self->has_failed;
}

static PetscErrorCode apply_to_vector(PC pc, rap_op op, Vec x, Vec y)
{
    const PetscScalar *from = NULL;
    PetscScalar *to = NULL;
    PetscMemType source = PETSC_MEMTYPE_HOST, target = PETSC_MEMTYPE_HOST;
    PetscInt rows = 0;
    rap_status status = RAP_SUCCESS;
    PetscFunctionBegin;
    PetscCall(plugin_keep_current(pc));
    const PetscBool in_place = takes_device_arrays(pc);
    PetscCall(VecGetLocalSize(x, &rows));
    PetscCall(in_place ? VecGetArrayReadAndMemType(x, &from, &source) : VecGetArrayRead(x, &from));
    PetscCall(in_place ? VecGetArrayWriteAndMemType(y, &to, &target) : VecGetArrayWrite(y, &to));
    PetscCall(apply_in_stream(pc, op, describe(from, source, rows, 1, rows),
                              describe(to, target, rows, 1, rows), &status));
    PetscCall(in_place ? VecRestoreArrayWriteAndMemType(y, &to) : VecRestoreArrayWrite(y, &to));
    PetscCall(in_place ? VecRestoreArrayReadAndMemType(x, &from) : VecRestoreArrayRead(x, &from));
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
    PetscMemType source = PETSC_MEMTYPE_HOST, target = PETSC_MEMTYPE_HOST;
    PetscInt rows = 0, cols = 0, from_pitch = 0, to_pitch = 0;
    rap_status status = RAP_SUCCESS;
    PetscFunctionBegin;
    PetscCall(plugin_keep_current(pc));
    const PetscBool in_place = takes_device_arrays(pc);
    PetscCall(MatGetLocalSize(x, &rows, NULL));
    PetscCall(MatGetSize(x, NULL, &cols));
    PetscCall(MatDenseGetLDA(x, &from_pitch));
    PetscCall(MatDenseGetLDA(y, &to_pitch));
    PetscCall(in_place ? MatDenseGetArrayReadAndMemType(x, &from, &source)
                       : MatDenseGetArrayRead(x, &from));
    PetscCall(in_place ? MatDenseGetArrayWriteAndMemType(y, &to, &target)
                       : MatDenseGetArrayWrite(y, &to));
    PetscCall(apply_in_stream(pc, RAP_OP_NONE, describe(from, source, rows, cols, from_pitch),
                              describe(to, target, rows, cols, to_pitch), &status));
    PetscCall(in_place ? MatDenseRestoreArrayWriteAndMemType(y, &to)
                       : MatDenseRestoreArrayWrite(y, &to));
    PetscCall(in_place ? MatDenseRestoreArrayReadAndMemType(x, &from)
                       : MatDenseRestoreArrayRead(x, &from));
    PetscCall(plugin_check(pc, status));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* Registers the preconditioner, and applies it. */
#include "plugin.h"

static PetscErrorCode get_error_code(rap_status status)
{
    switch (status) {
    case RAP_ERROR_OUT_OF_MEMORY:
        return PETSC_ERR_MEM;
    case RAP_ERROR_UNSUPPORTED:
        return PETSC_ERR_SUP;
    default:
        return PETSC_ERR_LIB;
    }
}

const char *plugin_message(const plugin *self)
{
    return self->ctx ? rap_context_message(self->ctx) : self->message;
}

PetscErrorCode plugin_check(PC pc, rap_status status)
{
    const char *message = plugin_message(pc->data);
    PetscFunctionBegin;
    PetscCheck(status == RAP_SUCCESS, PetscObjectComm((PetscObject)pc), get_error_code(status),
               "rapamg: %s", *message ? message : rap_status_string(status));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static rap_status apply_to_arrays(const plugin *self, int64_t rows, const PetscScalar *from,
                                  PetscScalar *to)
{
    rap_vector *r = NULL, *z = NULL;
    rap_status status =
        rap_vector_wrap(self->ctx, SCALAR_TYPE, rows, (void *)from, RAP_MEMORY_HOST, &r);
    if (status == RAP_SUCCESS)
        status = rap_vector_wrap(self->ctx, SCALAR_TYPE, rows, to, RAP_MEMORY_HOST, &z);
    /* A rank without its vectors still makes the call, which then fails on all. */
    if (status == RAP_SUCCESS || self->ranks > 1)
        status = rap_amg_apply(self->amg, r, z);
    rap_vector_destroy(z);
    rap_vector_destroy(r);
    return status;
}

static PetscErrorCode apply(PC pc, Vec x, Vec y)
{
    plugin *self = pc->data;
    const PetscScalar *from = NULL;
    PetscScalar *to = NULL;
    PetscInt rows = 0;
    rap_status status = RAP_SUCCESS;
    PetscFunctionBegin;
    PetscCall(plugin_keep_current(pc));
    PetscCall(VecGetLocalSize(x, &rows));
    PetscCall(VecGetArrayRead(x, &from));
    PetscCall(VecGetArrayWrite(y, &to));
    if (self->has_failed) {
        /* This is how the Krylov methods of all ranks learn that one setup has failed. */
        for (PetscInt i = 0; i < rows; i++)
            to[i] = INFINITY;
    } else {
        status = apply_to_arrays(self, rows, from, to);
        self->applications++;
    }
    PetscCall(VecRestoreArrayWrite(y, &to));
    PetscCall(VecRestoreArrayRead(x, &from));
    PetscCall(plugin_check(pc, status));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* In a subdomain each outer iteration is a solve of its own, so the count goes on until the next
 * setup. */
static PetscErrorCode finish_solve(PC pc, KSP ksp, Vec b, Vec x)
{
    PetscBool is_one_application = PETSC_FALSE;
    (void)b;
    (void)x;
    PetscFunctionBegin;
    PetscCall(PetscObjectTypeCompare((PetscObject)ksp, KSPPREONLY, &is_one_application));
    if (!is_one_application)
        PetscCall(plugin_record_solve(pc));
    /* The next solve reads the failed reason before it applies anything. Only a setup clears that,
     * and PETSc would skip it for a lagged preconditioner. */
    if (pc->failedreason != PC_NOERROR)
        pc->setupcalled = 0;
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode destroy(PC pc)
{
    PetscFunctionBegin;
    PetscCall(plugin_reset(pc));
    PetscCall(PetscFree(pc->data));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode create(PC pc)
{
    plugin *self = NULL;
    PetscMPIInt ranks = 1;
    PetscFunctionBegin;
    PetscCallMPI(MPI_Comm_size(PETSC_COMM_WORLD, &ranks));
    PetscCall(PetscNew(&self));
    self->options.backend = RAP_BACKEND_CPU;
    self->options.reuse = RAP_REUSE_AUTO;
    /* Several ranks have usually taken the cores already. */
    self->options.threads = ranks > 1 ? 1 : 0;
    self->options.amg.struct_size = sizeof self->options.amg;
    pc->data = self;
    pc->ops->setup = plugin_set_up;
    /* Unlike the setup, this is also reached if the program has not set the operators again. */
    pc->ops->setuponblocks = PCSetUp;
    pc->ops->apply = apply;
    pc->ops->postsolve = finish_solve;
    pc->ops->reset = plugin_reset;
    pc->ops->destroy = destroy;
    pc->ops->setfromoptions = plugin_set_from_options;
    pc->ops->view = plugin_view;
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* PETSc derives this name from the library's file name, and calls it when it loads the file. */
RAP_API PetscErrorCode PetscDLLibraryRegister_rapamg_petsc(void);

PetscErrorCode PetscDLLibraryRegister_rapamg_petsc(void)
{
    PetscFunctionBegin;
    PetscCall(PCRegister("rapamg", create));
    PetscFunctionReturn(PETSC_SUCCESS);
}

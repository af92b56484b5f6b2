/* Registers the preconditioner. */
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

static PetscErrorCode reset(PC pc)
{
    plugin *self = pc->data;
    PetscFunctionBegin;
    PetscCall(plugin_forget_matrix(pc));
    PetscCall(VecDestroy(&self->coordinates));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode destroy(PC pc)
{
    PetscFunctionBegin;
    PetscCall(reset(pc));
    PetscCall(PetscObjectComposeFunction((PetscObject)pc, "PCSetCoordinates_C", NULL));
    PetscCall(PetscFree(pc->data));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode create(PC pc)
{
    plugin *self = NULL;
    PetscFunctionBegin;
    PetscCall(PetscNew(&self));
    self->options.backend = RAP_BACKEND_CPU;
    self->options.reuse = RAP_REUSE_AUTO;
    self->options.amg.struct_size = sizeof self->options.amg;
    pc->data = self;
    pc->ops->setup = plugin_set_up;
    /* Unlike the setup, this is also reached if the program has not set the operators again. */
    pc->ops->setuponblocks = PCSetUp;
    pc->ops->apply = plugin_apply;
    pc->ops->applytranspose = plugin_apply_transpose;
    pc->ops->matapply = plugin_apply_to_columns;
    pc->ops->presolve = plugin_begin_solve;
    pc->ops->postsolve = plugin_end_solve;
    pc->ops->reset = reset;
    pc->ops->destroy = destroy;
    pc->ops->setfromoptions = plugin_set_from_options;
    pc->ops->view = plugin_view;
    PetscCall(
        PetscObjectComposeFunction((PetscObject)pc, "PCSetCoordinates_C", plugin_set_coordinates));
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

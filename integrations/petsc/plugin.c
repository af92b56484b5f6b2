/* Registers rapamg as the PETSc preconditioner type "rapamg". docs/petsc.md is its manual. */
#include "apply.h"
#include "hints.h"
#include "options.h"
#include "setup.h"
#include "solves.h"
#include "state.h"
#include "view.h"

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

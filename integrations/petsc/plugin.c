/* Registers rapamg as the PETSc preconditioner type "rapamg". docs/petsc.md is its manual. */
#include "apply.h"
#include "edges.h"
#include "fields.h"
#include "hints.h"
#include "misfit.h"
#include "options.h"
#include "setup.h"
#include "solves.h"
#include "state.h"
#include "view.h"

/* The calls for other preconditioners that this one answers too. */
static PetscErrorCode compose_calls(PC pc, PetscBool are_wanted)
{
    typedef void (*function)(void);
    const struct {
        const char *name;
        function answer;
    } calls[] = {{"PCSetCoordinates_C", (function)plugin_set_coordinates},
                 {"PCFieldSplitSetIS_C", (function)plugin_add_field},
                 {"PCHYPRESetDiscreteGradient_C", (function)plugin_set_gradient},
                 {"PCHYPRESetEdgeConstantVectors_C", (function)plugin_set_edge_vectors},
                 {"PCHYPRESetInterpolations_C", (function)plugin_set_interpolations}};
    PetscFunctionBegin;
    for (size_t k = 0; k < PETSC_STATIC_ARRAY_LENGTH(calls); k++) {
        const function answer = are_wanted ? calls[k].answer : NULL;
        PetscCall(PetscObjectComposeFunction((PetscObject)pc, calls[k].name, answer));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode reset(PC pc)
{
    plugin *self = pc->data;
    PetscFunctionBegin;
    PetscCall(plugin_forget_matrix(pc));
    PetscCall(VecDestroy(&self->coordinates));
    PetscCall(plugin_free_fields(&self->given_fields));
    PetscCall(plugin_forget_edges(pc));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode destroy(PC pc)
{
    PetscFunctionBegin;
    PetscCall(reset(pc));
    PetscCall(compose_calls(pc, PETSC_FALSE));
    PetscCall(PetscFree(pc->data));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode create(PC pc)
{
    plugin *self = NULL;
    PetscFunctionBegin;
    PetscCall(PetscNew(&self));
    self->options.backend = BACKEND_OF_MATRIX;
    self->options.reuse = RAP_REUSE_AUTO;
    self->options.amg.struct_size = sizeof self->options.amg;
    pc->data = self;
    pc->ops->setup = plugin_set_up;
    /* Unlike the setup, this is also reached if the program has not set the operators again. */
    pc->ops->setuponblocks = plugin_set_up_for_solve;
    pc->ops->apply = plugin_apply;
    pc->ops->applytranspose = plugin_apply_transpose;
    pc->ops->matapply = plugin_apply_to_columns;
    pc->ops->presolve = plugin_begin_solve;
    pc->ops->postsolve = plugin_end_solve;
    pc->ops->reset = reset;
    pc->ops->destroy = destroy;
    pc->ops->setfromoptions = plugin_set_from_options;
    pc->ops->view = plugin_view;
    PetscCall(compose_calls(pc, PETSC_TRUE));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* PETSc derives this name from the library's file name, and calls it when it loads the file. */
RAP_API PetscErrorCode PetscDLLibraryRegister_rapamg_petsc(void);

PetscErrorCode PetscDLLibraryRegister_rapamg_petsc(void)
{
    const char *misfit = rap_petsc_misfit();
    /* PETSc's own error handler needs a communicator, which may then be of another MPI. */
    if (misfit) {
        (void)fprintf(stderr, "%s\n", misfit);
        return PETSC_ERR_LIB;
    }
    PetscFunctionBegin;
    PetscCall(PCRegister("rapamg", create));
    PetscFunctionReturn(PETSC_SUCCESS);
}

#include "state.h"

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

/* Beside the table of methods and their data, this is the one private field that the plug-in
 * writes. PETSc's own types do the same: the only public way is PCReset, which drops the operators.
 */
void plugin_request_setup(PC pc)
{
    pc->setupcalled = PETSC_FALSE;
}

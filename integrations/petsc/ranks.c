#include "ranks.h"
#include "state.h"

/* MPIUNI, PETSc's stand-in for MPI, cannot be included beside mpi.h. */
#if defined(PLUGIN_HAS_TRANSPORT) && !defined(PETSC_HAVE_MPIUNI)
#include <rapamg/mpi.h>

static PetscErrorCode create_parallel_context(PC pc, const rap_context_options *options)
{
    plugin *self = pc->data;
    return plugin_check(
        pc, rap_mpi_context_create(PetscObjectComm((PetscObject)pc), options, &self->ctx));
}
#else
static PetscErrorCode create_parallel_context(PC pc, const rap_context_options *options)
{
    const plugin *self = pc->data;
    (void)options;
    PetscFunctionBegin;
    SETERRQ(PetscObjectComm((PetscObject)pc), PETSC_ERR_SUP,
            "rapamg was built with RAP_MPI=OFF, so it needs a matrix on one rank, and this one is "
            "parallel, on %d. Use it in each subdomain: -pc_type bjacobi -sub_pc_type rapamg, or "
            "likewise with asm",
            self->ranks);
}
#endif

static void keep_message(void *user, rap_log_level level, const char *message)
{
    plugin *self = user;
    (void)level;
    (void)snprintf(self->message, sizeof self->message, "%s", message);
}

/* A library without a GPU back end still serves a matrix on the device, through the host. */
static rap_backend choose_backend(int asked, PetscBool is_on_device)
{
    if (asked != BACKEND_OF_MATRIX)
        return (rap_backend)asked;
    return is_on_device ? RAP_BACKEND_AUTO : RAP_BACKEND_CPU;
}

PetscErrorCode plugin_create_context(PC pc, PetscBool is_on_device)
{
    plugin *self = pc->data;
    rap_context_options options = {.struct_size = sizeof options,
                                   .backend = choose_backend(self->options.backend, is_on_device),
                                   .threads = self->options.threads,
                                   .log = keep_message,
                                   .log_user = self};
    rap_context_report report = {.struct_size = sizeof report};
    PetscFunctionBegin;
    if (is_on_device && options.backend != RAP_BACKEND_CPU)
        PetscCall(plugin_link_device(&self->device, &options.stream));
    PetscCall(self->ranks > 1 ? create_parallel_context(pc, &options)
                              : plugin_check(pc, rap_context_create_with(&options, &self->ctx)));
    PetscCall(plugin_check(pc, rap_context_get_report(self->ctx, &report)));
    self->device.is_for_device = is_on_device;
    self->device.is_shared = is_on_device && report.backend == RAP_BACKEND_GPU;
    PetscFunctionReturn(plugin_agree(pc->pmat, &self->device.is_shared));
}

PetscErrorCode plugin_agree(Mat matrix, PetscBool *holds)
{
    int on_all = *holds;
    PetscFunctionBegin;
    PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, &on_all, 1, MPI_INT, MPI_LAND,
                               PetscObjectComm((PetscObject)matrix)));
    *holds = on_all != 0;
    PetscFunctionReturn(PETSC_SUCCESS);
}

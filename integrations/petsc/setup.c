#include "setup.h"
#include "fields.h"
#include "hints.h"
#include "operands.h"
#include "ranks.h"
#include "state.h"

/* What has happened since the latest setup or update, in order of the work that it causes. */
typedef enum matrix_change {
    NEW_VALUES,
    NEW_PATTERN, /* with no more entries than planned, so rapamg may find it to be a subset */
    NEW_MATRIX
} matrix_change;

static void drop_hierarchy(plugin *self)
{
    rap_amg_destroy(self->amg);
    rap_matrix_destroy(self->a);
    self->amg = NULL;
    self->a = NULL;
    self->applications = 0;
}

static PetscErrorCode drop_context(plugin *self)
{
    PetscFunctionBegin;
    drop_hierarchy(self);
    PetscCall(plugin_free_operands(&self->operands));
    rap_context_destroy(self->ctx);
    self->ctx = NULL;
    PetscFunctionReturn(plugin_unlink_device(&self->device));
}

PetscErrorCode plugin_forget_matrix(PC pc)
{
    plugin *self = pc->data;
    PetscFunctionBegin;
    PetscCall(drop_context(self));
    PetscCall(plugin_free_rows(&self->merged));
    *self = (plugin){.options = self->options,
                     .coordinates = self->coordinates,
                     .given_fields = self->given_fields};
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* A context serves either matrices on the host or those on the device. */
static PetscErrorCode keep_context_with_matrix(PC pc)
{
    plugin *self = pc->data;
    PetscBool is_on_device = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(plugin_find_if_on_device(pc->pmat, &is_on_device));
    if (self->ctx && is_on_device == self->device.is_for_device)
        PetscFunctionReturn(PETSC_SUCCESS);
    PetscCall(drop_context(self));
    PetscFunctionReturn(plugin_create_context(pc, is_on_device));
}

static PetscBool needs_own_copy(const plugin *self)
{
    return self->copies_matrix && self->format == IS_AIJ;
}

static rap_status take_matrix(const plugin *self, const rap_csr *csr, rap_matrix **a)
{
    if (self->ranks == 1)
        return (needs_own_copy(self) ? rap_matrix_copy : rap_matrix_wrap)(self->ctx, csr, a);
    const rap_rows rows = plugin_as_rows(csr);
    return (self->device.gathers ? rap_matrix_copy_rows : rap_matrix_wrap_rows)(self->ctx, &rows,
                                                                                a);
}

static PetscErrorCode build(PC pc, const rap_array *modes, const int32_t *kinds, rap_status *status)
{
    plugin *self = pc->data;
    rap_amg_options options = self->options.amg;
    rap_dense *near_nullspace = NULL;
    PetscBool has_modes = PETSC_TRUE;
    PetscFunctionBegin;
    PetscCall(plugin_take_operands(self->ctx, self->composed, &self->operands, &options));
    if (modes->cols > 0)
        has_modes = rap_dense_wrap(self->ctx, modes, &near_nullspace) == RAP_SUCCESS;
    options.near_nullspace = near_nullspace;
    options.block_size = (int32_t)self->hints.block_size;
    options.row_kinds = kinds;
    self->modes = near_nullspace ? (PetscInt)modes->cols : 0;
    PetscCall(plugin_agree(pc->pmat, &has_modes));
    if (has_modes)
        *status = rap_amg_setup(self->ctx, self->a, &options, &self->amg);
    rap_dense_destroy(near_nullspace);
    PetscCheck(has_modes, PetscObjectComm((PetscObject)pc), PETSC_ERR_MEM,
               "rapamg: there is no memory for the near-nullspace");
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode set_up_afresh(PC pc, const rap_csr *csr, rap_status *status)
{
    plugin *self = pc->data;
    rap_array modes;
    int32_t *kinds = NULL;
    PetscFunctionBegin;
    PetscCall(PetscInfo(pc, "Building the hierarchy\n"));
    drop_hierarchy(self);
    self->setups++;
    self->planned_entries = csr->nnz;
    *status = take_matrix(self, csr, &self->a);
    if (*status != RAP_SUCCESS)
        PetscFunctionReturn(PETSC_SUCCESS);
    self->fields = 0;
    if (self->hints.takes_fields)
        PetscCall(plugin_gather_fields(pc, &self->fields, &kinds));
    if (self->hints.kinds)
        PetscCall(plugin_gather_kinds(pc->pmat, self->hints.kinds, &kinds));
    PetscCall(plugin_gather_modes(pc, &modes));
    const PetscErrorCode error = build(pc, &modes, kinds, status);
    PetscCall(PetscFree(kinds));
    PetscCall(PetscFree(modes.values));
    PetscCall(error);
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscBool is_borrowing(const plugin *self, const rap_csr *csr)
{
    rap_csr held = {.struct_size = sizeof held};
    return rap_matrix_get_csr(self->a, &held) == RAP_SUCCESS &&
           held.row_offsets == csr->row_offsets && held.columns == csr->columns &&
           held.values == csr->values && !needs_own_copy(self);
}

static rap_status update(plugin *self, const rap_csr *csr, matrix_change change)
{
    rap_matrix *old = NULL;
    const PetscBool has_values = self->ranks > 1 || self->device.gathers || is_borrowing(self, csr);
    if (change == NEW_PATTERN || !has_values) {
        rap_matrix *taken = NULL;
        const rap_status status = take_matrix(self, csr, &taken);
        if (status != RAP_SUCCESS)
            return status;
        old = self->a;
        self->a = taken;
    }
    const rap_status status = rap_amg_update(self->amg, self->a, self->options.reuse);
    rap_matrix_destroy(old);
    self->updates += status != RAP_ERROR_PATTERN_MISMATCH;
    return status;
}

static PetscErrorCode count_if_rebuilt(PC pc)
{
    plugin *self = pc->data;
    rap_amg_report report = {.struct_size = sizeof report};
    PetscFunctionBegin;
    PetscCall(plugin_check(pc, rap_amg_get_report(self->amg, &report)));
    self->rebuilds += report.reuse == RAP_REUSE_REBUILD;
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode plugin_record_applications(PC pc)
{
    plugin *self = pc->data;
    PetscFunctionBegin;
    if (self->applications > 0 && !self->has_failed) {
        PetscCall(PetscInfo(pc, "Recording %" PetscInt_FMT " applications\n", self->applications));
        PetscCall(plugin_check(pc, rap_amg_record_solve(self->amg, self->applications)));
    }
    self->applications = 0;
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode update_and_log(PC pc, const rap_csr *csr, matrix_change change,
                                     rap_status *status)
{
    plugin *self = pc->data;
    rap_context_report before = {.struct_size = sizeof before}, after = before;
    PetscFunctionBegin;
    PetscCall(PetscInfo(pc, "Updating the hierarchy\n"));
    PetscCall(plugin_record_applications(pc));
    PetscCall(plugin_check(pc, rap_context_get_report(self->ctx, &before)));
    *status = update(self, csr, change);
    if (*status == RAP_SUCCESS)
        PetscCall(count_if_rebuilt(pc));
    PetscCall(plugin_check(pc, rap_context_get_report(self->ctx, &after)));
    PetscCall(PetscInfo(pc, "The update made %lld allocations and %lld symbolic passes\n",
                        (long long)(after.allocations - before.allocations),
                        (long long)(after.symbolic_passes - before.symbolic_passes)));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* Block Jacobi and the Schwarz methods end their subdomains' prefix with this. */
static PetscErrorCode find_if_subdomain(PC pc, PetscBool *is_subdomain)
{
    const char *prefix = NULL;
    PetscFunctionBegin;
    PetscCall(PCGetOptionsPrefix(pc, &prefix));
    PetscCall(PetscStrendswith(prefix ? prefix : "", "sub_", is_subdomain));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* Bad values are PETSc's "failed reason", from which a time stepper can recover. A subdomain gives
 * none, because the outer preconditioner would take it over and never clear it. There the
 * infinities that an application returns end the solve. */
static PetscErrorCode report_outcome(PC pc, rap_status status)
{
    plugin *self = pc->data;
    PetscBool is_subdomain = PETSC_FALSE;
    PetscFunctionBegin;
    self->has_failed = status != RAP_SUCCESS;
    PetscCall(PCSetFailedReason(pc, PC_NOERROR));
    if (status == RAP_SUCCESS)
        PetscFunctionReturn(PETSC_SUCCESS);
    PetscCall(PetscInfo(pc, "Setup failed: %s\n", plugin_message(self)));
    PetscCall(find_if_subdomain(pc, &is_subdomain));
    if (!is_subdomain)
        PetscCall(PCSetFailedReason(
            pc, status == RAP_ERROR_ZERO_DIAGONAL ? PC_FACTOR_NUMERIC_ZEROPIVOT : PC_FACTOR_OTHER));
    if (pc->erroriffailure || (status != RAP_ERROR_ZERO_DIAGONAL && status != RAP_ERROR_NOT_FINITE))
        PetscCall(plugin_check(pc, status));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode take_note_of_matrix(PC pc, PetscBool *is_same, PetscBool *has_same_pattern)
{
    plugin *self = pc->data;
    matrix_stamp stamp;
    hints found;
    composed_operands composed;
    PetscFunctionBegin;
    PetscCallMPI(MPI_Comm_size(PetscObjectComm((PetscObject)pc), &self->ranks));
    PetscCall(plugin_find_format(pc->pmat, &self->format));
    PetscCall(keep_context_with_matrix(pc));
    PetscCall(plugin_stamp_matrix(pc->pmat, &stamp));
    PetscCall(plugin_find_operands(pc, &composed));
    PetscCall(plugin_find_hints(pc, composed.gradient != NULL, &found));
    *is_same = self->amg && composed.ids == self->composed.ids && stamp.id == self->stamp.id &&
               found.block_size == self->hints.block_size && found.source == self->hints.source &&
               found.id == self->hints.id;
    *has_same_pattern = stamp.pattern == self->stamp.pattern;
    self->stamp = stamp;
    self->hints = found;
    self->composed = composed;
    if (*is_same)
        PetscCall(plugin_refresh_operands(composed, &self->operands, is_same));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode read_entries(PC pc, rap_csr *csr, PetscBool *has_same_pattern)
{
    plugin *self = pc->data;
    const PetscBool is_plain_csr =
        self->ranks == 1 && self->format == IS_AIJ && !self->device.gathers;
    const matrix_format format =
        self->ranks == 1 && self->format == IS_AIJ ? GIVES_ROWS : self->format;
    PetscBool is_lagged = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(PCGetReusePreconditioner(pc, &is_lagged));
    if (is_lagged || !is_plain_csr)
        self->copies_matrix = PETSC_TRUE;
    if (is_plain_csr)
        PetscFunctionReturn(self->device.is_shared ? plugin_describe_device_matrix(pc->pmat, csr)
                                                   : plugin_describe_matrix(pc->pmat, csr));
    /* The copy compares the patterns itself. PETSc's nonzero state also changes without cause, as
     * in MatShift where a rank has no rows. */
    PetscCall(plugin_copy_rows(pc->pmat, format, &self->merged, csr, has_same_pattern));
    /* A conversion may assemble its source, which must not count as new values. */
    if (self->format == NEEDS_CONVERSION)
        PetscCall(plugin_stamp_matrix(pc->pmat, &self->stamp));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* New values on the device stay there. A new pattern goes through the host. */
static PetscErrorCode follow_on_device(PC pc, PetscBool has_only_new_values, PetscBool *is_done)
{
    plugin *self = pc->data;
    PetscFunctionBegin;
    if (self->device.is_shared)
        PetscCall(plugin_agree(pc->pmat, &has_only_new_values));
    if (!has_only_new_values)
        PetscCall(plugin_plan_device_access(pc->pmat, &self->device));
    *is_done = has_only_new_values && self->device.gathers;
    if (*is_done)
        PetscCall(plugin_gather_values(pc->pmat, &self->merged, &self->device, self->a));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* After a gather, it leaves `csr` as it is. */
static PetscErrorCode read_matrix(PC pc, rap_csr *csr, matrix_change *change)
{
    const plugin *self = pc->data;
    PetscBool is_same = PETSC_FALSE, has_same_pattern = PETSC_FALSE, is_gathered = PETSC_FALSE;
    PetscFunctionBegin;
    *change = NEW_VALUES;
    PetscCall(take_note_of_matrix(pc, &is_same, &has_same_pattern));
    PetscCall(follow_on_device(pc, is_same && has_same_pattern, &is_gathered));
    if (is_gathered)
        PetscFunctionReturn(PETSC_SUCCESS);
    PetscCall(read_entries(pc, csr, &has_same_pattern));
    int greatest = has_same_pattern && !self->device.gathers ? NEW_VALUES : NEW_PATTERN;
    if (!is_same || csr->nnz > self->planned_entries)
        greatest = NEW_MATRIX;
    PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, &greatest, 1, MPI_INT, MPI_MAX,
                               PetscObjectComm((PetscObject)pc)));
    *change = (matrix_change)greatest;
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode update_or_build(PC pc, rap_status *status)
{
    const plugin *self = pc->data;
    rap_csr csr = {0};
    matrix_change change = NEW_MATRIX;
    PetscFunctionBegin;
    *status = RAP_ERROR_PATTERN_MISMATCH;
    PetscCall(read_matrix(pc, &csr, &change));
    PetscCall(plugin_enter_stream(&self->device));
    if (change != NEW_MATRIX)
        PetscCall(update_and_log(pc, &csr, change, status));
    if (*status == RAP_ERROR_PATTERN_MISMATCH)
        PetscCall(set_up_afresh(pc, &csr, status));
    PetscFunctionReturn(plugin_leave_stream(&self->device));
}

/* PETSc takes a matrix for done even if its setup has ended in an error. A program that catches the
 * error must get it again, or a hierarchy once it has mended the cause. */
static PetscErrorCode follow_matrix(PC pc)
{
    rap_status status = RAP_SUCCESS;
    PetscFunctionBegin;
    PetscErrorCode error = update_or_build(pc, &status);
    if (error)
        drop_hierarchy(pc->data);
    else
        error = report_outcome(pc, status);
    if (error)
        plugin_request_setup(pc);
    PetscCall(error);
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode find_if_changed(PC pc, PetscBool *has_changed)
{
    const plugin *self = pc->data;
    matrix_stamp now;
    PetscFunctionBegin;
    PetscCall(plugin_stamp_matrix(pc->pmat, &now));
    *has_changed = now.id != self->stamp.id || now.values != self->stamp.values ||
                   now.pattern != self->stamp.pattern;
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* PETSc also calls this after a conversion has assembled the matrix, when nothing is new. */
PetscErrorCode plugin_set_up(PC pc)
{
    PetscBool has_changed = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(find_if_changed(pc, &has_changed));
    if (has_changed || !pc->setupcalled)
        PetscCall(follow_matrix(pc));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode plugin_set_up_for_solve(PC pc)
{
    const plugin *self = pc->data;
    PetscBool is_lagged = PETSC_FALSE;
    matrix_stamp now;
    PetscFunctionBegin;
    PetscCall(PCSetUp(pc));
    PetscCall(PCGetReusePreconditioner(pc, &is_lagged));
    if (is_lagged || self->format != NEEDS_CONVERSION)
        PetscFunctionReturn(PETSC_SUCCESS);
    PetscCall(plugin_stamp_matrix(pc->pmat, &now));
    PetscBool has_same_blocks = now.blocks == self->stamp.blocks;
    PetscCall(plugin_agree(pc->pmat, &has_same_blocks));
    if (!has_same_blocks)
        PetscCall(follow_matrix(pc));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* A lagged preconditioner is applied after the matrix has changed, when the arrays that it borrowed
 * hold other values or have been freed. So the first change causes an update, with a copy of the
 * matrix. Later changes are ignored, as lagging asks. After a failed setup there is no hierarchy to
 * keep, so each new matrix is tried. */
PetscErrorCode plugin_keep_current(PC pc)
{
    plugin *self = pc->data;
    PetscBool has_changed = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(find_if_changed(pc, &has_changed));
    if (has_changed && (!self->copies_matrix || self->has_failed)) {
        self->copies_matrix = PETSC_TRUE;
        PetscCall(follow_matrix(pc));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

#include "view.h"
#include "state.h"

/* The end of a line that names ranks, which is empty for a matrix on one. */
typedef struct rank_phrase {
    char text[48];
} rank_phrase;

static rank_phrase name_ranks(const plugin *self, const char *lead, int64_t ranks)
{
    rank_phrase phrase = {""};
    if (self->ranks > 1)
        (void)snprintf(phrase.text, sizeof phrase.text, ", %s %lld rank%s", lead, (long long)ranks,
                       ranks == 1 ? "" : "s");
    return phrase;
}

static PetscErrorCode view_hints(const plugin *self, PetscViewer viewer)
{
    static const char *const sources[] = {[NO_MODES] = "",
                                          [FROM_NEAR_NULLSPACE] = "",
                                          [FROM_COORDINATES] = " from the coordinates",
                                          [FROM_NULL_SPACE] = " from the null space"};
    PetscFunctionBegin;
    PetscCall(PetscViewerASCIIPrintf(
        viewer, "  block size %" PetscInt_FMT ", near-nullspace vectors %" PetscInt_FMT "%s%s\n",
        self->hints.block_size, self->modes, sources[self->hints.source],
        self->hints.kinds ? ", kinds of rows" : ""));
    if (self->fields > 0)
        PetscCall(PetscViewerASCIIPrintf(viewer, "  %" PetscInt_FMT " fields\n", self->fields));
    if (self->coordinates && !self->composed.vertices && self->hints.source != FROM_COORDINATES)
        PetscCall(PetscViewerASCIIPrintf(
            viewer, "  the coordinates are not used: they serve aggregation with an unknown for "
                    "each direction and no near-nullspace\n"));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode view_hierarchy(PC pc, PetscViewer viewer)
{
    const plugin *self = pc->data;
    rap_context_report context = {.struct_size = sizeof context};
    rap_amg_report amg = {.struct_size = sizeof amg};
    PetscFunctionBegin;
    PetscCall(plugin_check(pc, rap_context_get_report(self->ctx, &context)));
    PetscCall(plugin_check(pc, rap_amg_get_report(self->amg, &amg)));
    PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, &amg.bytes, 1, MPI_INT64_T, MPI_SUM,
                               PetscObjectComm((PetscObject)pc)));
    const rank_phrase all = name_ranks(self, "on each of", self->ranks);
    PetscCall(PetscViewerASCIIPrintf(viewer, "  on %s%s\n", context.device_name, all.text));
    PetscCall(PetscViewerASCIIPrintf(viewer, "  method %s, smoother %s, cycle %s\n",
                                     rap_method_name(amg.method), rap_smoother_name(amg.smoother),
                                     rap_cycle_name(self->options.amg.cycle)));
    if (amg.method == RAP_METHOD_SCHUR)
        PetscCall(PetscViewerASCIIPrintf(viewer, "  Schur complement: %s\n",
                                         rap_schur_approximation_name(amg.schur_approximation)));
    PetscCall(view_hints(self, viewer));
    PetscCall(PetscViewerASCIIPrintf(viewer, "  operator complexity %.2f, %.1f MB, matrix %s%s\n",
                                     amg.operator_complexity, 1e-6 * (double)amg.bytes,
                                     self->copies_matrix ? "copied" : "borrowed",
                                     self->device.is_shared ? " on the GPU" : ""));
    for (int32_t i = 0; i < amg.levels; i++) {
        rap_level_report level = {.struct_size = sizeof level};
        PetscCall(plugin_check(pc, rap_amg_get_level(self->amg, i, &level)));
        if (amg.parts > 0 && level.level_in_part == 0)
            PetscCall(PetscViewerASCIIPrintf(viewer, "  part %s\n", rap_part_name(level.part)));
        const rank_phrase owners = name_ranks(self, "on", level.ranks);
        PetscCall(PetscViewerASCIIPrintf(viewer, "  level %d: %lld rows, %lld nonzeros%s\n", i,
                                         (long long)level.rows, (long long)level.nnz, owners.text));
    }
    if (amg.coarse_lag > 0)
        PetscCall(PetscViewerASCIIPrintf(viewer, "  the coarse levels lag by %lld update%s\n",
                                         (long long)amg.coarse_lag, amg.coarse_lag > 1 ? "s" : ""));
    for (uint32_t note = 1; note && note <= amg.notes; note <<= 1)
        if (amg.notes & note)
            PetscCall(
                PetscViewerASCIIPrintf(viewer, "  note: %s\n", rap_note_string((rap_note)note)));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode plugin_view(PC pc, PetscViewer viewer)
{
    const plugin *self = pc->data;
    PetscBool is_text = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(PetscObjectTypeCompare((PetscObject)viewer, PETSCVIEWERASCII, &is_text));
    if (!is_text)
        PetscFunctionReturn(PETSC_SUCCESS);
    PetscCall(PetscViewerASCIIPrintf(viewer,
                                     "  rapamg %s, reuse %s: setups %" PetscInt_FMT
                                     ", updates %" PetscInt_FMT ", of which rebuilds %" PetscInt_FMT
                                     "\n",
                                     rap_version(), rap_reuse_name(self->options.reuse),
                                     self->setups, self->updates, self->rebuilds));
    if (self->has_failed)
        PetscCall(PetscViewerASCIIPrintf(viewer, "  setup failed: %s\n", plugin_message(self)));
    else if (self->amg)
        PetscCall(view_hierarchy(pc, viewer));
    PetscFunctionReturn(PETSC_SUCCESS);
}

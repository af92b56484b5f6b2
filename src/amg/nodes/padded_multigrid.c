#include "amg/nodes/padded_multigrid.h"

#include "amg/nodes/transfers.h"
#include "amg/operator/operator.h"

typedef struct padded_form {
    rap_arena arena;
    const rap_embedding *embedding;
    rap_preconditioner_form inner;
    rap_vec r, z;  /* padded */
    rap_vec spare; /* for the caller's r with its ghosts, if it needs any */
} padded_form;

typedef struct padded_multigrid {
    rap_arena arena;
    rap_amg_options options; /* as given, without operands */
    rap_node_layout layout;
    rap_embedding embedding;
    rap_preconditioner inner;
    padded_form forms[2][2]; /* by whether it is transposed, and for multivectors */
    rap_unpadded_transfers transfers;

    const rap_matrix *a;    /* the caller's */
    rap_pattern_id pattern; /* of that, for which the copy was planned */
    rap_padded_matrix copy;
    rap_matrix handle; /* of the copy, whose arrays its arena owns; no context if there is none */
} padded_multigrid;

static void apply(const void *self, rap_vec r, rap_vec z, rap_scalars *dot)
{
    const padded_form *form = self;
    rap_context *ctx = form->arena.ctx;
    rap_apply_matrix(ctx, &form->embedding->transpose.result, rap_with_room(ctx, r, form->spare),
                     form->r);
    form->inner.apply(form->inner.self, form->r, form->z, dot);
    rap_apply_matrix(ctx, &form->embedding->e, form->z, z);
}

static rap_status add_vectors(rap_embedding *embedding, rap_vec padded, padded_form *form)
{
    rap_arena *arena = &form->arena;
    rap_dist_matrix *transpose = &embedding->transpose.result;
    rap_release_all(arena);
    form->z = (rap_vec){0};
    form->r = rap_new_vec(arena, rap_vec_at(padded, NULL));
    form->spare = rap_column_shape(transpose);
    form->spare.width = padded.width;
    if (rap_ghost_count(&transpose->columns) > 0)
        form->spare = rap_new_vec(arena, form->spare);
    form->z = rap_new_vec(arena, padded);
    return arena->status;
}

static rap_status fit_form(padded_multigrid *m, int width, padded_form *form)
{
    rap_embedding *embedding = &m->embedding;
    const rap_vec padded = rap_widened(form->inner.shape, rap_column_shape(&embedding->e));
    RAP_TRY(rap_fit_to_multivectors(&m->arena, width, &embedding->e));
    RAP_TRY(rap_fit_to_multivectors(&m->arena, width, &embedding->transpose.result));
    const bool fits = form->z.values && form->z.width == width && rap_has_room(form->z, padded);
    return fits ? RAP_SUCCESS : add_vectors(embedding, padded, form);
}

/* The update has made the vectors of the plain form, so that a cycle need not agree on that. */
static rap_status prepare(void *self, rap_op op, int width, rap_preconditioner_form *form)
{
    padded_multigrid *m = self;
    padded_form *kept = &m->forms[op != RAP_OP_NONE][width > 0];
    *form = (rap_preconditioner_form){0};
    kept->arena.ctx = m->arena.ctx;
    kept->embedding = &m->embedding;
    RAP_TRY(m->inner.calls->prepare(m->inner.self, op, width, &kept->inner));
    if (!kept->inner.apply)
        return RAP_SUCCESS;
    const rap_status status = fit_form(m, width, kept);
    RAP_TRY(kept == &m->forms[0][0] ? status : rap_agree(m->arena.ctx, status));
    *form = (rap_preconditioner_form){.apply = apply,
                                      .self = kept,
                                      .shape = rap_vec_at(kept->spare, NULL),
                                      .op = kept->inner.op,
                                      .version = kept->inner.version};
    return RAP_SUCCESS;
}

static rap_status plan_copy(padded_multigrid *m, const rap_matrix *a)
{
    rap_context *ctx = a->ctx;
    const rap_dist_matrix given = rap_dist_of(a);
    rap_matrix *handle = &m->handle;
    if (given.rows.count != m->layout.rows.count)
        return RAP_FAIL(ctx, RAP_ERROR_SHAPE_MISMATCH,
                        "the near-nullspace has %" PRId64 " rows, but the matrix has %" PRId64 "%s",
                        m->layout.rows.count, given.rows.count,
                        rap_is_alone(ctx) ? "" : " on one of the ranks");
    RAP_TRY(rap_agree(ctx, RAP_SUCCESS));
    rap_release_all(&handle->arena);
    *handle = (rap_matrix){.arena.ctx = ctx};
    RAP_TRY(rap_pad_pattern(&handle->arena, &m->layout, &given, &m->copy));
    handle->ctx = ctx;
    handle->csr = m->copy.matrix.csr;
    handle->id = rap_identify(ctx, &handle->csr);
    rap_mark_distributed(&m->copy.matrix, handle);
    m->pattern = a->id;
    return RAP_SUCCESS;
}

/* A message that names a row must count as the caller does. A single level of the caller's own
 * matrix finds the same fault. */
static rap_status in_callers_rows(const padded_multigrid *m, rap_status status)
{
    if (status != RAP_ERROR_ZERO_DIAGONAL && status != RAP_ERROR_NOT_FINITE)
        return status;
    rap_context *ctx = m->arena.ctx;
    rap_amg_options options = m->options;
    rap_shared_buffer shared = {.arena.ctx = ctx};
    rap_preconditioner level = {0};
    options.max_levels = 1;
    (void)rap_conclude(ctx, status);
    rap_status found = rap_make_multigrid(m->a, &options, &(rap_amg_options){0}, &shared, &level);
    if (found == RAP_SUCCESS)
        found = level.calls->update(level.self, m->a, RAP_REUSE_REBUILD);
    if (level.self)
        level.calls->destroy(level.self);
    rap_release_all(&shared.arena);
    found = rap_agree(ctx, found);
    return found == RAP_SUCCESS ? status : found;
}

/* After the inner update. A rebuild has replaced the P and R that the transfers were made from. */
static rap_status follow_levels(padded_multigrid *m)
{
    rap_amg_report whole;
    rap_level_report finest;
    rap_preconditioner_form form;
    m->inner.calls->report(m->inner.self, &whole, 0, NULL);
    if (whole.reuse != RAP_REUSE_REBUILD && m->transfers.p.job.new_rows) {
        rap_refresh_unpadded(&m->transfers);
        return RAP_SUCCESS;
    }
    rap_release_unpadded(&m->transfers);
    rap_distrust(m->arena.ctx);
    m->inner.calls->report(m->inner.self, &whole, 0, &finest);
    if (finest.p)
        RAP_TRY(rap_plan_unpadding(&m->transfers, &m->layout, finest.p, finest.r));
    return prepare(m, RAP_OP_NONE, 0, &form);
}

static rap_status update(void *self, const rap_matrix *a, rap_reuse reuse)
{
    padded_multigrid *m = self;
    rap_context *ctx = m->arena.ctx;
    m->a = a;
    if (rap_on_any_rank(ctx, !m->handle.ctx || !rap_same_pattern(a->id, m->pattern)))
        RAP_TRY(rap_agree(ctx, plan_copy(m, a)));
    rap_pad_values(ctx, &m->copy, rap_fetch_dist(a).csr);
    RAP_TRY(in_callers_rows(m, m->inner.calls->update(m->inner.self, &m->handle, reuse)));
    const rap_status status = rap_agree(ctx, follow_levels(m));
    if (status != RAP_SUCCESS)
        rap_release_unpadded(&m->transfers);
    return status;
}

static rap_status follow(void *self)
{
    const padded_multigrid *m = self;
    rap_matrix_fetch_again(m->a);
    rap_pad_values(m->arena.ctx, &m->copy, rap_dist_of(m->a).csr);
    return in_callers_rows(m, m->inner.calls->follow(m->inner.self));
}

static bool is_hermitian(void *self)
{
    const rap_preconditioner inner = ((padded_multigrid *)self)->inner;
    return inner.calls->is_hermitian(inner.self);
}

static rap_status assess(void *self, bool may_probe, rap_accuracy *accuracy)
{
    const rap_preconditioner inner = ((padded_multigrid *)self)->inner;
    return inner.calls->assess(inner.self, may_probe, accuracy);
}

static void record(void *self, rap_solve_record solve)
{
    const rap_preconditioner inner = ((padded_multigrid *)self)->inner;
    inner.calls->record(inner.self, solve);
}

static const char *advise(const void *self, rap_krylov krylov)
{
    const rap_preconditioner inner = ((const padded_multigrid *)self)->inner;
    return inner.calls->advise(inner.self, krylov);
}

/* A scaled level shows its own copy of A, and so keeps the P and R that fit that. */
static void unpad_finest(padded_multigrid *m, rap_level_report *level)
{
    level->bytes += m->handle.arena.bytes;
    if (level->notes & RAP_NOTE_SCALED)
        return;
    level->a = m->a;
    level->rows = m->layout.rows.total;
    level->ranks = rap_owner_count(m->arena.ctx, m->layout.rows);
    if (level->p) {
        level->p = rap_show_unpadded(&m->transfers, &m->transfers.p);
        level->r = rap_show_unpadded(&m->transfers, &m->transfers.r);
    }
}

static void report(void *self, rap_amg_report *whole, int number, rap_level_report *level)
{
    padded_multigrid *m = self;
    m->inner.calls->report(m->inner.self, whole, number, level);
    if (level && number == 0)
        unpad_finest(m, level);
    whole->bytes +=
        (int64_t)sizeof *m + m->arena.bytes + m->handle.arena.bytes + m->transfers.arena.bytes;
    for (int k = 0; k < 2; k++)
        whole->bytes += m->forms[k][false].arena.bytes + m->forms[k][true].arena.bytes;
}

static void destroy(void *self)
{
    padded_multigrid *m = self;
    rap_context *ctx = m->arena.ctx;
    if (m->inner.self)
        m->inner.calls->destroy(m->inner.self);
    for (int k = 0; k < 2; k++) {
        rap_release_all(&m->forms[k][false].arena);
        rap_release_all(&m->forms[k][true].arena);
    }
    rap_release_unpadded(&m->transfers);
    rap_release_all(&m->handle.arena);
    rap_release_all(&m->arena);
    rap_delete(ctx, m, sizeof *m);
}

/* What a setup has found, in memory that lasts as long as the setup. */
typedef struct findings {
    rap_arena scratch, of_layout;
    rap_modes modes;
    rap_node_layout layout;
} findings;

static rap_status find_nodes(const rap_matrix *matrix, const rap_amg_options *options,
                             findings *found)
{
    rap_context *ctx = matrix->ctx;
    const rap_dist_matrix a = rap_dist_of(matrix);
    const rap_dense *modes = options->near_nullspace;
    if (!modes || modes->array.cols == 1 || options->block_size > 1 ||
        options->prolongator_count > 0 || a.rows.total == 0 ||
        rap_on_any_rank(ctx, modes->array.rows != a.rows.count))
        return RAP_SUCCESS;
    RAP_TRY(rap_copy_modes(&found->scratch, a.csr, modes, &found->modes));
    return rap_find_nodes(&found->of_layout, &a, found->modes, &found->layout);
}

static rap_status start_inner(padded_multigrid *m, const rap_matrix *a, findings *found,
                              rap_shared_buffer *shared)
{
    const rap_dist_matrix given = rap_dist_of(a);
    rap_amg_options options = m->options;
    rap_modes modes;
    RAP_TRY(rap_make_embedding(&m->arena, &m->layout, &given, &m->embedding));
    RAP_TRY(rap_pad_modes(&found->scratch, &m->embedding, found->modes, &modes));
    RAP_TRY(plan_copy(m, a));
    const rap_dense near_nullspace = rap_dense_of_modes(a->ctx, m->handle.csr, modes);
    options.block_size = m->layout.size;
    options.near_nullspace = &near_nullspace;
    return rap_make_multigrid(&m->handle, &options, &(rap_amg_options){0}, shared, &m->inner);
}

static rap_status make_padded(const rap_matrix *a, const rap_amg_options *options, findings *found,
                              rap_shared_buffer *shared, rap_preconditioner *m)
{
    static const rap_preconditioner_calls calls = {.update = update,
                                                   .follow = follow,
                                                   .prepare = prepare,
                                                   .is_hermitian = is_hermitian,
                                                   .assess = assess,
                                                   .record = record,
                                                   .advise = advise,
                                                   .report = report,
                                                   .destroy = destroy};
    padded_multigrid *made = rap_new(a->ctx, sizeof *made);
    *m = (rap_preconditioner){&calls, made};
    if (!made)
        return RAP_ERROR_OUT_OF_MEMORY;
    made->arena.ctx = made->transfers.arena.ctx = a->ctx;
    made->options = *options;
    made->options.near_nullspace = NULL;
    made->layout = found->layout;
    rap_move_all(&found->of_layout, &made->arena);
    return start_inner(made, a, found, shared);
}

rap_status rap_make_multigrid_on_nodes(const rap_matrix *a, const rap_amg_options *options,
                                       const rap_amg_options *other_options,
                                       rap_shared_buffer *shared, rap_preconditioner *m)
{
    findings found = {
        .scratch.ctx = a->ctx, .of_layout.ctx = a->ctx, .layout.size = options->block_size};
    rap_status status = find_nodes(a, options, &found);
    rap_amg_options on_nodes = *options;
    on_nodes.block_size = found.layout.size;
    if (on_nodes.block_size != options->block_size)
        rap_log(a->ctx, RAP_LOG_INFO, "found nodes of %d rows, with %" PRId64 " rows of padding",
                (int)found.layout.size, found.layout.padded.total - found.layout.rows.total);
    if (status == RAP_SUCCESS)
        status = rap_needs_padding(&found.layout)
                     ? make_padded(a, options, &found, shared, m)
                     : rap_make_multigrid(a, &on_nodes, other_options, shared, m);
    rap_release_all(&found.scratch);
    rap_release_all(&found.of_layout);
    return status;
}

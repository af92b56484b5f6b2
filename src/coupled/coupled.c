#include "coupled/coupled.h"

#include "coupled/method.h"
#include "coupled/report.h"

#include <math.h>
#include <string.h>

static const rap_coupled_method *const METHODS[] = {
    [RAP_METHOD_SCHUR] = &rap_schur, [RAP_METHOD_CPR] = &rap_cpr, [RAP_METHOD_AMS] = &rap_ams};

/* What a rap_preconditioner_form applies. */
typedef struct application {
    rap_coupled_form form;
    const rap_coupled_method *method;
    const void *state;
} application;

typedef struct coupled {
    rap_coupled_system system;
    const rap_coupled_method *method;
    void *state;
    const rap_matrix *a;            /* the caller's */
    application applications[2][2]; /* by whether it is transposed, and for multivectors */
    bool has_plans;
    bool is_current; /* all parts have followed A's values */
} coupled;

static void apply(const void *self, rap_vec r, rap_vec z, rap_scalars *dot)
{
    const application *how = self;
    const rap_coupled_form *form = &how->form;
    const rap_vec x = rap_has_room(z, form->shapes[RAP_WHOLE_SPACE]) ? z : form->spare;
    how->method->apply(form, how->state, r, x);
    if (x.values != z.values)
        rap_assign(form->ctx, x, z);
    if (dot)
        *dot = rap_dot_each(form->ctx, r, z);
}

static rap_status prepare(void *self, rap_op op, int width, rap_preconditioner_form *form)
{
    coupled *c = self;
    const bool is_transposed = op != RAP_OP_NONE;
    application *how = &c->applications[is_transposed][width > 0];
    bool is_ready = false;
    *form = (rap_preconditioner_form){0};
    if (!c->is_current)
        return RAP_FAIL(c->system.ctx, RAP_ERROR_STAGE_ORDER,
                        "the last solve refused the matrix's values; update the hierarchy");
    how->method = c->method;
    how->state = c->state;
    RAP_TRY(rap_prepare_form(&c->system, is_transposed, width, &how->form, &is_ready));
    if (!is_ready)
        return RAP_SUCCESS;
    *form = (rap_preconditioner_form){.apply = apply,
                                      .self = how,
                                      .shape = how->form.shapes[RAP_WHOLE_SPACE],
                                      .op = is_transposed ? RAP_OP_TRANSPOSE : RAP_OP_NONE,
                                      .a = how->form.factors[RAP_WHOLE_FACTOR],
                                      .version = c->system.version};
    form->suits_long_restart = c->method->suits_long_restart;
    form->suits_bicgstab = c->system.suits_bicgstab;
    form->least_stiffness = c->system.least_stiffness;
    form->rows.least_diagonal = c->method->least_diagonal;
    if (!is_transposed) {
        form->rows.diagonal = rap_own_positions(&c->system.a.op);
        form->rows.sizes = c->system.a.sizes;
    }
    return RAP_SUCCESS;
}

/* The numeric work, once A has its values. It leaves the plain form ready, so that rap_amg_apply
 * allocates nothing. */
static rap_status compute(coupled *c, rap_reuse reuse)
{
    rap_coupled_system *system = &c->system;
    rap_preconditioner_form form;
    system->version++;
    system->is_outgrown = false;
    RAP_TRY(c->method->compute(system, c->state, reuse));
    if (system->is_outgrown)
        return RAP_SUCCESS;
    c->is_current = true;
    const rap_status status = rap_agree(system->ctx, prepare(c, RAP_OP_NONE, 0, &form));
    c->is_current = status == RAP_SUCCESS;
    rap_end_phase(&system->watch, RAP_PHASE_NUMERIC);
    return status;
}

static rap_status build(coupled *c)
{
    rap_coupled_system *system = &c->system;
    rap_operator *a = &system->a.op;
    if (system->options.row_kinds && system->kind_count != c->a->csr.rows)
        return RAP_FAIL(system->ctx, RAP_ERROR_SHAPE_MISMATCH,
                        "row_kinds has %" PRId64 " rows, but the matrix has %" PRId64,
                        system->kind_count, c->a->csr.rows);
    system->allowance = rap_allow_schedules(system->plan_budget ? system->plan_budget : INT64_MAX);
    RAP_TRY(rap_plan_whole(&system->a, c->a));
    system->spaces[RAP_WHOLE_SPACE].shape = rap_row_shape(&a->matrix);
    RAP_TRY(rap_add_factor(system, RAP_WHOLE_FACTOR, &a->matrix, RAP_WHOLE_SPACE, RAP_WHOLE_SPACE));
    RAP_TRY(rap_take_whole(&system->a, c->a));
    RAP_TRY(rap_remember_pattern(a, &system->a.import));
    RAP_TRY(c->method->plan(system, c->state));
    rap_end_phase(&system->watch, RAP_PHASE_SYMBOLIC);
    return compute(c, RAP_REUSE_REBUILD);
}

static void release_plans(coupled *c)
{
    for (int k = 0; k < 2; k++) {
        rap_release_form(&c->applications[k][false].form);
        rap_release_form(&c->applications[k][true].form);
    }
    rap_release_plans(&c->system);
    c->has_plans = c->is_current = false;
}

/* Whether `a` has the values of a part's level, which a rebuild would release. */
static bool is_own_matrix(const coupled *c, const rap_matrix *a)
{
    const int levels = c->is_current ? rap_report_system(&c->system).levels : 0;
    for (int number = 1; number < levels; number++)
        if (rap_report_system_level(&c->system, a, number).a->csr.values == a->csr.values)
            return true;
    return false;
}

static rap_status rebuild(coupled *c)
{
    rap_context *ctx = c->system.ctx;
    rap_distrust(ctx);
    if (rap_on_any_rank(ctx, is_own_matrix(c, c->a)))
        return RAP_FAIL(
            ctx, RAP_ERROR_INVALID_ARGUMENT,
            "A is one of the hierarchy's own matrices, which an update overwrites; give a copy");
    release_plans(c);
    const rap_status status = rap_agree(ctx, build(c));
    c->has_plans = status == RAP_SUCCESS;
    if (!c->has_plans)
        release_plans(c);
    return status;
}

static rap_status update_values(coupled *c, rap_reuse reuse)
{
    c->is_current = false;
    RAP_TRY(rap_take_whole(&c->system.a, c->a));
    const rap_status status = rap_agree(c->system.ctx, compute(c, reuse));
    /* A part's rebuild may have lost the buffer that the others share. */
    if (status == RAP_ERROR_OUT_OF_MEMORY)
        release_plans(c);
    RAP_TRY(status);
    return c->system.is_outgrown ? rebuild(c) : RAP_SUCCESS;
}

static rap_status update(void *self, const rap_matrix *a, rap_reuse reuse)
{
    coupled *c = self;
    rap_context *ctx = c->system.ctx;
    bool fits = false;
    c->a = a;
    c->system.watch = rap_start_stopwatch(ctx);
    (void)rap_matrix_fetch(a);
    if (reuse == RAP_REUSE_REBUILD || !c->has_plans)
        return rebuild(c);
    RAP_TRY(rap_fit_whole(&c->system.a, a, &fits));
    if (fits)
        return update_values(c, reuse);
    return reuse == RAP_REUSE_AUTO
               ? rebuild(c)
               : rap_agree(ctx, rap_check_pattern("the matrix", a, c->system.a.pattern));
}

/* Weights and blocks of old values could make the method diverge, so the parts follow too. */
static rap_status follow(void *self)
{
    coupled *c = self;
    rap_context *ctx = c->system.ctx;
    rap_matrix_fetch_again(c->a);
    if (!c->has_plans || (c->is_current && !rap_has_other_values(&c->system.a, c->a)))
        return RAP_SUCCESS;
    rap_log(ctx, RAP_LOG_INFO, "the values have changed since the last update");
    c->system.watch = rap_start_stopwatch(ctx);
    return rap_trust(ctx, update_values(c, RAP_REUSE_GALERKIN));
}

static bool is_hermitian(void *self)
{
    const rap_coupled_system *system = &((coupled *)self)->system;
    bool is_so = system->is_symmetric && system->is_a_hermitian;
    for (int k = 0; is_so && k < RAP_MOST_PARTS; k++) {
        const rap_preconditioner m = system->parts[k].m;
        is_so = !m.self || m.calls->is_hermitian(m.self);
    }
    return is_so;
}

/* A part may be singular where A is not, as the first field is when a multiplier fixes its mean. So
 * a mode that may be null in a part says nothing of A. */
static rap_status assess(void *self, bool may_probe, rap_accuracy *accuracy)
{
    const coupled *c = self;
    *accuracy = (rap_accuracy){
        .condition = 1, .blind_spot = fmax(1, c->system.blind_spot), .new_contrast = 1};
    for (int k = 0; k < RAP_MOST_PARTS; k++) {
        const rap_preconditioner m = c->system.parts[k].m;
        rap_accuracy part;
        if (!m.self)
            continue;
        RAP_TRY(m.calls->assess(m.self, may_probe, &part));
        accuracy->condition = fmax(accuracy->condition, part.condition);
        if (isfinite(part.blind_spot))
            accuracy->blind_spot = fmax(accuracy->blind_spot, part.blind_spot);
        accuracy->new_contrast = fmax(accuracy->new_contrast, part.new_contrast);
        accuracy->is_unresolved |= part.is_unresolved;
    }
    return RAP_SUCCESS;
}

static void record(void *self, rap_solve_record solve)
{
    const coupled *c = self;
    for (int k = 0; k < RAP_MOST_PARTS; k++) {
        const rap_preconditioner m = c->system.parts[k].m;
        if (m.self)
            m.calls->record(m.self, solve);
    }
}

static const char *advise(const void *self, rap_krylov krylov)
{
    const coupled *c = self;
    if (krylov == RAP_KRYLOV_NONE || (krylov == RAP_KRYLOV_CG && !c->system.is_a_hermitian))
        return "use GMRES";
    if (rap_report_system(&c->system).reuse != RAP_REUSE_REBUILD)
        return "rebuild the hierarchy, or let updates choose their depth";
    return c->method->advice;
}

static void report(void *self, rap_amg_report *whole, int number, rap_level_report *level)
{
    const coupled *c = self;
    *whole = rap_report_system(&c->system);
    whole->bytes += (int64_t)(sizeof *c + c->method->state_bytes);
    for (int k = 0; k < 2; k++)
        whole->bytes +=
            c->applications[k][false].form.arena.bytes + c->applications[k][true].form.arena.bytes;
    if (level)
        *level = rap_report_system_level(&c->system, c->a, number);
}

static void destroy(void *self)
{
    coupled *c = self;
    rap_context *ctx = c->system.ctx;
    release_plans(c);
    rap_release_all(&c->system.operands);
    if (c->state)
        rap_delete(ctx, c->state, c->method->state_bytes);
    rap_delete(ctx, c, sizeof *c);
}

bool rap_is_coupled(rap_method method)
{
    return (size_t)method < RAP_COUNT(METHODS) && METHODS[method];
}

static rap_status copy_kinds(rap_coupled_system *system, int64_t rows)
{
    const int32_t *given = system->options.row_kinds;
    if (!given)
        return RAP_SUCCESS;
    int32_t *kinds = rap_allocate_host(&system->operands, rows, sizeof *kinds);
    RAP_TRY(system->operands.status);
    memcpy(kinds, given, (size_t)rows * sizeof *kinds);
    system->options.row_kinds = kinds;
    system->kind_count = rows;
    return RAP_SUCCESS;
}

static rap_status start(coupled *c, const rap_matrix *a)
{
    rap_coupled_system *system = &c->system;
    const int64_t budget = system->options.plan_budget;
    const int64_t share = budget / (1 + c->method->most_parts);
    system->plan_budget = share > 0 ? share : budget == 0 ? 0 : RAP_NONE;
    c->state = rap_new(a->ctx, c->method->state_bytes);
    if (!c->state)
        return RAP_ERROR_OUT_OF_MEMORY;
    RAP_TRY(copy_kinds(system, a->csr.rows));
    return c->method->start(system, a, c->state);
}

rap_status rap_make_coupled(const rap_matrix *a, const rap_amg_options *options,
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
    rap_context *ctx = a->ctx;
    coupled *made = rap_new(ctx, sizeof *made);
    *m = (rap_preconditioner){&calls, made};
    if (!made)
        return RAP_ERROR_OUT_OF_MEMORY;
    made->method = METHODS[options->method];
    made->system = (rap_coupled_system){
        .ctx = ctx, .operands.ctx = ctx, .arena.ctx = ctx, .options = *options, .shared = shared};
    rap_log(ctx, RAP_LOG_TRACE, "rap_amg_setup(rows=%" PRId64 ", nnz=%" PRId64 ", method=%d)",
            a->csr.rows, a->csr.nnz, (int)options->method);
    return start(made, a);
}

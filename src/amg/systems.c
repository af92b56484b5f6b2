#include "amg/systems.h"

#include "amg/blind_spot.h"
#include "amg/cycle.h"
#include "amg/diagonal.h"
#include "amg/update.h"

#include <math.h>

/* What a contrast up to this hides from the cycle, the allowance for x's error has room for. */
static const double HARMLESS_CONTRAST = 1e3;

static void apply_cycle(const void *hierarchy, rap_vec r, rap_vec z, rap_scalars *dot)
{
    rap_apply_cycle(hierarchy, r, z, dot);
}

/* A caller who gives a null space has said which modes are null. */
static double shortfall_of(const rap_amg *amg, const rap_solve_options *options)
{
    const bool has_null_space = options->null_space || options->constant_null_space;
    const double blind_spot = has_null_space && isinf(amg->blind_spot) ? 1 : amg->blind_spot;
    if (amg->h.is_unresolved)
        return (double)INFINITY;
    return fmax(1, blind_spot) * fmax(1, amg->new_contrast / HARMLESS_CONTRAST);
}

static rap_preconditioner preconditioner_of(const rap_amg *amg, const rap_hierarchy *cycle,
                                            const rap_solve_options *options)
{
    return (rap_preconditioner){.apply = apply_cycle,
                                .self = cycle,
                                .condition = rap_condition(&amg->h),
                                .shortfall = shortfall_of(amg, options)};
}

/* The blind spot is measured once for each build: an update that changes the contrasts by much has
 * a shortfall of its own. */
rap_status rap_probe_cycle(rap_amg *amg)
{
    rap_vec_list *vectors = &amg->solver.workspace.shared;
    RAP_TRY(rap_reserve(&amg->solver, RAP_BLIND_SPOT_VECTORS, vectors));
    if (amg->blind_spot == 0)
        amg->blind_spot = rap_find_blind_spot(&amg->h, vectors->items);
    if (rap_is_ruled_by_rounding(&amg->h, vectors->items))
        amg->h.is_unresolved = true;
    amg->is_probed = true;
    return RAP_SUCCESS;
}

/* Coarse levels may lag behind A, but a smoother for other values can diverge. */
static rap_status follow_values(rap_amg *amg)
{
    const rap_hermiticity before = amg->h.hermiticity;
    if (rap_fetch_finest(&amg->h)) {
        if (!amg->is_lagging)
            rap_leave_coarse_levels_behind(&amg->h, before);
        rap_log(amg->ctx, RAP_LOG_INFO, "the values have changed since the last update");
        amg->is_lagging = true;
        amg->finest_is_current = amg->solver_is_current = amg->transposed.is_current = false;
    }
    if (amg->finest_is_current)
        return RAP_SUCCESS;
    RAP_TRY(rap_update_finest(&amg->h));
    amg->new_contrast = rap_contrast_beyond(&amg->h, amg->built_for);
    amg->finest_is_current = true;
    return RAP_SUCCESS;
}

/* Sets is_hermitian as if A were the operator. */
static rap_status prepare_cycle(rap_amg *amg, const rap_solve_options *options)
{
    rap_solver *solver = &amg->solver;
    rap_vec scratch;
    RAP_TRY(follow_values(amg));
    rap_workspace_fit(&solver->workspace, amg->h.levels->spare);
    RAP_TRY(rap_solver_scratch(solver, &scratch));
    rap_prepare_cycle(&amg->h, scratch);
    if (options->op != RAP_OP_NONE)
        (void)rap_is_hermitian(&amg->h, scratch);
    solver->is_hermitian =
        options->krylov == RAP_KRYLOV_AUTO && rap_cycle_is_hermitian(&amg->h, scratch);
    return options->norm == RAP_NORM_AUTO && !amg->is_probed ? rap_probe_cycle(amg) : RAP_SUCCESS;
}

static rap_status use_own_matrix(rap_amg *amg)
{
    const rap_level *finest = amg->h.levels;
    const rap_row_facts known = {.diagonal = rap_own_positions(finest),
                                 .sizes = rap_plain_row_sizes(finest)};
    if (!amg->solver_is_current)
        RAP_TRY(rap_solver_set(&amg->solver, &finest->op, known, finest->spare));
    amg->solver_is_current = true;
    return RAP_SUCCESS;
}

static rap_status take_given_matrix(rap_dist_matrix a, rap_solver_parts *parts)
{
    rap_context *ctx = parts->arena.ctx;
    parts->given.result = a;
    if (parts->cycles.op == RAP_OP_NONE)
        return RAP_SUCCESS;
    rap_distrust(ctx);
    RAP_TRY(rap_trust(ctx, rap_plan_transposition(&parts->arena, &a, 0, &parts->given)));
    rap_transpose_values_by(ctx, &parts->given, a.csr, parts->cycles.op);
    return RAP_SUCCESS;
}

/* A finest level that is scaled cannot stand for the caller's matrix, whose values it has fetched.
 */
static rap_status use_other_matrix(rap_amg *amg, const rap_solve_options *options,
                                   rap_solver_parts *parts)
{
    const bool is_given = options->matrix || rap_is_scaled(amg->h.levels);
    const rap_dist_matrix *a = is_given ? &parts->given.result : rap_transposed_a(&amg->transposed);
    amg->solver_is_current = false;
    if (is_given)
        RAP_TRY(take_given_matrix(
            options->matrix ? rap_fetch_dist(options->matrix) : rap_dist_of(amg->h.a), parts));
    return rap_solver_set(&amg->solver, a, (rap_row_facts){0},
                          rap_widened(parts->cycles.single->levels->spare, rap_column_shape(a)));
}

static rap_status use_function(rap_solver *solver, const rap_solve_options *options,
                               rap_solver_parts *parts)
{
    RAP_TRY(rap_agree(solver->ctx,
                      rap_prepare_callback(&parts->arena, options, rap_row_shape(solver->a),
                                           solver->is_conjugated, &parts->callback)));
    solver->callback = &parts->callback;
    return RAP_SUCCESS;
}

static rap_status use_multivectors(rap_amg *amg, rap_solver_parts *parts)
{
    const rap_vec spare = parts->cycles.multi->levels->spare;
    rap_dist_matrix *a = &parts->for_multivectors;
    *a = *amg->solver.a;
    RAP_TRY(rap_agree(amg->ctx, rap_fit_to_multivectors(&parts->arena, spare.width, a)));
    amg->multi_solver.m = amg->solver.m;
    amg->multi_solver.m.self = parts->cycles.multi;
    rap_solver_set_multi(&amg->multi_solver, &amg->solver, a,
                         rap_widened(spare, rap_column_shape(a)));
    return RAP_SUCCESS;
}

rap_status rap_prepare_systems(rap_amg *amg, const rap_solve_options *options, int64_t columns,
                               rap_solver_parts *parts)
{
    rap_solver *solver = &amg->solver;
    solver->callback = NULL;
    RAP_TRY(prepare_cycle(amg, options));
    RAP_TRY(rap_choose_cycles(amg, options->op, options->function ? 1 : columns, &parts->cycles));
    solver->m = preconditioner_of(amg, parts->cycles.single, options);
    solver->is_conjugated = parts->cycles.is_conjugated;
    const bool is_own =
        !options->matrix && options->op == RAP_OP_NONE && !rap_is_scaled(amg->h.levels);
    RAP_TRY(is_own ? use_own_matrix(amg) : use_other_matrix(amg, options, parts));
    if (options->function)
        RAP_TRY(use_function(solver, options, parts));
    if (solver->is_hermitian && (options->matrix || options->function))
        RAP_TRY(rap_test_symmetry(solver, &solver->is_hermitian));
    return parts->cycles.multi ? use_multivectors(amg, parts) : RAP_SUCCESS;
}

#include "solver/prepare.h"

#include <math.h>

/* An iteration reads each level's A this many times, if its transfers count as one, and does this
 * much work on vectors for each row. The unit is one entry in an SpMV. */
static const double READS_PER_LEVEL = 5;
static const double VECTOR_WORK_PER_ROW = 12;

/* A caller who gives a null space has said which modes are null. */
static double shortfall_of(rap_accuracy known, const rap_solve_options *options)
{
    const bool has_null_space = options->null_space || options->constant_null_space;
    const double blind_spot = has_null_space && isinf(known.blind_spot) ? 1 : known.blind_spot;
    if (known.is_unresolved)
        return (double)INFINITY;
    return blind_spot * fmax(1, known.new_contrast / RAP_LARGE_BLIND_SPOT);
}

/* It sets is_hermitian as if the operator were the matrix of the latest update. */
static rap_status take_preconditioner(rap_amg *amg, const rap_solve_options *options,
                                      int64_t columns, rap_solver_parts *parts)
{
    const rap_preconditioner m = amg->m;
    rap_solver *solver = &amg->solver;
    RAP_TRY(m.calls->follow(m.self));
    RAP_TRY(rap_prepare_forms(amg, options->op, options->function ? 1 : columns, &parts->forms));
    RAP_TRY(m.calls->assess(m.self, options->norm == RAP_NORM_AUTO, &parts->accuracy));
    if (options->matrix || options->function)
        parts->forms.single.solve_fixed_rows = parts->forms.multi.solve_fixed_rows = NULL;
    solver->m = parts->forms.single;
    solver->condition = parts->accuracy.condition;
    solver->shortfall = shortfall_of(parts->accuracy, options);
    solver->is_conjugated = parts->forms.is_conjugated;
    solver->is_hermitian = options->krylov == RAP_KRYLOV_AUTO && m.calls->is_hermitian(m.self);
    return RAP_SUCCESS;
}

static rap_status take_given_matrix(rap_dist_matrix a, rap_solver_parts *parts)
{
    rap_context *ctx = parts->arena.ctx;
    const rap_op op = parts->forms.single.op;
    parts->given.result = a;
    if (op == RAP_OP_NONE)
        return RAP_SUCCESS;
    rap_distrust(ctx);
    RAP_TRY(rap_trust(ctx, rap_plan_transposition(&parts->arena, &a, 0, &parts->given)));
    rap_transpose_values_by(ctx, &parts->given, a.csr, op);
    return RAP_SUCCESS;
}

/* `follow` has already fetched the values of the handle's own matrix. */
static rap_status take_matrix(rap_amg *amg, const rap_solve_options *options,
                              rap_solver_parts *parts)
{
    const rap_preconditioner_form *form = &parts->forms.single;
    if (form->a && !options->matrix)
        return rap_solver_set(&amg->solver, form->a, form->rows, form->version);
    RAP_TRY(take_given_matrix(
        options->matrix ? rap_fetch_dist(options->matrix) : rap_dist_of(amg->a), parts));
    const rap_row_facts known = {.least_diagonal = form->rows.least_diagonal};
    return rap_solver_set(&amg->solver, &parts->given.result, known, 0);
}

static rap_status take_function(rap_solver *solver, const rap_solve_options *options,
                                rap_solver_parts *parts)
{
    RAP_TRY(rap_agree(solver->ctx,
                      rap_prepare_callback(&parts->arena, options, rap_row_shape(solver->a),
                                           solver->is_conjugated, &parts->callback)));
    solver->callback = &parts->callback;
    return RAP_SUCCESS;
}

static rap_status prepare_multi_solver(rap_amg *amg, rap_solver_parts *parts)
{
    rap_dist_matrix *a = &parts->for_multivectors;
    *a = *amg->solver.a;
    RAP_TRY(rap_agree(amg->ctx,
                      rap_fit_to_multivectors(&parts->arena, parts->forms.multi.shape.width, a)));
    rap_solver_set_multi(&amg->multi_solver, &amg->solver, a, &parts->forms.multi);
    return RAP_SUCCESS;
}

rap_status rap_prepare_solvers(rap_amg *amg, const rap_solve_options *options, int64_t columns,
                               rap_solver_parts *parts)
{
    rap_solver *solver = &amg->solver;
    solver->callback = NULL;
    RAP_TRY(take_preconditioner(amg, options, columns, parts));
    RAP_TRY(take_matrix(amg, options, parts));
    if (options->function)
        RAP_TRY(take_function(solver, options, parts));
    if (solver->is_hermitian && (options->matrix || options->function))
        RAP_TRY(rap_test_symmetry(solver, &solver->is_hermitian));
    return parts->forms.multi.apply ? prepare_multi_solver(amg, parts) : RAP_SUCCESS;
}

rap_history *rap_prepare_history(rap_amg *amg, const rap_solve_options *options)
{
    if (options->guess_history == 0)
        return NULL;
    rap_history *history = &amg->histories[options->op != RAP_OP_NONE];
    const rap_dist_matrix *a = amg->solver.a;
    rap_amg_report report;
    amg->m.calls->report(amg->m.self, &report, 0, NULL);
    amg->has_used_history = true;
    history->row_entries =
        (double)rap_count_of_ranks(amg->ctx, a->csr.nnz) / fmax(1, (double)a->rows.total);
    history->iteration_work =
        history->row_entries * (1 + READS_PER_LEVEL * report.operator_complexity) +
        VECTOR_WORK_PER_ROW * report.grid_complexity;
    return history;
}

#include "solve.h"
#include "context.h"
#include "kinds.h"
#include "modes.h"
#include "operands.h"
#include "outputs.h"
#include "solve_report.h"

#include <stdlib.h>
#include <string.h>

/* All that is made for one size of matrix. */
typedef struct solver {
    input rhs_source, guess_source, null_source;
    mode_inputs mode_sources;
    input kinds_source;
    int32_t *kinds;
    row_counts rows;
    rap_vector *b, *x, *guess;
    rap_dense *modes, *null_space;
    rap_matrix **prolongators;
    operands coupled;
    rap_amg *amg;
} solver;

typedef struct run {
    solver system;
    input source;
    rap_matrix *a;    /* which the hierarchy borrows */
    rap_matrix *next; /* until it has taken the place of a */
    monitor watch;
    step *steps;
    int steps_done;
} run;

static void release_solver(const session *s, solver *system)
{
    rap_amg_destroy(system->amg);
    release_operands(&system->coupled);
    for (int i = 0; system->prolongators && i < s->given.prolongators.count; i++)
        rap_matrix_destroy(system->prolongators[i]);
    free((void *)system->prolongators);
    rap_dense_destroy(system->modes);
    rap_dense_destroy(system->null_space);
    rap_vector_destroy(system->guess);
    rap_vector_destroy(system->x);
    rap_vector_destroy(system->b);
    close_input(&system->rhs_source);
    close_input(&system->guess_source);
    free(system->kinds);
    close_input(&system->null_source);
    close_input(&system->kinds_source);
    close_input(&system->mode_sources.near_nullspace);
    close_input(&system->mode_sources.coordinates);
    *system = (solver){0};
}

static bool has_constant_null_space(const session *s)
{
    return s->given.null_space && strcmp(s->given.null_space, "constant") == 0;
}

static rap_status open_vectors(session *s, solver *system)
{
    const settings *given = &s->given;
    TRY(open_dense(s, given->rhs, &system->rhs_source));
    TRY(open_dense(s, given->initial_guess, &system->guess_source));
    if (!has_constant_null_space(s))
        TRY(open_dense(s, given->null_space, &system->null_source));
    TRY(open_operands(s, &system->coupled));
    TRY(open_dense(s, given->row_kinds, &system->kinds_source));
    TRY(open_dense(s, given->near_nullspace, &system->mode_sources.near_nullspace));
    return open_dense(s, has_edges(given) ? NULL : given->coordinates,
                      &system->mode_sources.coordinates);
}

static rap_status load_vectors(session *s, solver *system)
{
    if (!s->given.rhs)
        TRY(make_constants(s, system->rows.own, 1, NULL, &system->b));
    TRY(load_vector(s, &system->rhs_source, "the right side", system->rows, &system->b));
    TRY(load_vector(s, &system->guess_source, "the initial guess", system->rows, &system->guess));
    TRY(load_columns(s, &system->null_source, "the null space", system->rows, &system->null_space));
    return rap_vector_create(s->ctx, value_type(s), system->rows.own, &system->x);
}

static rap_status load_prolongators(session *s, solver *system, rap_amg_options *options)
{
    const name_list names = s->given.prolongators;
    system->prolongators = calloc((size_t)names.count + 1, sizeof(rap_matrix *));
    if (!system->prolongators)
        return FAIL(s, RAP_ERROR_OUT_OF_MEMORY, "out of memory");
    input source;
    for (int i = 0; i < names.count; i++)
        TRY(open_and_load(s, names.names[i], &source, &system->prolongators[i]));
    options->prolongators = (const rap_matrix *const *)system->prolongators;
    options->prolongator_count = names.count;
    return RAP_SUCCESS;
}

static row_counts rows_of(const rap_matrix *matrix)
{
    rap_rows_report report = {.struct_size = sizeof report};
    (void)rap_matrix_get_rows_report(matrix, &report);
    return (row_counts){.all = report.global_rows, .own = report.rows};
}

static rap_status set_up(session *s, run *work, step *current)
{
    solver *system = &work->system;
    rap_amg_options options = s->given.amg;
    options.struct_size = sizeof options;
    system->rows = rows_of(work->next);
    TRY(load_vectors(s, system));
    TRY(load_modes(s, &system->mode_sources, &work->source, system->rows, &options.block_size,
                   &system->modes));
    options.near_nullspace = system->modes;
    TRY(load_row_kinds(s, &system->kinds_source, system->rows, &system->kinds));
    options.row_kinds = system->kinds;
    /* Beside the kinds of a reservoir, the block size has only kept each cell on one rank. */
    if (options.row_kinds && (options.method == RAP_METHOD_CPR || s->given.pressure_weights))
        options.block_size = 0;
    TRY(load_prolongators(s, system, &options));
    TRY(load_operands(s, &system->coupled, system->rows, &options));
    TRY(begin_phase(s, NULL, &current->prepare_traffic));
    const double start = seconds(s);
    TRY(about(s, current->matrix, rap_amg_setup(s->ctx, work->next, &options, &system->amg)));
    current->prepare_seconds = seconds(s) - start;
    return end_phase(s, system->amg, true, &current->prepare_traffic);
}

static rap_status prepare_first(session *s, run *work, step *current)
{
    *current = (step){.matrix = s->given.operands.names[0], .kind = "setup"};
    TRY(open_sparse(s, current->matrix, &work->source));
    TRY(open_vectors(s, &work->system));
    TRY(preview_matrices(s, s->given.updates));
    TRY(preview_matrices(s, s->given.prolongators));
    TRY(agree_on_value_type(s));
    keep_nodes_together(s);
    TRY(load_sparse(s, &work->source, &work->next, NULL));
    TRY(set_up(s, work, current));
    TRY(print_levels(s, work->system.amg));
    return open_history(&work->watch);
}

/* Another size needs other vectors and modes too. */
static rap_status start_afresh(session *s, run *work, step *current)
{
    release_solver(s, &work->system);
    TRY(open_vectors(s, &work->system));
    current->kind = rap_reuse_name(RAP_REUSE_REBUILD);
    return set_up(s, work, current);
}

static rap_status prepare_update(session *s, run *work, step *current)
{
    rap_amg *amg = work->system.amg;
    *current = (step){.matrix = s->given.updates.names[work->steps_done - 1]};
    TRY(open_and_load(s, current->matrix, &work->source, &work->next));
    const bool may_rebuild =
        s->given.reuse == RAP_REUSE_REBUILD || s->given.reuse == RAP_REUSE_AUTO;
    if (may_rebuild && rows_of(work->next).all != work->system.rows.all)
        return start_afresh(s, work, current);
    TRY(begin_phase(s, amg, &current->prepare_traffic));
    const double start = seconds(s);
    const rap_status status = rap_amg_update(amg, work->next, s->given.reuse);
    if (status == RAP_ERROR_PATTERN_MISMATCH)
        return FAIL(s, status, "%s: %s; only --reuse rebuild or auto takes another pattern",
                    current->matrix, rap_context_message(s->ctx));
    TRY(about(s, current->matrix, status));
    current->prepare_seconds = seconds(s) - start;
    rap_amg_report report = {.struct_size = sizeof report};
    TRY(rap_amg_get_report(amg, &report));
    current->kind = rap_reuse_name((int)report.reuse);
    current->coarse_lag = report.coarse_lag;
    return end_phase(s, amg, report.reuse == RAP_REUSE_REBUILD, &current->prepare_traffic);
}

static rap_status choose_start(const session *s, run *work, rap_solve_options *options)
{
    const bool from_last = s->given.warm_start && work->steps_done > 0;
    options->use_initial_guess = from_last || work->system.guess;
    if (from_last || !work->system.guess)
        return RAP_SUCCESS;
    rap_array guess = {.struct_size = sizeof guess};
    TRY(rap_dense_get_array(work->system.guess, &guess));
    return rap_dense_set_values(work->system.x, guess.values, guess.memory);
}

/* A step that does not converge is no failure yet: the later ones still run. */
static rap_status solve_step(session *s, run *work, step *current)
{
    const solver *system = &work->system;
    rap_solve_options options = s->given.solve;
    options.struct_size = sizeof options;
    options.null_space = system->null_space;
    options.constant_null_space = has_constant_null_space(s);
    options.monitor = work->watch.history || s->on_terminal ? on_iteration : NULL;
    options.monitor_user = &work->watch;
    work->watch.step = work->steps_done;
    TRY(choose_start(s, work, &options));
    current->solve.struct_size = sizeof current->solve;
    TRY(begin_phase(s, system->amg, &current->solve_traffic));
    const double start = seconds(s);
    const rap_status status =
        rap_amg_solve(system->amg, system->b, system->x, &options, &current->solve);
    current->solve_seconds = seconds(s) - start;
    if (status != RAP_SUCCESS && status != RAP_ERROR_NOT_CONVERGED &&
        status != RAP_ERROR_INDEFINITE)
        return status;
    TRY(end_phase(s, system->amg, false, &current->solve_traffic));
    rap_amg_report report = {.struct_size = sizeof report};
    TRY(rap_amg_get_report(system->amg, &report));
    current->notes = report.notes;
    print_step(s, work->steps_done++, current);
    return status == RAP_ERROR_NOT_CONVERGED ? RAP_SUCCESS : status;
}

static rap_status refuse_step(session *s, int number, const rap_solve_report *solve)
{
    return FAIL(s, RAP_ERROR_NOT_CONVERGED,
                "not converged: step %d has the true residual %.3g (scaled, %.3g) after %" PRId64
                " iterations; %s; %s%s",
                number, solve->residual, solve->scaled_residual, solve->iterations,
                rap_stop_string(solve->stop), solve->advice,
                solve->stop == RAP_STOP_INCONSISTENT ? " (--null-space constant|FILE)" : "");
}

static rap_status check_convergence(session *s, const run *work)
{
    for (int i = 0; i < work->steps_done; i++)
        if (work->steps[i].solve.stop != RAP_STOP_CONVERGED)
            return refuse_step(s, i, &work->steps[i].solve);
    return RAP_SUCCESS;
}

static rap_status run_steps(session *s, run *work)
{
    TRY(open_session(s, s->given.backend));
    for (int i = 0; i <= s->given.updates.count; i++) {
        step *current = &work->steps[i];
        TRY(i == 0 ? prepare_first(s, work, current) : prepare_update(s, work, current));
        rap_matrix_destroy(work->a);
        work->a = work->next;
        work->next = NULL;
        TRY(solve_step(s, work, current));
    }
    TRY(print_ranks(s, work->system.amg, &work->steps[work->steps_done - 1]));
    TRY(put_levels(s, work->system.amg));
    TRY(check_level_files(s, work->system.amg));
    TRY(write_dense(s, work->system.x, s->given.output));
    TRY(write_levels(s, work->system.amg));
    TRY(close_history(&work->watch));
    return check_convergence(s, work);
}

rap_status run_solve(session *s)
{
    if (s->given.near_nullspace && s->given.coordinates)
        return BAD_USAGE(s, "give --near-nullspace or --coordinates, not both");
    if (s->given.add_translations && !s->given.near_nullspace)
        return BAD_USAGE(s, "--add-translations needs --near-nullspace");
    run work = {.watch = {.s = s},
                .steps = calloc((size_t)s->given.updates.count + 1, sizeof *work.steps)};
    if (!work.steps)
        return FAIL(s, RAP_ERROR_OUT_OF_MEMORY, "out of memory");
    const rap_status status = run_steps(s, &work);
    put_steps(s, work.steps, work.steps_done);
    (void)close_history(&work.watch);
    release_solver(s, &work.system);
    close_input(&work.source);
    rap_matrix_destroy(work.a);
    rap_matrix_destroy(work.next);
    for (int i = 0; i <= s->given.updates.count; i++) {
        free(work.steps[i].prepare_traffic.levels);
        free(work.steps[i].solve_traffic.levels);
    }
    free(work.steps);
    return status;
}

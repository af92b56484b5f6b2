/* The rounds of a solve (see krylov.h), and the choice of method. */
#include "amg/krylov/rounds.h"

#include <math.h>

enum { SOLUTION, RESIDUAL, CORRECTION, SHARED_VECTORS };

/* A round that believes it has converged must at least halve the true residual. */
static const double STAGNATION = 0.5;

/* Growth by this much leaves no correct digit to come back to. */
static const double DIVERGENCE = 1e16;

typedef struct solve {
    rap_amg *amg;
    const rap_solve_options *options;
    const void *b;
    double b_norm, target;
    double norm; /* of the true residual */
    rap_solve_report report;
} solve;

const rap_krylov_method *rap_method_of(rap_krylov krylov)
{
    static const rap_krylov_method *const methods[] = {[RAP_KRYLOV_CG] = &rap_cg,
                                                       [RAP_KRYLOV_GMRES] = &rap_gmres,
                                                       [RAP_KRYLOV_BICGSTAB] = &rap_bicgstab,
                                                       [RAP_KRYLOV_NONE] = &rap_cycling};
    return methods[krylov];
}

static rap_stop stop_after(const rap_solve_options *options, int64_t iterations, double residual)
{
    if (options->monitor && options->monitor(options->monitor_user, iterations, residual))
        return RAP_STOP_MONITOR;
    return iterations < options->max_iterations ? RAP_STOP_CONVERGED : RAP_STOP_MAX_ITERATIONS;
}

bool rap_next_iteration(rap_round *round, double norm)
{
    const double residual = norm * round->to_relative;
    round->iterations++;
    rap_log(round->amg->ctx, RAP_LOG_PROGRESS, "iteration %" PRId64 ": residual %.2e",
            round->iterations, residual);
    round->stop = stop_after(round->options, round->iterations, residual);
    if (!(norm < DIVERGENCE))
        round->stop = RAP_STOP_DIVERGED;
    round->reached_target = norm <= round->target;
    return round->stop == RAP_STOP_CONVERGED && !round->reached_target;
}

bool rap_can_divide(rap_round *round, double complex divisor)
{
    if (divisor == 0 || !isfinite(cabs(divisor)))
        round->stop = RAP_STOP_BREAKDOWN;
    return round->stop == RAP_STOP_CONVERGED;
}

static rap_status reserve_vectors(rap_amg *amg, int64_t count)
{
    rap_solver_memory *memory = &amg->solver;
    const rap_view a = amg->levels[0].a;
    if (count <= memory->vector_count)
        return RAP_SUCCESS;
    rap_arena added = {.ctx = amg->ctx};
    void **vectors = rap_allocate_host(&added, count, sizeof *vectors);
    for (int64_t k = 0; vectors && k < count; k++)
        vectors[k] =
            k < memory->vector_count ? memory->vectors[k] : rap_allocate_values(&added, a, a.rows);
    const rap_status status = added.status;
    if (status == RAP_SUCCESS) {
        rap_release(&memory->arena, memory->vectors);
        rap_move_all(&added, &memory->arena);
        memory->vectors = vectors;
        memory->vector_count = count;
    }
    rap_release_all(&added);
    return status;
}

static rap_status reserve_scalars(rap_solver_memory *memory, size_t bytes)
{
    if (bytes <= memory->scalar_bytes)
        return RAP_SUCCESS;
    rap_arena added = {.ctx = memory->arena.ctx};
    void *scalars = rap_allocate_host(&added, (int64_t)bytes, 1);
    RAP_TRY(added.status);
    rap_release(&memory->arena, memory->scalars);
    rap_move_all(&added, &memory->arena);
    memory->scalars = scalars;
    memory->scalar_bytes = bytes;
    return RAP_SUCCESS;
}

static rap_status use_method(solve *s, rap_krylov krylov)
{
    const rap_krylov_method *method = rap_method_of(krylov);
    s->report.krylov = krylov;
    RAP_TRY(reserve_vectors(s->amg, SHARED_VECTORS + method->vector_count(s->options)));
    return reserve_scalars(&s->amg->solver,
                           method->scalar_bytes ? method->scalar_bytes(s->options) : 0);
}

static rap_status choose_method(solve *s)
{
    rap_amg *amg = s->amg;
    RAP_TRY(reserve_vectors(amg, SHARED_VECTORS));
    rap_prepare_cycle(amg, amg->solver.vectors[RESIDUAL]);
    if (s->options->krylov != RAP_KRYLOV_AUTO)
        return use_method(s, s->options->krylov);
    const bool suits_cg =
        amg->options.cycle != RAP_CYCLE_F && rap_is_hermitian(amg, amg->solver.vectors[RESIDUAL]);
    return use_method(s, suits_cg ? RAP_KRYLOV_CG : RAP_KRYLOV_GMRES);
}

/* Writes b - A x to the residual vector, and returns its norm. */
static double true_residual(const solve *s, const void *x)
{
    rap_context *ctx = s->amg->ctx;
    const rap_view a = s->amg->levels[0].a;
    void *r = s->amg->solver.vectors[RESIDUAL];
    rap_multiply_add(ctx, a, -1, x, 1, s->b, r);
    return rap_norm(s->amg, r);
}

static rap_round start_round(const solve *s, double scale)
{
    const rap_amg *amg = s->amg;
    const rap_view a = amg->levels[0].a;
    void *const *v = amg->solver.vectors;
    const double epsilon = rap_epsilon(a.value_type);
    /* A later round follows a near miss, so it leaves a margin. */
    const double target = s->report.iterations > 0 && s->report.krylov != RAP_KRYLOV_GMRES
                              ? STAGNATION * s->target
                              : s->target;
    rap_combine(amg, 1 / scale, v[RESIDUAL], 0, NULL, v[RESIDUAL]);
    rap_fill(amg->ctx, v[CORRECTION], 0, rap_vector_bytes(a));
    return (rap_round){.amg = amg,
                       .options = s->options,
                       .r = v[RESIDUAL],
                       .e = v[CORRECTION],
                       .work = v + SHARED_VECTORS,
                       .scalars = amg->solver.scalars,
                       .norm = s->norm / scale,
                       .target = fmax(target, epsilon * s->norm) / scale,
                       .to_relative = scale / s->b_norm,
                       .iterations = s->report.iterations};
}

static bool has_stagnated(const solve *s, const rap_round *round, double norm)
{
    if (round->reached_target)
        return norm > STAGNATION * s->norm;
    return s->report.krylov == RAP_KRYLOV_GMRES && norm >= s->norm;
}

/* Runs the method, and takes its correction unless that is worthless. */
static void run_round(solve *s)
{
    void **v = s->amg->solver.vectors;
    /* The scale and its reciprocal must both be numbers of the value type. */
    const double limit = rap_is_single(s->amg->levels[0].a.value_type) ? 0x1p+126 : 0x1p+1022;
    const double scale = fmax(1 / limit, fmin(limit, ldexp(1, ilogb(s->norm))));
    rap_round round = start_round(s, scale);
    rap_method_of(s->report.krylov)->run(&round);
    rap_combine(s->amg, 1, v[SOLUTION], scale, round.e, round.e);
    const double norm = true_residual(s, round.e);
    s->report.iterations = round.iterations;
    s->report.stop = round.stop;
    if (round.stop == RAP_STOP_CONVERGED && has_stagnated(s, &round, norm))
        s->report.stop = RAP_STOP_STAGNATED;
    if (!isfinite(norm))
        s->report.stop = RAP_STOP_DIVERGED;
    /* CG's error falls even while its residual rises, so an iterate that was cut short is kept. */
    const bool cut_short =
        s->report.stop == RAP_STOP_MAX_ITERATIONS || s->report.stop == RAP_STOP_MONITOR;
    if (norm < s->norm || cut_short || s->report.stop == RAP_STOP_CONVERGED) {
        v[CORRECTION] = v[SOLUTION];
        v[SOLUTION] = round.e;
        s->norm = norm;
    }
}

static rap_status iterate(solve *s)
{
    rap_solve_report *report = &s->report;
    report->stop = stop_after(s->options, 0, s->norm / s->b_norm);
    while (s->norm > s->target && report->stop == RAP_STOP_CONVERGED) {
        run_round(s);
        RAP_TRY(rap_finish(s->amg->ctx, RAP_SUCCESS));
        if (report->stop == RAP_STOP_INDEFINITE && s->options->krylov == RAP_KRYLOV_AUTO &&
            s->norm > s->target) {
            rap_log(s->amg->ctx, RAP_LOG_INFO, "the operator is indefinite; going on with GMRES");
            RAP_TRY(use_method(s, RAP_KRYLOV_GMRES));
            s->norm = true_residual(s, s->amg->solver.vectors[SOLUTION]);
            report->stop = RAP_STOP_CONVERGED;
        }
    }
    if (s->norm <= s->target)
        report->stop = RAP_STOP_CONVERGED;
    report->residual = s->norm / s->b_norm;
    return RAP_SUCCESS;
}

static rap_status start_from(solve *s, const void *x)
{
    rap_context *ctx = s->amg->ctx;
    const size_t bytes = rap_vector_bytes(s->amg->levels[0].a);
    void *const *v = s->amg->solver.vectors;
    if (!s->options->use_initial_guess || s->b_norm == 0) {
        rap_fill(ctx, v[SOLUTION], 0, bytes);
        rap_copy_within(ctx, v[RESIDUAL], s->b, bytes);
        s->norm = s->b_norm;
        return RAP_SUCCESS;
    }
    rap_copy_within(ctx, v[SOLUTION], x, bytes);
    s->norm = true_residual(s, x);
    if (isfinite(s->norm))
        return RAP_SUCCESS;
    return RAP_FAIL(ctx, RAP_ERROR_NOT_FINITE, "the initial guess holds NaN or infinity");
}

rap_status rap_solve_in_rounds(rap_amg *amg, const rap_solve_options *options, const void *b,
                               void *x, rap_solve_report *report)
{
    solve s = {.amg = amg, .options = options, .b = b, .b_norm = rap_norm(amg, b)};
    if (!isfinite(s.b_norm))
        return RAP_FAIL(amg->ctx, RAP_ERROR_NOT_FINITE,
                        "the right side holds NaN or infinity, or its norm overflows");
    s.target = fmax(options->tolerance * s.b_norm, options->absolute_tolerance);
    RAP_TRY(choose_method(&s));
    RAP_TRY(start_from(&s, x));
    if (s.b_norm > 0)
        RAP_TRY(iterate(&s));
    else
        (void)stop_after(options, 0, 0);
    rap_copy_within(amg->ctx, x, amg->solver.vectors[SOLUTION], rap_vector_bytes(amg->levels[0].a));
    *report = s.report;
    return RAP_SUCCESS;
}

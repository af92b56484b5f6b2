#include "krylov/stopping.h"

#include <math.h>

/* When the plain residual reaches the tolerance, the scaled one of a structural matrix can be some
 * hundreds of times larger, with nothing amiss: 710 at most on the matrices of docs/choosing.md. */
static const double SCALED_ALLOWANCE = 1000;

/* Fixed rows that hold this fraction of |b| set the plain norm's scale for all the others. */
static const double RULING_FRACTION = 0.7;

/* A residual above this fraction of b is not accepted as rounding error: it means that x has blown
 * up. */
static const double HIGHEST_FLOOR = 0.1;

/* The least stiffness over the rows that hold b. Mixed Darcy flow on 24 x 24 squares fails in the
 * plain norm from 1e8 on, and a finer mesh sooner. */
static const double UNEVEN_UNITS = 1e4;

/* Refinement needs this margin between the rounding error of a residual and its target. */
static const double ROUNDING_MARGIN = 10;

static bool is_auto(const rap_stopping_test *test)
{
    return test->options->norm == RAP_NORM_AUTO;
}

rap_status rap_choose_norm(rap_stopping_test *test)
{
    const rap_residual_norm norm = test->options->norm;
    test->norm_map = (rap_norm_map){.is_l1 = norm == RAP_NORM_L1};
    if (norm == RAP_NORM_AUTO || norm == RAP_NORM_PLAIN || norm == RAP_NORM_L1)
        return RAP_SUCCESS;
    const rap_row_weights weights =
        norm == RAP_NORM_SCALED ? rap_scaling(test->solver) : (rap_row_weights){0};
    return rap_make_norm_map(test->solver, weights, &test->norm_map);
}

rap_norms rap_norms_of(const rap_stopping_test *test, rap_vec r)
{
    const rap_solver *solver = test->solver;
    const rap_weighted_vec forms[] = {
        {.x = r}, {r, rap_scaling(solver)}, {r, test->norm_map.weights}};
    const bool is_weighted = test->norm_map.weights.scales != NULL;
    double norms[RAP_COUNT(forms)];
    rap_norms_together(solver->ctx, forms, is_weighted ? 3 : 2, norms);
    if (!is_weighted)
        norms[2] = rap_is_plain(test->norm_map) ? norms[0] : rap_measure(solver, test->norm_map, r);
    return (rap_norms){.plain = norms[0], .scaled = norms[1], .measured = norms[2]};
}

rap_status rap_weigh_right_side(rap_stopping_test *test)
{
    rap_solver *solver = test->solver;
    test->of_b = rap_norms_of(test, test->b);
    test->defers_plain = is_auto(test) && solver->m.least_stiffness * test->of_b.scaled >
                                              UNEVEN_UNITS * test->of_b.plain;
    if (!test->defers_plain)
        return RAP_SUCCESS;
    /* The scaled norm itself would overlook the rigid motion of a stiff inclusion. */
    rap_row_weights weights = rap_scaling(solver);
    weights.least = 1 / solver->m.least_stiffness;
    RAP_TRY(rap_make_norm_map(solver, weights, &test->norm_map));
    test->of_b = rap_norms_of(test, test->b);
    return RAP_SUCCESS;
}

double rap_allowed_beside(double tolerance)
{
    return fmax(tolerance, fmin(SCALED_ALLOWANCE * tolerance, sqrt(tolerance)));
}

void rap_set_targets(rap_stopping_test *test, rap_norms baseline)
{
    const double tolerance = test->options->tolerance;
    test->baseline = baseline;
    test->target = fmax(tolerance * baseline.measured, test->options->absolute_tolerance);
    test->scaled_target = rap_allowed_beside(tolerance) * baseline.scaled;
    if (test->defers_plain)
        test->target = test->scaled_target = tolerance * baseline.scaled;
}

/* The plain and the scaled norm that RAP_NORM_AUTO accepts. */
static rap_norms limits_of(const rap_stopping_test *test)
{
    const double plain = fmax(test->options->tolerance * test->baseline.plain, test->floor.plain);
    return (rap_norms){.plain = test->waives_plain ? (double)INFINITY : plain,
                       .scaled = fmax(test->scaled_target, test->floor.scaled)};
}

bool rap_is_met(const rap_stopping_test *test, rap_norms norms)
{
    if (!is_auto(test))
        return norms.measured <= test->target;
    const rap_norms limits = limits_of(test);
    return norms.plain <= test->options->absolute_tolerance ||
           (norms.plain <= limits.plain && norms.scaled <= limits.scaled);
}

double rap_distance_from(const rap_stopping_test *test, rap_norms norms)
{
    const rap_norms limits = limits_of(test);
    return fmax(1, fmax(norms.plain / limits.plain, norms.scaled / limits.scaled));
}

static rap_norms shifted(rap_norms norms, double sign, rap_norms by)
{
    return (rap_norms){norms.plain + sign * by.plain, norms.scaled + sign * by.scaled,
                       norms.measured + sign * by.measured};
}

static void take_norms(const rap_stopping_test *test, rap_vec r, rap_assessment *assessment)
{
    assessment->removed = rap_project_out(test->solver, test->null_space, r);
    assessment->norms = rap_norms_of(test, r);
}

/* Whether rounding could decide the test, so that the residual must be summed more precisely. What
 * M makes of rounding error is not known, so a preconditioned residual always is. */
static bool is_in_doubt(const rap_stopping_test *test, rap_norms norms, rap_norms rounding)
{
    return test->norm_map.is_preconditioned || (rap_is_met(test, shifted(norms, -1, rounding)) &&
                                                !rap_is_met(test, shifted(norms, +1, rounding)));
}

static double rounding_unit(const rap_stopping_test *test)
{
    return rap_epsilon(test->b.type) * sqrt(test->solver->entries);
}

/* No less than rounding_of, without a pass over A: it takes every entry of x to be as large as the
 * largest. */
static rap_norms most_rounding(const rap_stopping_test *test, rap_vec x)
{
    const rap_solver *solver = test->solver;
    const rap_row_weights weights = test->norm_map.weights;
    const double unit = rounding_unit(test);
    const double largest = rap_largest_size(solver->ctx, x);
    const double typical_row =
        solver->largest_row * sqrt(solver->weighted_entries / solver->entries);
    const double plain = unit * (largest * typical_row + test->of_b.plain);
    const double scaled = unit * (largest * solver->largest_scaled_row + test->of_b.scaled);
    if (test->norm_map.is_l1)
        return (rap_norms){plain, scaled, sqrt((double)solver->a->rows.total) * plain};
    return (rap_norms){plain, scaled, weights.scales ? scaled + weights.least * plain : plain};
}

/* That bound is not tried for a tolerance below its part from b alone. */
static bool is_clear_of_rounding(const rap_stopping_test *test, rap_vec x, rap_norms norms)
{
    const double unit = rounding_unit(test);
    if (test->options->tolerance <= unit &&
        test->options->absolute_tolerance <= unit * test->of_b.plain)
        return false;
    const rap_norms most = most_rounding(test, x);
    return norms.measured > most.measured && !is_in_doubt(test, norms, most);
}

static rap_norms larger(rap_norms a, rap_norms b)
{
    return (rap_norms){a.plain < b.plain ? b.plain : a.plain,
                       a.scaled < b.scaled ? b.scaled : a.scaled,
                       a.measured < b.measured ? b.measured : a.measured};
}

static rap_norms rounding_of(const rap_stopping_test *test, const void *x_with_ghosts,
                             rap_vec scratch)
{
    const rap_solver *solver = test->solver;
    rap_krylov_kernels(solver)->bound_rounding(&solver->ctx->queue, solver->a->csr, x_with_ghosts,
                                               test->b.values, scratch.values);
    return rap_norms_of(test, scratch);
}

/* A function's residual cannot be summed more precisely. So it counts as no smaller than the
 * rounding error that the stand-in matrix would cause. */
static rap_assessment assess_by_callback(const rap_stopping_test *test, rap_vec x, rap_vec scratch,
                                         rap_vec r)
{
    const rap_solver *solver = test->solver;
    rap_assessment assessment = {0};
    const rap_norms rounding =
        rounding_of(test, rap_fill_ghosts(solver->ctx, &solver->a->columns, x), scratch);
    rap_solver_residual(solver, x, test->b, r);
    take_norms(test, r, &assessment);
    assessment.rounding = rounding;
    assessment.is_at_rounding = assessment.norms.measured <= rounding.measured;
    if (rap_is_met(test, assessment.norms) && !rap_is_met(test, rounding))
        assessment.norms = larger(assessment.norms, rounding);
    return assessment;
}

rap_assessment rap_assess(const rap_stopping_test *test, rap_vec x, rap_vec scratch, rap_vec r)
{
    const rap_solver *solver = test->solver;
    if (solver->callback)
        return assess_by_callback(test, x, scratch, r);
    const rap_index_map *columns = &solver->a->columns;
    rap_assessment assessment = {0};
    rap_norms rounding = {0};
    if (!test->norm_map.is_preconditioned) {
        rap_residual(solver->ctx, solver->a, x, test->b, r);
        take_norms(test, r, &assessment);
        if (is_clear_of_rounding(test, x, assessment.norms))
            return assessment;
        rounding = rounding_of(test, rap_with_ghosts(columns, x), scratch);
    }
    if (is_in_doubt(test, assessment.norms, rounding)) {
        rap_krylov_kernels(solver)->precise_residual(&solver->ctx->queue, solver->a->csr,
                                                     rap_fill_ghosts(solver->ctx, columns, x),
                                                     test->b.values, r.values);
        take_norms(test, r, &assessment);
    }
    assessment.rounding = rounding;
    assessment.is_at_rounding = assessment.norms.measured <= rounding.measured;
    return assessment;
}

/* Whether most of |b| lies in rows that fix their unknown, as when penalties or identity rows
 * impose boundary values. */
static bool fixed_rows_rule_b(const rap_stopping_test *test, rap_vec scratch)
{
    const rap_solver *solver = test->solver;
    rap_krylov_kernels(solver)->keep_fixed_rows(&solver->ctx->queue, solver->a->csr,
                                                solver->row_sizes, solver->scales.values,
                                                test->b.values, scratch.values);
    return rap_norm(solver->ctx, scratch) > RULING_FRACTION * test->of_b.plain;
}

/* Each row gets the larger of its weights in the two norms, so that a residual which is small in
 * the new norm is small in both. */
static rap_status steer_by_both_norms(rap_stopping_test *test, double scaled_target)
{
    rap_row_weights weights = rap_scaling(test->solver);
    weights.least = scaled_target / test->target;
    test->target = scaled_target;
    test->baseline.measured = test->baseline.scaled;
    return rap_make_norm_map(test->solver, weights, &test->norm_map);
}

static bool is_held_up_by_rounding(const rap_stopping_test *test, const rap_assessment *now)
{
    return test->solver->accepts_rounding && is_auto(test) && now->is_at_rounding &&
           !rap_is_met(test, now->norms) &&
           now->norms.plain <= HIGHEST_FLOOR * test->baseline.plain;
}

/* For an x whose weighted residual is small enough, or as small as it gets. */
static rap_status take_up_plain_norm(rap_stopping_test *test, rap_vec x, rap_vec r, rap_vec scratch,
                                     rap_norms *norms)
{
    const rap_solver *solver = test->solver;
    test->defers_plain = false;
    if (rap_is_met(test, *norms))
        return RAP_SUCCESS;
    const double plain_target =
        fmax(test->options->tolerance * test->baseline.plain, test->options->absolute_tolerance);
    const rap_norms rounding =
        rounding_of(test, rap_fill_ghosts(solver->ctx, &solver->a->columns, x), scratch);
    test->waives_plain = ROUNDING_MARGIN * rounding.plain > plain_target;
    if (test->waives_plain) {
        rap_log(solver->ctx, RAP_LOG_INFO,
                "rounding in the largest rows holds the plain residual up; the scaled one decides");
        return RAP_SUCCESS;
    }
    test->target = plain_target;
    RAP_TRY(steer_by_both_norms(test, test->scaled_target));
    norms->measured = rap_measure(test->solver, test->norm_map, r);
    return RAP_SUCCESS;
}

rap_status rap_review_test(rap_stopping_test *test, rap_vec x, rap_vec r, rap_vec scratch,
                           rap_assessment *now)
{
    rap_norms *norms = &now->norms;
    if (test->defers_plain && (norms->measured <= test->target || now->is_at_rounding))
        RAP_TRY(take_up_plain_norm(test, x, r, scratch, norms));
    if (is_held_up_by_rounding(test, now))
        test->floor = now->rounding;
    const double strict_target = test->options->tolerance * test->baseline.scaled;
    if (!is_auto(test) || !rap_is_plain(test->norm_map) || norms->plain > test->target ||
        norms->plain <= test->options->absolute_tolerance || norms->scaled <= strict_target)
        return RAP_SUCCESS;
    if (fixed_rows_rule_b(test, scratch))
        test->scaled_target = strict_target;
    if (rap_is_met(test, *norms))
        return RAP_SUCCESS;
    rap_log(test->solver->ctx, RAP_LOG_INFO,
            "the residual is small only in the largest rows; going on until it is in all");
    RAP_TRY(steer_by_both_norms(test, strict_target));
    norms->measured = rap_measure(test->solver, test->norm_map, r);
    return RAP_SUCCESS;
}

double rap_tested_residual(const rap_stopping_test *test, rap_norms norms)
{
    if (test->waives_plain)
        return norms.scaled / test->baseline.scaled;
    const double norm = is_auto(test) ? norms.plain : norms.measured;
    return norm == 0 ? 0 : norm / (is_auto(test) ? test->baseline.plain : test->baseline.measured);
}

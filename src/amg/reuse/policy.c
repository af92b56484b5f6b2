#include "amg/reuse/policy.h"

#include <math.h>

enum { FIRST_REPEATS = 4, MAX_REPEATS = 64 };

/* What a new hierarchy takes on diffusion problems. It stands in where values have changed before
 * any solve has shown the real rate. If it is too low, that costs one needless rebuild. */
static const rap_convergence TYPICAL = {.iterations = 14, .digits = 8};

/* Rounding ends any solve's progress here; and no solve counts as having made none. */
static const double MOST_DIGITS = 16;
static const double LEAST_DIGITS = 0.1;

/* Solves whose digits are within this factor share a reference. */
static const double COMPARABLE_DIGITS = 1.5;

/* The rate is not even: the residual of CG often rises first. So up to this fraction of a
 * reference's iterations may be a fixed cost, which does not grow with the digits. */
static const double FIXED_FRACTION = 0.5;

static bool is_overdrawn(const rap_reuse_account *account)
{
    return account->has_failed || (account->debt > 0 && account->debt >= account->price);
}

/* For the values that it last ran for, it would only give the same levels again. */
static bool is_due(const rap_reuse_account *account, uint64_t values)
{
    return values != account->values && (account->repeats_left > 0 || is_overdrawn(account));
}

rap_reuse rap_policy_choose(const rap_reuse_policy *policy, uint64_t values)
{
    if (is_due(&policy->rebuild, values))
        return RAP_REUSE_REBUILD;
    return policy->has_weights && is_due(&policy->weights, values) ? RAP_REUSE_WEIGHTS
                                                                   : RAP_REUSE_GALERKIN;
}

static void note_update(rap_reuse_account *account, bool ran, uint64_t values)
{
    if (!ran) {
        account->age += values != account->values;
        return;
    }
    if (account->repeats_left > 0) {
        account->repeats_left--;
    } else if (account->age == 1 && is_overdrawn(account) && account->last_fresh.digits > 0) {
        const int64_t repeats = account->next_repeats ? account->next_repeats : FIRST_REPEATS;
        account->repeats_left = repeats;
        account->next_repeats = repeats < MAX_REPEATS ? 2 * repeats : MAX_REPEATS;
    } else {
        account->next_repeats = 0;
    }
    account->values = values;
    account->has_failed = false;
    account->age = account->reference_count = 0;
    account->debt = 0;
}

void rap_policy_note_update(rap_reuse_policy *policy, rap_reuse depth, uint64_t values)
{
    note_update(&policy->weights, depth != RAP_REUSE_GALERKIN, values);
    note_update(&policy->rebuild, depth == RAP_REUSE_REBUILD, values);
}

static double digits_apart(rap_convergence a, rap_convergence b)
{
    return fmax(a.digits / b.digits, b.digits / a.digits);
}

/* The iterations beyond those that the reference's rate explains. Negative for a quicker solve. */
static double lost_iterations(rap_convergence solve, rap_convergence reference)
{
    const double stretch = solve.digits / reference.digits;
    const double excess = solve.iterations - stretch * reference.iterations;
    const double doubt = FIXED_FRACTION * reference.iterations * fabs(1 - stretch);
    return copysign(fmax(0, fabs(excess) - doubt), excess);
}

static rap_convergence nearest_reference(const rap_reuse_account *account, rap_convergence solve)
{
    if (account->reference_count == 0)
        return account->last_fresh.digits > 0 ? account->last_fresh : TYPICAL;
    rap_convergence nearest = account->references[0];
    for (int k = 1; k < account->reference_count; k++)
        if (digits_apart(account->references[k], solve) < digits_apart(nearest, solve))
            nearest = account->references[k];
    return nearest;
}

/* Returns the iterations that the solve has lost. A quicker one pays debt back, so that right-hand
 * sides of varying difficulty add up to nothing. */
static double note_solve(rap_reuse_account *account, rap_convergence solve)
{
    const rap_convergence reference = nearest_reference(account, solve);
    const double lost = account->age > 0 ? lost_iterations(solve, reference) : 0;
    const bool is_new =
        account->reference_count == 0 || digits_apart(reference, solve) > COMPARABLE_DIGITS;
    account->debt = fmax(0, account->debt + lost);
    if (is_new && account->reference_count < RAP_MOST_REFERENCES) {
        solve.iterations -= fmax(0, lost);
        account->references[account->reference_count++] = solve;
        if (account->age == 0)
            account->last_fresh = solve;
    }
    return lost;
}

void rap_policy_note_solve(rap_reuse_policy *policy, int64_t iterations, double reduction)
{
    if (iterations == 0)
        return;
    rap_convergence solve = {(double)iterations,
                             fmin(MOST_DIGITS, fmax(LEAST_DIGITS, -log10(reduction)))};
    const double lost_to_weights = note_solve(&policy->weights, solve);
    /* A rebuild answers only for what new weights leave. */
    if (policy->has_weights)
        solve.iterations -= fmax(0, lost_to_weights);
    (void)note_solve(&policy->rebuild, solve);
}

void rap_policy_note_failure(rap_reuse_policy *policy)
{
    const bool weights_may_help = policy->has_weights && policy->weights.age > 0;
    (weights_may_help ? &policy->weights : &policy->rebuild)->has_failed = true;
}

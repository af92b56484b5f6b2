#include "amg/reuse/policy.h"

enum { FIRST_REPEATS = 4, MAX_REPEATS = 64 };

static bool is_overdrawn(const rap_reuse_account *account)
{
    return account->has_failed || (account->debt > 0 && (double)account->debt >= account->price);
}

static bool is_due(const rap_reuse_account *account)
{
    return account->repeats_left > 0 || is_overdrawn(account);
}

rap_reuse rap_policy_choose(const rap_reuse_policy *policy)
{
    if (is_due(&policy->rebuild))
        return RAP_REUSE_REBUILD;
    return policy->has_weights && is_due(&policy->weights) ? RAP_REUSE_WEIGHTS : RAP_REUSE_GALERKIN;
}

static void note_update(rap_reuse_account *account, bool ran)
{
    if (!ran) {
        account->age++;
        return;
    }
    if (account->repeats_left > 0) {
        account->repeats_left--;
    } else if (account->age == 1 && is_overdrawn(account)) {
        const int64_t repeats = account->next_repeats ? account->next_repeats : FIRST_REPEATS;
        account->repeats_left = repeats;
        account->next_repeats = repeats < MAX_REPEATS ? 2 * repeats : MAX_REPEATS;
    } else {
        account->next_repeats = 0;
    }
    account->has_failed = false;
    account->baseline = account->debt = account->age = 0;
}

void rap_policy_note_update(rap_reuse_policy *policy, rap_reuse depth)
{
    note_update(&policy->weights, depth != RAP_REUSE_GALERKIN);
    note_update(&policy->rebuild, depth == RAP_REUSE_REBUILD);
}

/* A quicker solve pays debt back, so that right sides of varying difficulty add up to nothing. */
static void note_solve(rap_reuse_account *account, int64_t iterations)
{
    if (account->baseline == 0)
        account->baseline = iterations;
    else if (account->age > 0)
        account->debt += iterations - account->baseline;
    if (account->debt < 0)
        account->debt = 0;
}

void rap_policy_note_solve(rap_reuse_policy *policy, int64_t iterations)
{
    note_solve(&policy->weights, iterations);
    /* A rebuild answers only for what new weights leave. */
    const int64_t after_weights = policy->weights.baseline;
    note_solve(&policy->rebuild,
               policy->has_weights && after_weights < iterations ? after_weights : iterations);
}

void rap_policy_note_failure(rap_reuse_policy *policy)
{
    const bool weights_may_help = policy->has_weights && policy->weights.age > 0;
    (weights_may_help ? &policy->weights : &policy->rebuild)->has_failed = true;
}

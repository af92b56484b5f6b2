#include "amg/reuse/lag.h"

/* In a longer step the update is under a third of the work. Lagging gains little there, and needs
 * memory. Where the caller has asked for it, a seventh is enough: that shortens the steps of a
 * turbulent channel flow by a fifth. */
static const double MOST_CYCLES_PER_PRICE = 2;
static const double MOST_CYCLES_PER_PRICE_IF_ASKED = 6;

enum { LONGEST_PAUSE = 16 };

bool rap_is_short_step(const rap_lag_account *account)
{
    const double most =
        account->is_asked_for ? MOST_CYCLES_PER_PRICE_IF_ASKED : MOST_CYCLES_PER_PRICE;
    return account->cycles > 0 && (double)account->cycles <= most * account->price;
}

/* A quicker step pays debt back. */
static int64_t debt_after_step(const rap_lag_account *account)
{
    const int64_t debt = account->debt + account->cycles - account->fresh_cycles;
    return account->steps > 0 && debt > 0 ? debt : 0;
}

bool rap_lag_pays(const rap_lag_account *account)
{
    return rap_is_short_step(account) && (double)debt_after_step(account) < account->price;
}

void rap_lag_note_refusal(rap_lag_account *account)
{
    if (account->steps > 0)
        return;
    account->pause = account->last_pause;
    if (account->last_pause < LONGEST_PAUSE)
        account->last_pause = account->last_pause > 0 ? 2 * account->last_pause : 1;
}

void rap_lag_note_update(rap_lag_account *account, bool lags)
{
    if (account->steps == 0)
        account->fresh_cycles = account->cycles;
    if (lags)
        account->last_pause = 0;
    account->pause -= account->pause > 0;
    account->debt = lags ? debt_after_step(account) : 0;
    account->steps = lags ? account->steps + 1 : 0;
    account->cycles = 0;
}

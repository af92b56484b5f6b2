/* When RAP_REUSE_AUTO tries to leave the coarse levels with their old values. That pays where a
 * step takes so few cycles that the Galerkin products are much of its work. It counts the cycles
 * itself, and so needs no word from the caller's Krylov method. Whether the values allow it is for
 * drift.h to say. */
#ifndef RAP_AMG_REUSE_LAG_H
#define RAP_AMG_REUSE_LAG_H

#include <stdbool.h>
#include <stdint.h>

/* Of the option max_drift. */
#define RAP_DEFAULT_DRIFT 2.0

/* A step lasts from one update with new values to the next. */
typedef struct rap_lag_account {
    double price;         /* of the coarse levels' update, in iterations */
    bool is_asked_for;    /* by a max_drift above the default */
    int64_t cycles;       /* of the current step so far */
    int64_t steps;        /* since the coarse levels took values */
    int64_t fresh_cycles; /* of the step in which they did */
    int64_t debt;         /* the cycles that the steps since have taken beyond that */
    /* Where the values do not allow even one step, looking at them is wasted. So it pauses, for
     * twice as many steps each time. */
    int64_t pause, last_pause;
} rap_lag_account;

/* Whether the current step has had cycles, but few. */
bool rap_is_short_step(const rap_lag_account *account);

/* Whether another step on these coarse levels is likely to cost less than their update. */
bool rap_lag_pays(const rap_lag_account *account);

/* The values have ruled that out. */
void rap_lag_note_refusal(rap_lag_account *account);

/* Ends a step. The next has the same coarse levels if `lags`. */
void rap_lag_note_update(rap_lag_account *account, bool lags);

#endif

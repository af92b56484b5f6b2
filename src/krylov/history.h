/* A first guess from earlier solutions: what is kept for it between solves, and whether it pays.
 *
 * Once the history has had time to fill, each solve adds the iterations that its guess saved to an
 * account, and takes off the work of the guess. If the account is overdrawn, the history is
 * forgotten and a pause begins, which is twice as long each time. All calls but the first two are
 * collective. */
#ifndef RAP_KRYLOV_HISTORY_H
#define RAP_KRYLOV_HISTORY_H

#include "krylov/projection.h"

/* So many iterations reduced the residual by this factor. */
typedef struct rap_rate {
    int64_t iterations;
    double reduction;
} rap_rate;

typedef struct rap_history {
    rap_workspace workspace; /* `shared` holds the span, and `method` A times it */
    int count;               /* of the span's columns */
    rap_arena buffers;       /* for the next two */
    rap_dist_matrix fitted;  /* an earlier A, of which only the buffers for multivectors serve */
    void *gram_scratch;

    /* The owner sets this before each solve: the work of an iteration for each row, and A's entries
     * for each row. The unit is one entry in an SpMV. */
    double iteration_work, row_entries;
    int64_t solves; /* since the last pause */
    double balance; /* in iterations */
    int64_t pause_left, last_pause;

    /* Of the solves that had no help: the latest one's rate, and the greatest |x| over the scaled
     * norm of b. */
    rap_rate unaided;
    double amplification;
} rap_history;

/* Makes a zeroed or used history empty. */
void rap_history_reset(rap_context *ctx, rap_history *history);

static inline int64_t rap_history_bytes(const rap_history *history)
{
    return history->workspace.arena.bytes + history->buffers.bytes;
}

/* Whether so many solves are to go without the history, in which case it counts them. */
bool rap_history_pauses(rap_history *history, int solves);

/* Makes room for `length` solutions, and starts a projection on those that there are. The caller
 * has set its null_space and in_energy. Overwrites the solver's shared vectors. */
rap_status rap_history_prepare(rap_history *history, rap_solver *solver, int length,
                               rap_projection *projection);

/* Keeps a solution that is not zero, and forgets any beyond `length`. */
void rap_history_add(rap_history *history, const rap_solver *solver, int length, rap_vec x,
                     rap_vec scratch);

/* Enters a solve in the account. */
void rap_history_account(rap_history *history, int length, double saved_iterations);

#endif

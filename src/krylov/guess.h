/* A solve's use of the history. Both calls are collective, and work on the shared vectors. */
#ifndef RAP_KRYLOV_GUESS_H
#define RAP_KRYLOV_GUESS_H

#include "krylov/refinement.h"

/* Between rap_take_guess and rap_begin_solve: replaces the guess by the projection, if that is
 * better. The targets stay those of the caller's guess. */
void rap_improve_guess(rap_refinement *s, rap_history *history, rap_projection *projection);

/* After rap_finish_solve: completes the outcome, and keeps the solution if it has converged. */
void rap_learn_from_solve(const rap_refinement *s, rap_history *history, rap_outcome *outcome);

#endif

/* All that differs between rapamg (one_rank.c) and rapamg-mpi (mpi/). Rank 0, the leader, alone
 * reads, writes and prints.
 *
 * A rank that fails returns as usual, up to the agree that ends the run. The others meet it in
 * their next agree, and take its status and message. So an agree comes before each collective call
 * of the library. The functions here that return a status are collective, and begin with one. */
#ifndef RAP_TOOLS_RANKS_H
#define RAP_TOOLS_RANKS_H

#include "session.h"

/* Sets s->rank and s->ranks. */
void start_ranks(session *s, int *argc, char ***argv);

/* Returns the leader's exit status on every rank. */
int stop_ranks(int exit_status);

/* Ends every rank, whatever the others are doing. */
_Noreturn void abort_ranks(int exit_status);

/* The status of the lowest rank that has failed, now or before; s->error is then its message. */
rap_status agree(session *s, rap_status status);

rap_status check_same_arguments(session *s, int argc, char **argv);

rap_status create_context(session *s, const rap_context_options *options, rap_context **ctx);

/* Each replaces the values with their sums, or their maxima, over the ranks. */
rap_status sum_over_ranks(session *s, int64_t *values, int count);
rap_status greatest_over_ranks(session *s, int64_t *values, int count);

/* Each replaces the leader's whole object with every rank's rows of it. A matrix is split as a
 * generated problem is; a dense one is column-major. The caller destroys the object, also after a
 * failure. */
rap_status scatter_matrix(session *s, rap_matrix **matrix);
rap_status scatter_dense(session *s, int64_t own_rows, rap_dense **dense);

/* The leader writes the rows of all ranks as one file. */
rap_status gather_and_write_matrix(session *s, const rap_matrix *matrix, const char *path);
rap_status gather_and_write_dense(session *s, const rap_dense *dense, const char *path);

#endif

/* A test runs on a team: the first few ranks of the launch. The others sleep until it ends. */
#ifndef RAP_TEST_MPI_TEAM_H
#define RAP_TEST_MPI_TEAM_H

#include "support/types.h"

#include <rapamg/mpi.h>

int launch_rank(void);
void wait_for_launch(void);

/* For loop tests: 1, 2, 3, 5 and 8 as far as the launch has more ranks, and then all of them. Under
 * RAP_TEST_SMALL, only all. */
int team_count(void);
int team_size_at(int i);

/* Every rank of the launch calls this. False on those that are left out. A launch with fewer than
 * `ranks` makes a smaller team. */
bool join_team(int ranks);

/* For tests that try only one size. */
enum { USUAL_TEAM = 3, WHOLE_LAUNCH = INT32_MAX };

int team_rank(void);
int team_size(void);
MPI_Comm team_communicator(void);
bool is_last_rank(void);

/* Says what a test is trying, for the report of a failure. */
__attribute__((format(printf, 1, 2))) void describe(const char *format, ...);
void print_circumstances(void);

/* As new_context and new_context_with, across the team. */
rap_context *new_team_context(void);
rap_context *new_team_context_with(rap_context_options options);

int64_t sum_of_team(int64_t mine);
/* The sum over the ranks before this one. */
int64_t sum_before_rank(int64_t mine);
/* All ranks' values, end to end. */
number *gather_values(const number *mine, int64_t count);

/* As ASSERT_STATUS, and the whole message must be the same on every rank. */
#define ASSERT_SHARED_STATUS(ctx, call, status, text)                                              \
    (ASSERT_STATUS(ctx, call, status, text), assert_same_text(rap_context_message(ctx)))

void assert_same_text(const char *text);

#endif

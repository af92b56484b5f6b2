/* A level's diagonal (see rap_diagonal), and the check of its values that comes with it. */
#ifndef RAP_AMG_DIAGONAL_H
#define RAP_AMG_DIAGONAL_H

#include "amg/level.h"

/* The work on the pattern. */
rap_status rap_diagonal_setup(rap_arena *arena, rap_local_csr a, bool is_balanced,
                              rap_diagonal *diagonal);

/* Once the level has its copy: adds the node inverses, if its passes can use them. */
rap_status rap_add_node_inverses(rap_level *level);

/* Queues the work on the values, after that of the finer level, which comes before it in their
 * array and may lose its spare vector. Bad values are reported in the context's cells, which the
 * caller clears first. A coarse row that is only rounding error is left alone, unless
 * `keeps_tiny_rows`. */
void rap_diagonal_update(const rap_level *level, bool keeps_tiny_rows);

/* Waits for the reports on `count` levels, and turns the first fault into an error. Adds what
 * they say of cancellation to that. */
rap_status rap_check_diagonals(rap_level *first, int count, rap_cancellation *cancellation);

/* Each own row's sum of sizes, on the finest level; NULL if its diagonal is balanced. */
static inline const void *rap_plain_row_sizes(const rap_level *finest)
{
    return finest->diagonal.balance ? NULL
                                    : rap_own_values(finest, finest->diagonal.full_sizes).values;
}

/* On the whole, judged by the l1 diagonal. */
bool rap_is_diagonally_dominant(const rap_level *level);

/* Coarse values smaller than this, beside their full sizes, are taken for rounding error. */
double rap_null_tolerance(rap_value_type type);

#endif

/* An operator's diagonal (see rap_diagonal), and the check of its values that comes with it.
 *
 * `level` counts the Galerkin products between the caller's matrix and this one. It goes into
 * messages, and above 0 it says that a row may be only rounding error. */
#ifndef RAP_AMG_OPERATOR_DIAGONAL_H
#define RAP_AMG_OPERATOR_DIAGONAL_H

#include "amg/operator/operator.h"

enum { RAP_MAX_LEVELS = 60 };

/* What the checks have found in the rows of all ranks. */
typedef struct rap_row_findings {
    bool has_zero_rows; /* on level 0; they are left out */
    /* On the other levels rows lose size to cancellation; see `full_sizes` in rap_diagonal. */
    bool has_null_rows;       /* some have lost all of it, and are left alone */
    double most_cancellation; /* the largest factor among the others, if it is large; else 0 */
    /* The coarsest level on which that factor reaches RAP_ILL_CONDITIONED, or 0. */
    int nearly_singular_level;
} rap_row_findings;

/* The work on the pattern. If the operator's SpMVs go node by node, it gets node inverses too. */
rap_status rap_add_diagonal(rap_operator *op, bool is_balanced);

/* Gives coarse = R * finer * P the full sizes of its rows. Uses one scratch vector. */
void rap_restrict_sizes(const rap_operator *finer, const rap_dist_matrix *r, bool is_own_r,
                        const rap_operator *coarse, rap_scratch scratch);

/* Queues the work on the values. Bad ones are reported in the context's cells, which the caller
 * clears first. `row_sizes` has each own row's sum of sizes, or is NULL. A coarse row that is only
 * rounding error is left alone, unless `keeps_tiny_rows`. */
void rap_update_diagonal(const rap_operator *op, int level, const void *row_sizes,
                         bool keeps_tiny_rows);

/* Waits for those reports on the levels from `first` to before `end`, where ops[l] is level l's
 * operator. Turns the first fault into an error, and adds the rest to `found`. */
rap_status rap_check_diagonals(const rap_operator *const *ops, int first, int end,
                               rap_row_findings *found);

/* Level 0: each own row's sum of sizes; NULL if the diagonal is balanced. */
static inline const void *rap_plain_row_sizes(const rap_operator *op)
{
    return op->diagonal.balance ? NULL : rap_own_values(op, op->diagonal.full_sizes).values;
}

/* Writes 1 / a_ii for the own rows, and 0 for those that are left alone. */
void rap_invert_plain_diagonal(const rap_operator *op, void *inverse);

/* Collective: the mean, over all entries, of their row's l1 diagonal over its plain one. It is at
 * most 2 if A is diagonally dominant. */
double rap_mean_l1_ratio(const rap_operator *op);

/* Collective: the rows in which that ratio is above `bound`. */
int64_t rap_count_l1_ratios_above(const rap_operator *op, double bound);

/* Coarse values smaller than this, beside their full sizes, are taken for rounding error. */
double rap_null_tolerance(rap_value_type type);

#endif

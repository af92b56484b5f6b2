/* What the public cycles and solves share: the checks of their vectors, and the way in which their
 * columns go through the preconditioner, several at a time where that is faster. */
#ifndef RAP_SOLVER_COLUMNS_H
#define RAP_SOLVER_COLUMNS_H

#include "krylov/krylov.h"
#include "solver/handle.h"

typedef struct rap_in_and_out {
    const char *input_name, *output_name;
    const rap_dense *input;
    rap_dense *output;
    bool are_vectors;
} rap_in_and_out;

/* Of A's size, and with the same number of columns on all ranks. */
rap_status rap_check_operands(const rap_amg *amg, rap_in_and_out operands);

typedef struct rap_forms {
    rap_preconditioner_form single;
    rap_preconditioner_form multi; /* without `apply` if the columns go one by one */
    bool is_conjugated;            /* they are the conjugates of what was asked for */
} rap_forms;

/* Collective. */
rap_status rap_prepare_forms(rap_amg *amg, rap_op op, int64_t columns, rap_forms *forms);

/* Moves a group that starts as zeros on to the next columns that go together. Returns whether any
 * were left. */
bool rap_next_group(const rap_forms *forms, rap_column_group *group);

#endif

/* What the public cycles and solves share: the checks of their vectors, and the choice of the
 * hierarchy that does the work. */
#ifndef RAP_AMG_USES_H
#define RAP_AMG_USES_H

#include "amg/amg.h"

typedef struct rap_in_and_out {
    const char *input_name, *output_name;
    const rap_dense *input;
    rap_dense *output;
    bool are_vectors;
} rap_in_and_out;

/* Of the finest level's size, and with the same number of columns on all ranks. */
rap_status rap_check_operands(const rap_amg *amg, rap_in_and_out operands);

typedef struct rap_cycles {
    const rap_hierarchy *single;
    const rap_hierarchy *multi; /* NULL if the columns go one by one */
    rap_op op;                  /* of both */
    bool is_conjugated;         /* they are the conjugates of what was asked for */
} rap_cycles;

/* Collective, once the cycle is prepared; with a transposing op, its symmetry is known too. */
rap_status rap_choose_cycles(rap_amg *amg, rap_op op, int64_t columns, rap_cycles *cycles);

/* How many of the remaining columns go together next. */
int rap_group_size(const rap_cycles *cycles, int64_t remaining);

#endif

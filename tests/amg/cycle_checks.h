/* Checks of a cycle's other forms against its plain one, and inputs for them. */
#ifndef RAP_TEST_AMG_CYCLE_CHECKS_H
#define RAP_TEST_AMG_CYCLE_CHECKS_H

#include "support/columns.h"

/* They are numbered from 1, after RAP_SMOOTHER_AUTO. */
int smoother_count(void);

/* `count` random vectors, one after the other. */
const number *noise(const hierarchy *h, int count, uint64_t seed);
columns random_columns(const hierarchy *h, int count, int seed);

/* Solves for a known x, which it must find. Returns the iterations. */
int64_t count_to_right_x(const hierarchy *h);

/* New values for an update, with the same symmetry. */
host_matrix with_uneven_diagonal(host_matrix a);

/* Both apply the cycle to `count` columns at once. */
void assert_transposed_cycle(const hierarchy *h, rap_op op, int count);
void assert_cycles_as_alone(const hierarchy *h, int count, int seed);

#endif

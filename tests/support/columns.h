/* Several vectors at once. The tests hold them one after the other. */
#ifndef RAP_TEST_COLUMNS_H
#define RAP_TEST_COLUMNS_H

#include "support/hierarchy.h"

typedef struct columns {
    int count;
    const number *values; /* NULL for NaN */
    rap_layout layout;    /* in which the library gets them, with padding */
} columns;

rap_dense *dense_for(const hierarchy *h, columns given);
number *read_columns(const rap_dense *dense);

number *apply_to_columns(const hierarchy *h, rap_op op, columns r);

typedef struct solutions {
    rap_status status;
    const rap_solve_report *reports;
    const number *x;
} solutions;

/* `guess` may be NULL. x gets the other layout than b. */
solutions solve_columns(const hierarchy *h, columns b, const number *guess,
                        rap_solve_options options);

/* Each column must have converged, by the tests' own product with `a`. */
void assert_all_solved(const hierarchy *h, host_matrix a, columns b, solutions s, double tolerance);

#endif

/* How far an operator is from Hermitian. The tests are collective.
 *
 * A *fixed* row has only its diagonal, as a Dirichlet row has; the others are *free*. Programs
 * often leave a fixed row's column in place, and that alone makes A nonsymmetric. On vectors that
 * are zero in the fixed rows, it still acts as a Hermitian matrix with a real spectrum. */
#ifndef RAP_AMG_OPERATOR_SYMMETRY_H
#define RAP_AMG_OPERATOR_SYMMETRY_H

#include "amg/operator/operator.h"

typedef enum rap_symmetry {
    RAP_NONSYMMETRIC,
    RAP_HERMITIAN_IN_FREE_ROWS,
    RAP_HERMITIAN
} rap_symmetry;

/* Both are to rounding. */
bool rap_operator_is_hermitian(const rap_operator *op, rap_scratch scratch);
bool rap_free_rows_are_hermitian(const rap_operator *op, rap_scratch scratch);

/* As far from it as convection makes a matrix, fixed rows aside. */
bool rap_operator_is_skew(const rap_operator *op, rap_scratch scratch);

/* z = inverse(A) r in the fixed rows, and 0 in the free ones. */
void rap_solve_fixed_rows(const rap_operator *op, rap_vec r, rap_vec z);

#endif

/* How far an operator is from Hermitian. Both tests are collective. */
#ifndef RAP_AMG_OPERATOR_SYMMETRY_H
#define RAP_AMG_OPERATOR_SYMMETRY_H

#include "amg/operator/operator.h"

/* To rounding. */
bool rap_operator_is_hermitian(const rap_operator *op, rap_scratch scratch);

/* As far from it as convection makes a matrix, Dirichlet rows aside. For an operator whose diagonal
 * is balanced. */
bool rap_operator_is_skew(const rap_operator *op);

#endif

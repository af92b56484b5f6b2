/* The largest eigenvalue of M A, for an approximate inverse M. All estimates are collective.
 * They are from below, and are then rounded up by at most 2%, so that their bits do not depend on
 * how the ranks share the sums. */
#ifndef RAP_AMG_OPERATOR_LANCZOS_H
#define RAP_AMG_OPERATOR_LANCZOS_H

#include "amg/operator/operator.h"

/* z = M r. Both have room for the operator's ghosts. */
typedef void rap_inverse_product(const void *m, rap_vec r, rap_vec z);

/* A and M are Hermitian, and the eigenvalues of M A have a mean of 1. This one is close enough for
 * a smoother to rely on. It is 0 if the diagonal has both signs. */
double rap_estimate_radius(const rap_operator *op, rap_inverse_product *multiply, const void *m,
                           rap_scratch scratch);

/* The same, where M has the inverses of the diagonal blocks. */
double rap_estimate_node_radius(const rap_operator *op, rap_scratch scratch);

/* M is the inverse of the l1 diagonal, and A is not far from Hermitian. This one is rough, and from
 * 1/4 to 1. */
double rap_estimate_l1_radius(const rap_operator *op, rap_scratch scratch);

#endif

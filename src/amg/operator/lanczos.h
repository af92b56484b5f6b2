/* The largest eigenvalue of M A, where M has the inverses of an operator's diagonal blocks. */
#ifndef RAP_AMG_OPERATOR_LANCZOS_H
#define RAP_AMG_OPERATOR_LANCZOS_H

#include "amg/operator/operator.h"

/* Collective, for a Hermitian A. The estimate is from below, and is then rounded up by at most 2%,
 * so that its bits do not depend on how the ranks share the sums. It is 0 if the diagonal has both
 * signs. */
double rap_estimate_node_radius(const rap_operator *op, rap_scratch scratch);

#endif

/* Whether a matrix that comes without a method is a saddle point. */
#ifndef RAP_COUPLED_SCHUR_SADDLE_H
#define RAP_COUPLED_SCHUR_SADDLE_H

#include "core/matrix.h"

/* Collective: whether rows with neighbours have a zero diagonal, or diagonals of both signs. It
 * costs one look at each row. */
bool rap_has_unusual_diagonal(const rap_matrix *a);

/* Collective, for a matrix that has. */
rap_status rap_is_saddle_point(const rap_matrix *a, bool *is_saddle_point);

#endif

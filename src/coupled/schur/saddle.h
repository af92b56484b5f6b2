/* Whether a matrix that comes without a method is a saddle point. */
#ifndef RAP_COUPLED_SCHUR_SADDLE_H
#define RAP_COUPLED_SCHUR_SADDLE_H

#include "core/matrix.h"

/* Collective. For a matrix whose diagonal has one sign, it costs one look at each row. */
rap_status rap_is_saddle_point(const rap_matrix *a, bool *is_saddle_point);

#endif

/* Whether a matrix that comes without a method is a saddle point. */
#ifndef RAP_COUPLED_SCHUR_SADDLE_H
#define RAP_COUPLED_SCHUR_SADDLE_H

#include "core/matrix.h"

typedef struct rap_diagonal_findings {
    bool is_unusual; /* rows with neighbours have a zero diagonal, or diagonals of both signs */
    bool is_saddle_point;
} rap_diagonal_findings;

/* Collective. For a usual diagonal it costs one look at each row. */
rap_status rap_examine_diagonal(const rap_matrix *a, rap_diagonal_findings *found);

#endif

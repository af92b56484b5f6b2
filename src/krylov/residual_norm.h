/* A residual r is measured as the 2-norm of L r. The norm map L is the identity, a weight for each
 * row, or the preconditioner M. Or else r itself is measured in the 1-norm. */
#ifndef RAP_KRYLOV_RESIDUAL_NORM_H
#define RAP_KRYLOV_RESIDUAL_NORM_H

#include "krylov/solver.h"

/* All zeros is the plain 2-norm. */
typedef struct rap_norm_map {
    bool is_preconditioned;
    bool is_l1; /* L is the identity, and |.| is the 1-norm */
    rap_row_weights weights;
    rap_vec measured; /* work space, unless L is the identity */
} rap_norm_map;

static inline bool rap_is_plain(rap_norm_map norm_map)
{
    return !norm_map.measured.values && !norm_map.is_l1;
}

/* L is these weights, or M if they are all zeros. */
rap_status rap_make_norm_map(rap_solver *solver, rap_row_weights weights, rap_norm_map *norm_map);

/* r = L r */
void rap_apply_norm_map(const rap_solver *solver, rap_norm_map norm_map, rap_vec r);

/* |L r|. If L is M, this leaves M r in norm_map.measured. */
double rap_measure(const rap_solver *solver, rap_norm_map norm_map, rap_vec r);

/* The same for each column of a multivector whose norms are near 1. L must be M, or the norm the
 * 1-norm. */
rap_scalars rap_measure_each(const rap_solver *solver, rap_norm_map norm_map, rap_vec r);

/* z = M inverse(L) r, for an r to which L has been applied. */
void rap_precondition_mapped(const rap_solver *solver, rap_norm_map norm_map, rap_vec r, rap_vec z);

#endif

/* A gauge measures a residual r as the 2-norm of L r, where L is the identity, a weight for each
 * row, or the preconditioner. */
#ifndef RAP_KRYLOV_RESIDUAL_NORM_H
#define RAP_KRYLOV_RESIDUAL_NORM_H

#include "krylov/solver.h"

/* All zeros is the plain 2-norm. */
typedef struct rap_norm_map {
    bool is_preconditioned;
    rap_row_weights weights;
    rap_vec measured; /* work space, for any gauge but the plain one */
} rap_norm_map;

static inline bool rap_is_plain(rap_norm_map gauge)
{
    return !gauge.measured.values;
}

/* With weights, or else with the preconditioner. */
rap_status rap_make_gauge(rap_solver *solver, rap_row_weights weights, rap_norm_map *gauge);

/* r = L r */
void rap_apply_gauge(const rap_solver *solver, rap_norm_map gauge, rap_vec r);

/* |L r|. The preconditioned gauge leaves M r in gauge.gauged. */
double rap_measure(const rap_solver *solver, rap_norm_map gauge, rap_vec r);

/* The same for each member of a multivector whose norms are near 1, under the preconditioned gauge.
 */
rap_scalars rap_measure_each(const rap_solver *solver, rap_norm_map gauge, rap_vec r);

/* z = M inverse(L) r, for an r that is already gauged. */
void rap_precondition_gauged(const rap_solver *solver, rap_norm_map gauge, rap_vec r, rap_vec z);

#endif

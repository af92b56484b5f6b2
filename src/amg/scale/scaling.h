/* Rows or columns in different scales, as constraint rows and mixed units give.
 *
 * P assumes that rows add up to about zero, and R that columns do. Where they are far from that,
 * the hierarchy is built for W A C instead, and the cycle is C cycle(W r). The diagonal W and C are
 * exact where one of them makes A symmetric; see potential.h. Else they are smooth vectors of A's
 * transpose and of A: a guess from A's diagonal, or ones, after some Jacobi sweeps. They stay until
 * the next rebuild. */
#ifndef RAP_AMG_SCALE_SCALING_H
#define RAP_AMG_SCALE_SCALING_H

#include "amg/operator/import.h"

typedef struct rap_scaling_request {
    bool is_hermitian;
    /* A system keeps its columns, and only entries within one kind of unknown count. */
    bool is_system;
    const int32_t *kinds; /* for the square form's rows; may be NULL */
} rap_scaling_request;

/* Collective, for a level with its diagonal. The scales are in `arena`, and none if A needs none.
 */
rap_status rap_find_scales(rap_arena *arena, const rap_operator *op, rap_scaling_request request,
                           rap_scales *scales);

/* Gives a rough x for A x = b, by the levels that were built on the rough scales. */
typedef struct rap_rough_solver {
    void (*solve)(const void *self, rap_vec b, rap_vec x);
    const void *self;
    rap_vec shape; /* of x */
} rap_rough_solver;

/* Collective, for the real operator that has these rough scales. Jacobi sweeps leave a smooth error
 * in them, which costs 2 to 10 times the iterations where the coefficient jumps. This multiplies
 * them by the solution for the diagonal, unless that is not positive. */
rap_status rap_refine_scales(const rap_operator *op, rap_rough_solver solver, rap_scales scales,
                             bool *is_refined);

/* to = scales * x, also for multivectors. `to` may be x. */
void rap_apply_scales(const rap_operator *op, const void *scales, rap_vec x, rap_vec to);

/* Collective: whether x has at least this fraction of its largest size in each row that does not
 * fix its unknown. */
bool rap_is_even(const rap_operator *op, rap_vec x, double fraction);

/* Collective: whether it has an excess, and either in many rows or beside an even diagonal. */
bool rap_looks_scaled(const rap_operator *op, rap_scratch scratch);

#endif

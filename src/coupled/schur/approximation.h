/* The approximations of the Schur complement S = C - B inverse(K) G: which suits a matrix, and the
 * matrix that its hierarchy is for. rap_schur_approximation has their formulas. All calls but the
 * first are collective. */
#ifndef RAP_COUPLED_SCHUR_APPROXIMATION_H
#define RAP_COUPLED_SCHUR_APPROXIMATION_H

#include "coupled/isolation.h"
#include "coupled/product.h"
#include "coupled/schur/diagonal.h"
#include "coupled/system.h"

/* Beside a cycle on `matrix`, the second field's solve multiplies by `scales`. */
typedef struct rap_complement {
    rap_schur_approximation kind;
    const rap_dist_matrix *matrix; /* NULL for the diagonal */
    void *scales;
    rap_isolation isolation;
    /* C, or [G; C], or the rank's rows of the caller's matrix. */
    rap_submatrix block;
    /* C - L = [-B inverse(D), I] [G; C] */
    rap_dist_matrix elimination;
    rap_product product;
    rap_extension fetched; /* of the caller's matrix */
} rap_complement;

/* A later one in the enum costs more, and serves where an earlier one has ceased to. */
rap_schur_approximation rap_choose_approximation(rap_saddle_facts facts, int64_t second_rows);

/* If the system's allowance is then exceeded, nothing is left to undo. */
rap_status rap_plan_complement(rap_coupled_system *system, const rap_saddle *saddle,
                               rap_schur_approximation kind, rap_complement *complement);

/* `weight` is the t of RAP_SCHUR_CAHOUET_CHABARD, the factor of DIAGONAL, and 1 for the others. */
rap_status rap_compute_complement(const rap_coupled_system *system, const rap_saddle *saddle,
                                  double weight, const rap_complement *complement);

#endif

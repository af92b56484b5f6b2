/* The hierarchy for K, with what the caller has said of A's unknowns or K's pattern shows of them.
 */
#ifndef RAP_COUPLED_SCHUR_FIRST_FIELD_H
#define RAP_COUPLED_SCHUR_FIRST_FIELD_H

#include "coupled/field.h"
#include "coupled/system.h"

/* The rank's rows of the caller's near-nullspace. All zeros is none. */
typedef struct rap_given_modes {
    rap_modes modes;
    int64_t rows;
} rap_given_modes;

/* Collective: adds the part for `k`, whose rows are those of `field`, and have the mark 0. */
rap_status rap_add_first_field(rap_coupled_system *system, int space, const rap_dist_matrix *k,
                               const rap_field *field, const uint8_t *marks, rap_given_modes given);

#endif

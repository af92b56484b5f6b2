/* How the caller's matrix becomes an operator: as it is, or else in a copy. A copy may be without
 * duplicates, have whole blocks, be scaled, or have zeros where a later matrix has lost entries. */
#ifndef RAP_AMG_OPERATOR_IMPORT_H
#define RAP_AMG_OPERATOR_IMPORT_H

#include "amg/operator/operator.h"
#include "spgemm/spgemm.h"

/* The diagonal W and C of amg/scale/scaling.h, for the own rows. NULL stands for ones. */
typedef struct rap_scales {
    const void *rows, *columns;
    bool are_rough; /* they come from Jacobi sweeps, which did not converge */
} rap_scales;

/* Start with zeros, and end with rap_reset_spgemm on `merge`. Arrays are in the operator's arena.
 */
typedef struct rap_import {
    rap_scales scales; /* the operator is W A C */
    bool is_merged;
    rap_spgemm_plan merge;
    void *places;              /* see rap_form_nodes */
    const void *column_scales; /* with ghosts; may be NULL */
    /* The operator's pattern, and room for values. It has no arrays until they are needed. */
    rap_local_csr copy;
    /* For making that, since the caller's arrays may be gone by then. It is all zeros if the
     * operator's SELL copy has the pattern. */
    rap_pattern_record record;
    /* The latest pattern that was only a part of the operator's, and where its entries go. */
    rap_pattern_id subset;
    void *subset_places;
    bool takes_subset; /* the current matrix has that pattern */
} rap_import;

static inline bool rap_is_scaled(const rap_import *import)
{
    return import->scales.rows || import->scales.columns;
}

/* Collective: gives an empty operator the pattern, with nodes if `node_rows` is above 1 and they
 * suit it. The scales must outlive it. */
rap_status rap_import_pattern(rap_operator *op, const rap_dist_matrix *given, int32_t node_rows,
                              rap_scales scales, rap_import *import);

/* Makes ready for later matrices with fewer entries. Call it while the operator has the first. */
rap_status rap_remember_pattern(rap_operator *op, rap_import *import);

/* Collective: sets takes_subset, if the operator's pattern has all entries of this other one. */
rap_status rap_plan_subset(rap_operator *op, const rap_matrix *given, rap_import *import);

/* Takes the values, or the arrays, of any matrix with the first pattern, or with that subset. */
void rap_import_values(rap_operator *op, const rap_import *import, rap_local_csr given);

#endif

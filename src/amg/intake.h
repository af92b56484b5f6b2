/* How the caller's matrix becomes the finest level's: as it is, or else in a copy. A copy may be
 * without duplicates, have whole blocks, be scaled, or have zeros where a later matrix has lost
 * entries. */
#ifndef RAP_AMG_INTAKE_H
#define RAP_AMG_INTAKE_H

#include "amg/level.h"

/* Start with zeros, and end with rap_reset_spgemm on `merge`. Arrays are in the level's arena. */
typedef struct rap_intake {
    bool is_merged;
    rap_spgemm_plan merge;
    void *places;              /* see rap_form_nodes */
    const void *column_scales; /* with ghosts; may be NULL */
    rap_local_csr
        copy; /* the level's pattern, and room for values; without arrays if it has none yet */
    rap_pattern_record record; /* for making that: the caller's arrays may be gone by then */
    /* The latest pattern that was only a part of the level's, and where its entries go. */
    rap_pattern_id subset;
    void *subset_places;
    bool takes_subset; /* the current matrix has that pattern */
} rap_intake;

/* Collective: gives the level the pattern, with nodes if `node_rows` is above 1 and they suit it.
 * The level has its scales, if any. */
rap_status rap_take_pattern(rap_level *level, const rap_dist_matrix *given, int32_t node_rows,
                            rap_intake *intake);

/* Makes ready for later matrices with fewer entries. Call it while the level has the first. */
rap_status rap_remember_pattern(rap_level *level, rap_intake *intake);

/* Collective: sets takes_subset, if the level's pattern has all entries of this other one. */
rap_status rap_plan_subset(rap_level *level, const rap_matrix *given, rap_intake *intake);

/* Takes the values, or the arrays, of any view with the first pattern, or with that subset. */
void rap_take_values(rap_level *level, const rap_intake *intake, rap_local_csr given);

#endif

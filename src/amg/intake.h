/* How the caller's matrix becomes the finest level's: as it is, or else in a copy that has no
 * duplicates, or has whole blocks. */
#ifndef RAP_AMG_INTAKE_H
#define RAP_AMG_INTAKE_H

#include "amg/level.h"

/* Start with zeros, and end with rap_product_reset on `merge`. */
typedef struct rap_intake {
    bool is_merged;
    rap_product merge;
    void *places; /* in the level's arena; see rap_form_nodes */
} rap_intake;

/* Collective: gives the level the pattern, with nodes if `node_rows` is above 1 and they suit it.
 */
rap_status rap_take_pattern(rap_level *level, const rap_operator *given, int32_t node_rows,
                            rap_intake *intake);

/* Takes the values, or the arrays, of any view with that pattern. */
void rap_take_values(rap_level *level, const rap_intake *intake, rap_view given);

#endif

/* What each coupled method supplies. coupled.c does the rest. All calls are collective. */
#ifndef RAP_COUPLED_METHOD_H
#define RAP_COUPLED_METHOD_H

#include "coupled/form.h"

/* `state` has `state_bytes`, which start as zeros. It owns nothing: its arrays are in the system's
 * arenas. */
typedef struct rap_coupled_method {
    size_t state_bytes;
    int most_parts;
    double least_diagonal;   /* see rap_row_facts */
    bool suits_long_restart; /* see rap_preconditioner_form */
    /* Checks the options, and copies those operands that are not borrowed. Only here do the
     * system's options point to them. */
    rap_status (*start)(rap_coupled_system *system, const rap_matrix *a, void *state);
    /* The symbolic work of a rebuild: the spaces, the factors but for A, and the parts. A has its
     * values already. */
    rap_status (*plan)(rap_coupled_system *system, void *state);
    /* The numeric work, which ends with every other factor refilled and every part updated. Under
     * AUTO it may instead set the system's is_outgrown, and a rebuild follows. */
    rap_status (*compute)(rap_coupled_system *system, void *state, rap_reuse reuse);
    /* z = M r. The z has the room of the form's whole space, and r may have none. */
    void (*apply)(const rap_coupled_form *form, const void *state, rap_vec r, rap_vec z);
    /* What to try after a slow solve. */
    const char *advice;
} rap_coupled_method;

extern const rap_coupled_method rap_schur, rap_cpr, rap_ams;

#endif

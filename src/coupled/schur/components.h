/* Finds the components of a velocity or a displacement from its matrix. */
#ifndef RAP_COUPLED_SCHUR_COMPONENTS_H
#define RAP_COUPLED_SCHUR_COMPONENTS_H

#include "parallel/dist_matrix.h"

typedef struct rap_components {
    int count;        /* 1 unless K couples them or has whole blocks of them */
    uint8_t *of_rows; /* for the own rows, in the back end's memory */
} rap_components;

/* Collective. A node may lie on two ranks. */
rap_status rap_find_components(rap_arena *scratch, const rap_dist_matrix *k, rap_components *found);

#endif

/* What measure.c finds of the finest A at each rebuild, for the defaults and for advice. */
#ifndef RAP_AMG_MEASURE_FACTS_H
#define RAP_AMG_MEASURE_FACTS_H

#include <stdbool.h>

typedef struct rap_matrix_facts {
    bool is_dominant; /* diagonally, on the whole; measured for classical AMG alone */
    /* It is large, scalar and nearly Hermitian, and classical AMG smooths it well. So it may
     * converge with a cheaper P too. */
    bool is_large_diffusion;
    /* Its positive entries are no larger than well-shaped linear elements give. */
    bool is_nearly_dominant;
    bool has_flat_layers; /* of elements; measured only if the last two hold */
    /* It is large, real and nearly symmetric, smoothed aggregation smooths it well, and its nodes
     * have more modes than rows. */
    bool is_large_solid;
    bool has_waves; /* it is scalar, with a mass term that opposes its diagonal, as Helmholtz's */
    bool has_faint_diagonal; /* beside the rest of its rows; measured for classical AMG alone */
    /* It is large, dominant and not Hermitian, and has rows with only a diagonal. */
    bool has_identity_rows;
} rap_matrix_facts;

#endif

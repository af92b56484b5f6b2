/* A factor is a matrix that an application of a coupled method multiplies by. It has a SELL copy,
 * and from the first transposed application on, a transpose. The calls are collective. */
#ifndef RAP_COUPLED_FACTOR_H
#define RAP_COUPLED_FACTOR_H

#include "amg/operator/storage.h"
#include "parallel/transpose.h"

/* All zeros is no factor. Its owner calls rap_refill when the matrix has new values. */
typedef struct rap_factor {
    rap_dist_matrix *matrix;
    int row_space, column_space; /* see rap_coupled_system */
    rap_transposition transposition;
    uint64_t transposed_version; /* of that one's values; 0 until it is planned */
} rap_factor;

/* Gives a finalized matrix a SELL copy without values, if that suits it. */
rap_status rap_store_factor(rap_arena *arena, bool saves_memory, rap_dist_matrix *a);

/* Makes the transpose current for values of this version. */
rap_status rap_transpose_factor(rap_arena *arena, bool saves_memory, uint64_t version,
                                rap_factor *factor);

#endif

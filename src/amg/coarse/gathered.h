/* A whole level on the host, for a direct solve. Every rank that has rows of the level fetches all
 * of them, solves for the whole, and keeps its own rows of the result. All calls are collective. */
#ifndef RAP_AMG_COARSE_GATHERED_H
#define RAP_AMG_COARSE_GATHERED_H

#include "amg/operator/operator.h"

typedef struct rap_gathered {
    rap_index_map map; /* whose ghosts are all other rows, unless the rank has none itself */
    rap_extension rows;
    rap_vec whole; /* with room for all of a vector, if the rank has only a part */
    /* The rest is host memory. */
    rap_local_csr pattern; /* with global columns */
    void *staged;          /* values on their way to or from the back end */
    double *full_sizes;    /* 0 for a row that is left alone */
} rap_gathered;

/* Fetches the pattern. It can then stage multivectors of up to `width` columns. */
rap_status rap_gather_pattern(rap_arena *arena, const rap_operator *op, int width,
                              rap_gathered *level);

/* Reads the rows' full sizes, and stages the matrix's values. */
void rap_gather_values(const rap_operator *op, const rap_gathered *level);

/* Stages all ranks' parts of a vector. */
void rap_gather_vector(rap_context *ctx, rap_vec own, const rap_gathered *level);

double complex rap_staged_value(const rap_gathered *level, int64_t k);
void rap_stage_value(const rap_gathered *level, int64_t k, double complex value);

static inline int64_t rap_gathered_offset(const rap_gathered *level, int64_t row)
{
    return rap_get_integer(level->pattern.offsets, row, rap_offset_size(level->pattern.index_type));
}

static inline int64_t rap_gathered_column(const rap_gathered *level, int64_t k)
{
    return rap_get_integer(level->pattern.columns, k, rap_column_size(level->pattern.index_type));
}

#endif

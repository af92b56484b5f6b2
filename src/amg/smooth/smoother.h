/* A smoother is a table of functions, with its state in each level. */
#ifndef RAP_AMG_SMOOTH_SMOOTHER_H
#define RAP_AMG_SMOOTH_SMOOTHER_H

#include "amg/level.h"
#include "amg/smooth/kernels.h"
#include "parallel/pipeline.h"

/* An iterate, and a vector that a smoother may overwrite and exchange with it. */
typedef struct rap_iterate {
    rap_vec x, spare;
    rap_pipeline *pipeline; /* passes that these two still wait for; none unless it uses_pipeline */
    /* If not NULL, where the sum of conj(b) * x goes. A smoother that has it for free, in its last
     * step after the coarse correction, writes it and clears this. */
    rap_scalars *wanted_dot;
    bool is_zero; /* x is zero, and not stored: set by a smoother that does nothing before */
} rap_iterate;

static inline void rap_exchange(rap_iterate *iterate)
{
    const rap_vec next = iterate->spare;
    iterate->spare = iterate->x;
    iterate->x = next;
}

typedef struct rap_smoother_method {
    /* Whether smoothing after the coarse correction is the adjoint of that before it. CG needs so.
     */
    bool is_symmetric;
    bool uses_pipeline; /* it reads A through the pipeline alone, and so from a SELL copy */
    int default_sweeps; /* 0 for the transfer method's degrees */
    int passes;         /* over A, in one sweep */

    /* The work on the pattern, which allocates level->smoother; and that on the values, which
     * follows the diagonal's and does not allocate. The second may be NULL. */
    rap_status (*setup)(rap_level *level);
    void (*update)(const rap_level *level);
    /* Runs before the first cycle on new values, unless one sweep was asked for. It may wait for
     * the GPU. May be NULL. */
    void (*tune)(rap_level *level, bool is_hermitian);

    /* Between them, these two exchange the iterate's vectors an even number of times. On a
     * transposed level each is the transpose of what the other is on an ordinary one. */
    void (*before)(const rap_level *level, rap_vec b, bool from_zero, rap_iterate *iterate);
    void (*after)(const rap_level *level, rap_vec b, rap_iterate *iterate);
} rap_smoother_method;

extern const rap_smoother_method rap_l1_jacobi, rap_chebyshev, rap_gauss_seidel, rap_fc_jacobi;

/* NULL for a value that is not a smoother. */
const rap_smoother_method *rap_smoother_method_of(rap_smoother smoother);

static inline const rap_smooth_value_kernels *rap_smooth_values(const rap_level *level)
{
    return RAP_VALUE_KERNELS(rap_smooth_value_tables, level->arena.ctx, level->a);
}

#endif

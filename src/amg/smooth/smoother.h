/* A smoother is a table of functions. An instance of it is made from one operator, and knows
 * nothing of levels. docs/architecture.md shows how to add one. */
#ifndef RAP_AMG_SMOOTH_SMOOTHER_H
#define RAP_AMG_SMOOTH_SMOOTHER_H

#include "amg/operator/symmetry.h"
#include "amg/smooth/kernels.h"
#include "parallel/pipeline.h"

#include <rapamg/amg.h>

enum { RAP_MAX_SWEEPS = 16 };

/* What its maker has chosen for it, or knows of the operator's rows. */
typedef struct rap_smoother_settings {
    int sweeps;
    /* Where the spectrum of inverse(l1 diagonal) A is taken to end, if it is real. */
    double spectrum_end;
    const void *coarse_numbers; /* as in rap_numbering, if it is to tell coarse points from fine;
                                   else NULL */
    const int32_t *kinds;       /* for a system by unknown; else NULL */
    bool inverts_nodes; /* also if A is not Hermitian; the operator then has node inverses */
    /* If A is Hermitian, a transposed cycle is the conjugate transpose; see cycle/transposes.h. */
    bool is_transposed_as_adjoint;
} rap_smoother_settings;

typedef struct rap_smoother_instance {
    const struct rap_smoother_method *method;
    const rap_operator *a;
    rap_smoother_settings settings;
    void *state; /* the method's state_bytes, which start as zeros */
    /* `tune` may set these. A GPU replays a cycle's launches as long as `tuning` stays the same, so
     * that is a hash of all that decides the arguments of the smoother's kernels. */
    uint64_t tuning;
    bool is_mild, lacks_fsai; /* see RAP_NOTE_MILD_SMOOTHER and RAP_NOTE_NO_FSAI */
} rap_smoother_instance;

/* The approximation x that a cycle is improving. It may be a multivector. */
typedef struct rap_iterate {
    const rap_dist_matrix *a; /* the operator's matrix; in a transposed cycle, its transpose */
    bool is_transposed;
    bool is_rounded; /* these two are for SpMVs with `a`; see rap_sweep_spmv */
    const uint32_t *lumps;
    const void *l1_inverse; /* the operator's, in the order of a's rows */
    rap_vec x;
    rap_vec spare;          /* a smoother may overwrite it, and swap it with x */
    bool is_zero;           /* x counts as zero, whatever it holds. Whoever writes x clears this. */
    rap_pipeline *pipeline; /* SpMVs that the two vectors still wait for; see uses_pipeline */
    /* If not NULL, where the sum of conj(b) * x goes. A smoother that has it for free, in its last
     * sweep after the coarse correction, writes it and clears this. */
    rap_scalars *wanted_dot;
} rap_iterate;

/* spare = b - A x, in the cycle's precision. A sweep sets the other fields. */
static inline rap_fused_spmv rap_sweep_spmv(const rap_iterate *iterate, rap_vec b)
{
    rap_fused_spmv spmv = rap_residual_spmv(b, iterate->spare, iterate->is_rounded);
    spmv.lumps = iterate->lumps;
    return spmv;
}

static inline void rap_swap_with_spare(rap_iterate *iterate)
{
    const rap_vec next = iterate->spare;
    iterate->spare = iterate->x;
    iterate->x = next;
}

/* All functions are collective. */
typedef struct rap_smoother_method {
    /* Whether `after` is the adjoint of `before` when A is Hermitian, as CG needs. */
    bool is_symmetric;
    /* `before` and `after` sweep by rap_queue_spmv, and so gain from a SELL copy of A. If false, A
     * gets no copy, no SpMV waits in the pipeline, and kernels may read the iterate at once. */
    bool uses_pipeline;
    /* On a scalar problem, its sweeps know the rows only through the iterate. So they may be in
     * another order than the operator's. */
    bool takes_any_order;
    bool needs_tuning;   /* also for one sweep */
    int default_sweeps;  /* 0 leaves them to amg/defaults.c */
    int spmvs_per_sweep; /* about what a sweep costs */
    size_t state_bytes;

    /* The work on the pattern. What it allocates in `arena` lives as long as the instance. */
    rap_status (*setup)(rap_smoother_instance *smoother, rap_arena *arena);
    /* The work on the values, after the setup and in each update, once the operator's diagonal is
     * queued. May be NULL.
     * - A's values have not been checked yet, and may not be finite.
     * - A row whose rap_l1_inverse is 0 is valid, and must be left alone: it is empty, or holds
     *   only rounding error.
     * - It allocates nothing, and does not use ctx->cells, where the diagonals' faults wait.
     * - To fail, return rap_agree(ctx, status) on every rank, with a status from RAP_FAIL on
     *   those that found a fault. */
    rap_status (*update)(rap_smoother_instance *smoother);
    /* Runs before the first cycle on new values, unless the options ask for one sweep and it does
     * without. Work that waits for the GPU, as RAP_SUM does, belongs here: in `update` it stalls at
     * each level. But only `update` can fail. May be NULL. */
    void (*tune)(rap_smoother_instance *smoother, rap_symmetry symmetry, rap_scratch scratch);

    /* Smooth A x = b before and after the coarse correction. Together, the two swap the iterate's
     * vectors an even number of times, so that x ends where it began. In a transposed cycle each
     * must be the transpose, not conjugated, of what the other is in a plain one. So multiply by
     * iterate->a, and not by the operator's matrix. */
    void (*before)(const rap_smoother_instance *smoother, rap_vec b, rap_iterate *iterate);
    void (*after)(const rap_smoother_instance *smoother, rap_vec b, rap_iterate *iterate);
} rap_smoother_method;

/* NULL for a value that is not a smoother. */
const rap_smoother_method *rap_smoother_method_of(rap_smoother smoother);

/* The operator has its diagonal, and must outlive the instance. */
rap_status rap_make_smoother(rap_arena *arena, const rap_smoother_method *method,
                             const rap_operator *a, rap_smoother_settings settings,
                             rap_smoother_instance *smoother);

rap_status rap_update_smoother(rap_smoother_instance *smoother);

/* The kernels of the smoothers in this folder. */
static inline const rap_smooth_pattern_kernels *rap_smooth_pattern(const rap_context *ctx,
                                                                   rap_local_csr a)
{
    return RAP_PATTERN_KERNELS(rap_smooth_pattern_tables, ctx, a);
}

static inline const rap_smooth_value_kernels *rap_smooth_values(const rap_context *ctx,
                                                                rap_local_csr a)
{
    return RAP_VALUE_KERNELS(rap_smooth_value_tables, ctx, a);
}

#endif

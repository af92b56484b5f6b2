/* A transfer method makes the P of each level, and R where that is not its transpose. Nothing
 * outside it asks which one is in use. */
#ifndef RAP_AMG_TRANSFER_TRANSFER_H
#define RAP_AMG_TRANSFER_TRANSFER_H

#include "amg/level.h"
#include "amg/stopwatch.h"
#include "amg/transfer/kernels.h"

enum { RAP_DEFAULT_INTERPOLATION_ENTRIES = 4 };

/* The entries in a row of classical P, unless the level can do with fewer. */
static inline int32_t rap_usual_entries(const rap_amg_options *options)
{
    return options->interpolation_entries ? options->interpolation_entries
                                          : RAP_DEFAULT_INTERPOLATION_ENTRIES;
}

typedef struct rap_transfer_job {
    rap_arena *kept, *scratch; /* for what the level keeps, and for the rest */
    const rap_level *level;    /* with its A, its diagonal and its spare vector */
    const rap_amg_options *options;
    int leanness;      /* 0 for the best P; each step up asks for fewer entries */
    bool is_hermitian; /* the finest A is */
    /* The finer level's handover. Without one, the unknowns are described by the next three. */
    const void *handover;
    int64_t block_size;
    const int32_t *kinds;     /* of the own rows; may be NULL */
    rap_modes modes;          /* may have no values */
    rap_allowance *allowance; /* for the plans that the level keeps */
    rap_stopwatch *watch;
} rap_transfer_job;

/* The degree of Chebyshev smoothing that suits a method's levels. Smoothing pays best on the small
 * ones, where it is cheap: it keeps the iterations from growing with the number of levels. */
typedef struct rap_degrees {
    int small, large;
    int large_dominant; /* if A is diagonally dominant too */
} rap_degrees;

typedef struct rap_transfer_method {
    const char *name;
    bool takes_complex, takes_blocks, takes_modes, takes_kinds;
    bool takes_weights_update;
    bool needs_current_weights; /* so that an automatic update is at least that deep */
    /* The unknowns of a system can differ in scale by orders of magnitude. Balancing makes the l1
     * diagonal blind to that, but loosens it on M-matrices. */
    bool balances_diagonal;
    bool minds_scales; /* of rows and columns, so that A may need amg/scale/scaling.h */
    double default_threshold;
    rap_smoother default_smoother; /* AUTO for Chebyshev */
    int32_t default_levels;        /* 0 for the usual */
    rap_degrees degrees;
    const char *advice; /* for a solve that needs too many iterations */

    int leanest; /* the greatest leanness that it has */
    /* How many times the memory of a default scalar hierarchy these options and modes ask for. */
    double (*relative_cost)(const rap_amg_options *options, int64_t modes);

    /* Leaves *transfer zeroed, or P without columns, if the level is to be the coarsest. */
    rap_status (*build)(const rap_transfer_job *job, rap_transfer *transfer);
    /* Recomputes P's values, or its own R's, after the diagonal's, on a level whose transfer has a
     * renewal. It does not allocate. NULL if no level gets one. */
    void (*renew)(const rap_level *level);
} rap_transfer_method;

extern const rap_transfer_method rap_classical, rap_smoothed_aggregation, rap_plain_aggregation,
    rap_air;

/* NULL for a value that is not a method. */
const rap_transfer_method *rap_transfer_method_of(rap_method method);

static inline const rap_transfer_value_kernels *rap_transfer_values(const rap_context *ctx,
                                                                    rap_local_csr a)
{
    return RAP_VALUE_KERNELS(rap_transfer_value_tables, ctx, a);
}

#endif

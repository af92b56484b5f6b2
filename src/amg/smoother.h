/* The smoothers: l1-Jacobi, Chebyshev over the l1 diagonal, and multicolour Gauss-Seidel. */
#ifndef RAP_AMG_SMOOTHER_H
#define RAP_AMG_SMOOTHER_H

#include "amg/level.h"

/* The work on the pattern, which updates keep. */
rap_status rap_smoother_setup(rap_level *level, const rap_amg_options *options);

/* The work on the values, after the finer level's if there is one. Bad values are reported in
 * *fault, which is in the back end's memory. */
void rap_smoother_update(const rap_level *level, const rap_level *finer,
                         const rap_amg_options *options, uint64_t *fault);

/* Turns a fault that was read back into an error. */
rap_status rap_check_fault(const rap_level *level, int number, uint64_t fault);

/* On the whole, judged by the l1 diagonal after an update. */
bool rap_is_diagonally_dominant(const rap_level *level);

/* Coarse values smaller than this, beside their full sizes, are taken for rounding error. */
double rap_null_tolerance(rap_value_type type);

typedef struct rap_smoothing {
    rap_smoother kind;
    int sweeps;
    bool real_spectrum;
} rap_smoothing;

/* An iterate, and a vector that a smoother may overwrite and exchange with it. */
typedef struct rap_iterate {
    void *x, *spare;
} rap_iterate;

/* The same operator before and after the coarse correction, which makes the cycle symmetric. Two
 * calls exchange the vectors an even number of times. */
void rap_smooth(const rap_level *level, rap_smoothing how, const void *b, bool from_zero,
                rap_iterate *iterate);

#endif

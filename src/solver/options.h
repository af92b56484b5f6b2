#ifndef RAP_SOLVER_OPTIONS_H
#define RAP_SOLVER_OPTIONS_H

#include "core/matrix.h"

#include <rapamg/amg.h>

/* Checks the options against a matrix, and replaces every AUTO, default and RAP_NONE by its plain
 * value, but for those that are chosen level by level: Chebyshev's degree, aggressive coarsening
 * and mixed precision. */
rap_status rap_read_amg_options(rap_context *ctx, const rap_amg_options *given,
                                const rap_matrix *matrix, rap_amg_options *options);

rap_status rap_check_square(rap_context *ctx, const rap_matrix *matrix);

/* Where the choice of method waits for A's values, the options for the one that was not chosen.
 * Else zeros. */
rap_status rap_read_other_options(rap_context *ctx, const rap_amg_options *given,
                                  const rap_matrix *a, const rap_amg_options *chosen,
                                  rap_amg_options *other);

#endif

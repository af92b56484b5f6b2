/* A hierarchy's options: their checks and defaults, and the multigrid that they describe. */
#ifndef RAP_AMG_OPTIONS_H
#define RAP_AMG_OPTIONS_H

#include "core/scratch.h"
#include "krylov/preconditioner.h"

/* Two of the checks below, which hold for any method: each field's range, and that all ranks have
 * the same options. The second is collective. */
rap_status rap_check_option_ranges(rap_context *ctx, const rap_amg_options *options);
rap_status rap_check_same_options(rap_context *ctx, const rap_amg_options *options);

/* A near-nullspace, if there is one, must have a column and A's value type. */
rap_status rap_check_near_nullspace(rap_context *ctx, rap_local_csr a, const rap_dense *modes);

/* Checks the options against a matrix, and replaces every AUTO, default and RAP_NONE by its plain
 * value, but for those that are chosen level by level: Chebyshev's degree, aggressive coarsening,
 * mixed precision and the rows of the last level. */
rap_status rap_read_amg_options(rap_context *ctx, const rap_amg_options *given,
                                const rap_matrix *matrix, rap_amg_options *options);

rap_status rap_check_square(rap_context *ctx, const rap_matrix *matrix);

/* Collective: rap_make_multigrid, for options as a caller gives them. */
rap_status rap_make_amg(const rap_matrix *a, const rap_amg_options *given,
                        rap_shared_buffer *shared, rap_preconditioner *m);

#endif

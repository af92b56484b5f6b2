/* The check of a Galerkin product of distributed matrices, by digests as in verify.h. */
#ifndef BENCH_OWN_DISTRIBUTED_ERROR_H
#define BENCH_OWN_DISTRIBUTED_ERROR_H

#include "team/team.h"

#include <rapamg/rapamg.h>

/* How far `coarse` is from the R * A * P of `fine`. All ranks of the team make the call. */
double distributed_level_error(bench_team team, rap_context *ctx, const rap_level_report *fine,
                               const rap_matrix *coarse);

#endif

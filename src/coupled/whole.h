/* The whole matrix A of a coupled method: the caller's, without duplicates, with its diagonal and
 * the sizes of its rows. All calls but the last are collective. */
#ifndef RAP_COUPLED_WHOLE_H
#define RAP_COUPLED_WHOLE_H

#include "amg/operator/import.h"
#include "coupled/kernels.h"

/* Start with zeros. */
typedef struct rap_whole {
    rap_operator op; /* of its diagonal it has only the positions */
    rap_import import;
    rap_pattern_id pattern;
    void *sizes;          /* each own row's sum of sizes */
    uint64_t values_hash; /* of the caller's values on this rank */
} rap_whole;

/* Takes the pattern. Release it also after a failure. */
rap_status rap_plan_whole(rap_whole *whole, const rap_matrix *a);

/* Sets *fits if the pattern has all entries of `a`, and makes ready to take its values. */
rap_status rap_fit_whole(rap_whole *whole, const rap_matrix *a, bool *fits);

/* Takes the values that `a` has in the back end's memory, into the SELL copy too. They must be
 * finite. */
rap_status rap_take_whole(rap_whole *whole, const rap_matrix *a);

/* Whether `a` has other values than those. */
bool rap_has_other_values(const rap_whole *whole, const rap_matrix *a);

/* RAP_ERROR_ZERO_DIAGONAL if a kernel has reported a row. `what` is followed by that row. */
rap_status rap_refuse_reported_row(const rap_whole *whole, const char *what);

void rap_release_whole(rap_whole *whole);

static inline const rap_coupled_value_kernels *rap_coupled_values(const rap_context *ctx,
                                                                  rap_local_csr a)
{
    return RAP_VALUE_KERNELS(rap_coupled_value_tables, ctx, a);
}

#endif

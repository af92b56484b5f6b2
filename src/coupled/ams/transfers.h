/* The matrices that lead from the auxiliary spaces to the edges: the gradient, and an interpolation
 * for each direction. No update changes them. */
#ifndef RAP_COUPLED_AMS_TRANSFERS_H
#define RAP_COUPLED_AMS_TRANSFERS_H

#include "core/coordinates.h"
#include "coupled/ams/kernels.h"
#include "parallel/dist_matrix.h"

#include <rapamg/amg.h>

/* Both are finalized, and R is the conjugate transpose of P. */
typedef struct rap_edge_transfer {
    rap_part name;
    rap_dist_matrix p, r;
} rap_edge_transfer;

/* The gradient is the first. A direction along which no edge runs has none. */
typedef struct rap_edge_transfers {
    rap_edge_transfer items[1 + RAP_MOST_DIMENSIONS];
    int count;
} rap_edge_transfers;

/* Collective: checks the options' operands against A, and makes the transfers from them. */
rap_status rap_make_edge_transfers(rap_arena *arena, const rap_matrix *a,
                                   const rap_amg_options *options, rap_edge_transfers *transfers);

static inline const rap_ams_value_kernels *rap_ams_values(const rap_context *ctx, rap_local_csr a)
{
    return RAP_VALUE_KERNELS(rap_ams_value_tables, ctx, a);
}

#endif

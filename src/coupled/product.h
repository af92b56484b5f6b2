/* The product of two distributed matrices, with its plan. The owner of a row computes all of it, as
 * in galerkin/driver.h. Both calls are collective. */
#ifndef RAP_COUPLED_PRODUCT_H
#define RAP_COUPLED_PRODUCT_H

#include "parallel/fetch.h"
#include "spgemm/spgemm.h"

typedef struct rap_product {
    rap_spgemm_plan plan;
    rap_extension right_rows;
    rap_local_csr planned;  /* the result, with the columns that the plan knows */
    rap_dist_matrix matrix; /* the same, finalized */
} rap_product;

/* The symbolic stage. `left` has a connected index map. All memory goes to `arena`. */
rap_status rap_plan_product(rap_arena *arena, const rap_dist_matrix *left,
                            const rap_dist_matrix *right, rap_allowance *allowance,
                            rap_product *product);

void rap_compute_product(rap_context *ctx, const rap_product *product, rap_local_csr left,
                         rap_local_csr right);

#endif

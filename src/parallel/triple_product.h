/* The Galerkin driver: Ac = R * (A * P), through two reusable products.
 *
 * The owner of a row of Ac computes all of it, from fetched rows of P and of A * P. So no partial
 * sums cross ranks, and the bits are those of one rank. All calls but the first and the last two
 * are collective. */
#ifndef RAP_PARALLEL_TRIPLE_PRODUCT_H
#define RAP_PARALLEL_TRIPLE_PRODUCT_H

#include "parallel/fetch.h"
#include "spgemm/product.h"

typedef struct rap_triple_product {
    rap_arena arena;
    rap_product first, second;
    rap_extension p_rows, ap_rows;
    rap_view ap;
    rap_view ac; /* its sizes and columns as the second product has them */
} rap_triple_product;

/* Makes a zeroed or used plan empty. */
void rap_triple_reset(rap_context *ctx, rap_triple_product *plan);

/* Plans the product of settled operators, and allocates Ac, settled, in `arena`. */
rap_status rap_triple_plan(rap_triple_product *plan, const rap_operator *r, const rap_operator *a,
                           const rap_operator *p, rap_allowance *allowance, rap_arena *arena,
                           rap_operator *ac);

/* Call this before computing, whenever P's values are new. */
void rap_triple_take_p(const rap_triple_product *plan, rap_view p);

void rap_triple_compute(const rap_triple_product *plan, rap_view r, rap_view a, rap_view p,
                        rap_view ac);

/* This rank's part of all but nnz; and what the plan has sent. */
rap_csrgemm_report rap_triple_report(const rap_triple_product *plan);
rap_traffic rap_triple_traffic(const rap_triple_product *plan);

#endif

/* The Galerkin driver: Ac = R * (A * P), through two reusable products.
 *
 * The owner of a row of Ac computes all of it, from fetched rows of P and of A * P. So no partial
 * sums cross ranks, and the bits are those of one rank. Planning, taking P and computing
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
    size_t ap_start; /* of its values in borrowed scratch, in bytes */
    rap_view ac;     /* its sizes and columns as the second product has them */
} rap_triple_product;

/* Makes a zeroed or used plan empty. */
void rap_triple_reset(rap_context *ctx, rap_triple_product *plan);

/* Plans the product of settled operators, and allocates Ac, settled, in `arena`. */
rap_status rap_triple_plan(rap_triple_product *plan, const rap_operator *r, const rap_operator *a,
                           const rap_operator *p, rap_allowance *allowance, rap_arena *arena,
                           rap_operator *ac);

/* The values of A * P matter only during rap_triple_compute. The first call releases them, and
 * gives their bytes. The plan then computes in whatever block the second lends it. */
size_t rap_triple_release_scratch(rap_triple_product *plan);
void rap_triple_borrow(rap_triple_product *plan, void *scratch);

/* Call this before computing, whenever P's values are new. */
void rap_triple_take_p(const rap_triple_product *plan, rap_view p);

void rap_triple_compute(const rap_triple_product *plan, rap_view r, rap_view a, rap_view p,
                        rap_view ac);

/* This rank's part of all but nnz; and what the plan has sent. */
rap_csrgemm_report rap_triple_report(const rap_triple_product *plan);
rap_traffic rap_triple_traffic(const rap_triple_product *plan);

#endif

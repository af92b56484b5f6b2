/* The Galerkin driver on views: Ac = R * (A * P) through two reusable products. */
#ifndef RAP_SPGEMM_TRIPLE_PRODUCT_H
#define RAP_SPGEMM_TRIPLE_PRODUCT_H

#include "spgemm/product.h"

typedef struct rap_triple_product {
    rap_arena arena;
    rap_product first, second;
    rap_view ap;
    rap_transpose p_transposed; /* no arrays if the caller gives R */
} rap_triple_product;

/* Makes a zeroed or used plan empty. */
void rap_triple_reset(rap_context *ctx, rap_triple_product *plan);

/* Plans the product, and allocates Ac with its pattern in `arena`. With `r` NULL, R is the
 * conjugate transpose of P. */
rap_status rap_triple_plan(rap_triple_product *plan, const rap_view *r, rap_view a, rap_view p,
                           rap_allowance *allowance, rap_arena *arena, rap_view *ac);

/* Where R is P's transpose: call this before computing, whenever P's values are new. */
void rap_triple_transpose_values(const rap_triple_product *plan, rap_view p);

void rap_triple_compute(const rap_triple_product *plan, const rap_view *r, rap_view a, rap_view p,
                        rap_view ac);

/* All but nnz. */
rap_csrgemm_report rap_triple_report(const rap_triple_product *plan);

#endif

/* The Galerkin driver: Ac = R * (A * P), through two reusable products.
 *
 * The owner of a row of Ac computes all of it, from fetched rows of P and of A * P. So no partial
 * sums cross ranks, and the bits are those of one rank. Planning, taking P and computing
 * are collective. */
#ifndef RAP_GALERKIN_DRIVER_H
#define RAP_GALERKIN_DRIVER_H

#include "parallel/fetch.h"
#include "spgemm/spgemm.h"

typedef struct rap_galerkin_plan {
    rap_arena arena;
    rap_spgemm_plan first, second;
    rap_extension p_rows, ap_rows;
    rap_local_csr ap;
    size_t ap_start;  /* of its values in borrowed scratch, in bytes */
    rap_local_csr ac; /* its sizes and columns as the second product has them */
} rap_galerkin_plan;

/* Makes a zeroed or used plan empty. */
void rap_reset_galerkin(rap_context *ctx, rap_galerkin_plan *plan);

/* Plans the product of settled operators, and allocates Ac, settled, in `arena`. */
rap_status rap_plan_galerkin(rap_galerkin_plan *plan, const rap_dist_matrix *r,
                             const rap_dist_matrix *a, const rap_dist_matrix *p,
                             rap_allowance *allowance, rap_arena *arena, rap_dist_matrix *ac);

/* The values of A * P matter only during rap_compute_galerkin. The first call releases them, and
 * gives their bytes. The plan then computes in whatever block the second lends it. */
size_t rap_galerkin_release_scratch(rap_galerkin_plan *plan);
void rap_galerkin_use_scratch(rap_galerkin_plan *plan, void *scratch);

/* Call this before computing, whenever P's values are new. */
void rap_galerkin_take_p(const rap_galerkin_plan *plan, rap_local_csr p);

void rap_compute_galerkin(const rap_galerkin_plan *plan, rap_local_csr r, rap_local_csr a,
                          rap_local_csr p, rap_local_csr ac);

/* This rank's part of all but nnz; and what the plan has sent. */
rap_csrgemm_report rap_galerkin_sizes(const rap_galerkin_plan *plan);
rap_traffic rap_galerkin_traffic(const rap_galerkin_plan *plan);

#endif

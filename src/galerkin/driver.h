/* The Galerkin driver: Ac = R * (A * P), through two SpGEMM plans that it keeps.
 *
 * rap_plan_galerkin does the symbolic work, once for a pattern. rap_compute_galerkin does the
 * numeric work, as often as the values change. amg/setup.c calls both for each level, amg/update.c
 * calls the second, and public.c offers both to users as rap_galerkin.
 *
 * The owner of a row of Ac computes all of it, from fetched rows of P and of A * P. So no partial
 * sums cross ranks, and the bits are those of one rank. Planning, taking P and computing are
 * collective. */
#ifndef RAP_GALERKIN_DRIVER_H
#define RAP_GALERKIN_DRIVER_H

#include "parallel/fetch.h"
#include "spgemm/spgemm.h"

typedef struct rap_galerkin_plan {
    rap_arena arena;
    rap_spgemm_plan first, second; /* A * P, and R times that */
    rap_extension p_rows, ap_rows; /* their right factors, with the other ranks' rows */
    rap_local_csr ap;
    size_t ap_start;  /* of its values in the scratch, in bytes */
    rap_local_csr ac; /* its sizes and columns as the second product has them */
} rap_galerkin_plan;

/* Makes a zeroed or used plan empty. */
void rap_reset_galerkin(rap_context *ctx, rap_galerkin_plan *plan);

/* The symbolic stage, for finalized matrices. It allocates Ac, finalized, in `arena`. */
rap_status rap_plan_galerkin(rap_galerkin_plan *plan, const rap_dist_matrix *r,
                             const rap_dist_matrix *a, const rap_dist_matrix *p,
                             rap_allowance *allowance, rap_arena *arena, rap_dist_matrix *ac);

/* The values of A * P matter only during rap_compute_galerkin. So several plans can share one
 * buffer for them. The first call releases the plan's own, and gives its size. The second lends it
 * another. */
size_t rap_galerkin_release_scratch(rap_galerkin_plan *plan);
void rap_galerkin_use_scratch(rap_galerkin_plan *plan, void *scratch);

/* Call this before computing, whenever P's values are new. */
void rap_galerkin_take_p(const rap_galerkin_plan *plan, rap_local_csr p);

/* The numeric stage. It allocates nothing, and does not wait for the GPU. */
void rap_compute_galerkin(const rap_galerkin_plan *plan, rap_local_csr r, rap_local_csr a,
                          rap_local_csr p, rap_local_csr ac);

/* This rank's part of all but nnz; and what the plan has sent. */
rap_csrgemm_report rap_galerkin_sizes(const rap_galerkin_plan *plan);
rap_traffic rap_galerkin_traffic(const rap_galerkin_plan *plan);

#endif

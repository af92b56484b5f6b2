/* The Galerkin product Ac = R * (A * P), planned once and recomputed for new values. A need not be
 * square. Where `r` is NULL, R is the conjugate transpose of P. */
#ifndef RAPAMG_GALERKIN_H
#define RAPAMG_GALERKIN_H

#include <rapamg/csrgemm.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Holds A * P, the plans of both products and, if it made R, that too. It keeps no reference to the
 * caller's matrices. */
typedef struct rap_galerkin rap_galerkin;

/* The budget in `options` covers both plans. */
RAP_API rap_status rap_galerkin_create(rap_context *ctx, const rap_csrgemm_options *options,
                                       rap_galerkin **galerkin);
RAP_API void rap_galerkin_destroy(rap_galerkin *galerkin);

/* Plans the product afresh and computes it into a new matrix, which the caller destroys. */
RAP_API rap_status rap_galerkin_setup(rap_galerkin *galerkin, const rap_matrix *r,
                                      const rap_matrix *a, const rap_matrix *p, rap_matrix **ac);

/* Recomputes the values of `ac` from matrices with the planned patterns, under the guarantees of
 * rap_csrgemm_numeric. `r` is NULL exactly if it was when planning. */
RAP_API rap_status rap_galerkin_numeric(rap_galerkin *galerkin, const rap_matrix *r,
                                        const rap_matrix *a, const rap_matrix *p, rap_matrix *ac);

/* Sums over both products; nnz is Ac's, and plan_bytes includes A * P and R. */
RAP_API rap_status rap_galerkin_get_report(const rap_galerkin *galerkin,
                                           rap_csrgemm_report *report);

#ifdef __cplusplus
}
#endif
#endif

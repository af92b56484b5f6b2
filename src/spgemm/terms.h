/* Checks the public description of a product. */
#ifndef RAP_SPGEMM_TERMS_H
#define RAP_SPGEMM_TERMS_H

#include "core/matrix.h"

#include <rapamg/csrgemm.h>

enum { RAP_OPERANDS = 3 };

typedef struct rap_checked_terms {
    const rap_matrix *a, *b, *d; /* NULL if their term is absent */
    rap_footprint footprints[RAP_OPERANDS];
    rap_op op_a, op_b;
    rap_scalar alpha, beta;
    rap_memory scalar_memory;
    rap_local_csr c; /* shape and types alone */
    bool has_shape;  /* false if no matrix at all was given */
} rap_checked_terms;

/* Also logs `call` with its arguments. */
rap_status rap_read_terms(rap_context *ctx, const char *call, const rap_csrgemm_terms *given,
                          rap_checked_terms *terms);

/* Fails unless the factors' inner sizes and types agree. */
rap_status rap_check_factors(rap_context *ctx, const char *left_name, rap_local_csr left,
                             const char *right_name, rap_local_csr right);

/* Fails if C's values overlap anything that the numeric stage reads. */
rap_status rap_check_result_values(rap_context *ctx, const rap_checked_terms *terms,
                                   rap_footprint c);

#endif

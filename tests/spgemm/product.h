/* One sparse product, and the ways to take it through the library. */
#ifndef RAP_TEST_SPGEMM_PRODUCT_H
#define RAP_TEST_SPGEMM_PRODUCT_H

#include "support/plans.h"
#include "support/random.h"
#include "support/reference.h"

/* C = alpha * op_a(A) * op_b(B) + beta * D. D has C's shape even when its term is absent. */
typedef struct product {
    test_type type;
    host_matrix a, b, d;
    rap_op op_a, op_b;
    bool has_product, has_d;
    number alpha, beta;
} product;

typedef enum route {
    ROUTE_ONE_CALL,
    ROUTE_STAGES,  /* nnz, symbolic, numeric */
    ROUTE_COMPUTE, /* nnz, symbolic_numeric */
    ROUTES
} route;

/* alpha * A * B with a random alpha other than 0. */
product product_of(generator *random, test_type type, host_matrix a, host_matrix b);
/* Adds beta * D, likewise. */
product with_d(generator *random, product p, host_matrix d);

host_matrix expected_c(const product *p);

/* The operands and scalars, each in a random form. */
rap_csrgemm_terms new_terms(rap_context *ctx, generator *random, const product *p);

/* Computes C with `info` as its plan. Arrays and workspace take random forms. */
rap_matrix *take_route(rap_context *ctx, generator *random, const product *p,
                       rap_csrgemm_info *info, route way);

/* Computes C with a schedule and without, by random routes, and with no plan at all; then again
 * from new values. All must equal the reference exactly and have the same bits. */
void check_product(rap_context *ctx, generator *random, product p);

#endif

/* A hierarchy beside the tests' own copy of its matrix, against which every solve is checked. */
#ifndef RAP_TEST_HIERARCHY_H
#define RAP_TEST_HIERARCHY_H

#include "support/objects.h"

/* The two that every input is tried with come first. */
static const rap_method METHODS[] = {RAP_METHOD_CLASSICAL, RAP_METHOD_AGGREGATION,
                                     RAP_METHOD_PLAIN_AGGREGATION};
enum { MAIN_METHODS = 2 };

typedef struct hierarchy {
    rap_context *ctx;
    matrix_form form; /* of the matrix and the vectors */
    host_matrix a;
    rap_matrix *matrix;
    rap_amg *amg;
} hierarchy;

typedef struct solution {
    rap_status status;
    rap_solve_report report;
    const number *x;
} solution;

/* These set the options' struct_size. */
hierarchy new_hierarchy(rap_context *ctx, host_matrix a, matrix_form form, rap_amg_options options);
/* In double precision, in a context of its own. */
hierarchy new_plain_hierarchy(host_matrix a, rap_amg_options options);
rap_amg *keep_amg(rap_amg *amg);

/* Writes a's values into the matrix, and updates. */
rap_status update_values(hierarchy *h, host_matrix a, rap_reuse reuse);

rap_amg_report amg_report(const rap_amg *amg);
rap_level_report level_report(const rap_amg *amg, int level);

rap_vector *vector_for(const hierarchy *h, const number *values);
number *apply(const hierarchy *h, const number *r);

/* Starts from `guess` if that is not NULL. The report must hold the true residual and agree with
 * the status. */
solution try_solve(const hierarchy *h, const number *b, const number *guess,
                   rap_solve_options options);
/* Must converge, for b = 1. Returns the iterations. */
int64_t solve_ones(const hierarchy *h, rap_solve_options options);
int64_t count_iterations(const hierarchy *h);

/* Each R must be its P's conjugate transpose, and each coarse A the reference's R * A * P. */
void assert_galerkin_levels(const hierarchy *h);

/* A hash of every level's A and P, and of what one cycle gives. */
uint64_t fingerprint(const hierarchy *h);

#endif

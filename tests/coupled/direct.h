/* A direct solve that shares nothing with the library. */
#ifndef RAP_TEST_COUPLED_DIRECT_H
#define RAP_TEST_COUPLED_DIRECT_H

#include "support/hierarchy.h"

/* By Gaussian elimination, for a regular matrix of up to a few thousand rows in a narrow band. */
number *direct_solve(host_matrix a, const number *b);

/* Solves for a seeded right side. It must succeed, with an x within `tolerance` of the direct
 * solve's. Returns the iterations. */
int64_t assert_solves_directly(const hierarchy *h, double tolerance);

#endif

/* Generated problems and test data, as the tests' own matrices. */
#ifndef RAP_TEST_PROBLEMS_H
#define RAP_TEST_PROBLEMS_H

#include "support/host_matrix.h"

/* The arguments make a spec of <rapamg/problems.h>. */
__attribute__((format(printf, 1, 2))) host_matrix generated(const char *format, ...);

/* A rough coefficient on side x side points, as it is at `time`. */
host_matrix diffusion(int side, double time);

/* matrices/<name>.mtx.gz of the test data. False, after printing a skip, without it. */
bool read_shared(const char *name, test_type type, host_matrix *a);

number *ones(int64_t length);

#endif

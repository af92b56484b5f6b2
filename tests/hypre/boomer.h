/* BoomerAMG on the host and on one rank, in the tests' terms. What is returned is kept. */
#ifndef RAP_TEST_BOOMER_H
#define RAP_TEST_BOOMER_H

#include "support/host_matrix.h"

#include <stdbool.h>

#define BOOMER_TOLERANCE 1e-8

enum { BOOMER_MAX_LEVELS = 25 };

typedef struct boomer_hierarchy {
    int levels;
    host_matrix a[BOOMER_MAX_LEVELS];
    host_matrix p[BOOMER_MAX_LEVELS];
    uint8_t *is_coarse[BOOMER_MAX_LEVELS];
} boomer_hierarchy;

typedef enum boomer_interpolation {
    BOOMER_MATCHED,    /* extended+i with 4 entries */
    BOOMER_UNTRUNCATED /* extended+i in its matrix-matrix form, which is rapamg's */
} boomer_interpolation;

/* Once each in a process. */
void boomer_start(void);
void boomer_stop(void);

boomer_hierarchy boomer_set_up(host_matrix a, boomer_interpolation interpolation);

/* P' A P, by the routine that its setup uses. */
host_matrix boomer_coarse_matrix(host_matrix a, host_matrix p);

typedef struct boomer_outcome {
    int iterations;
    double operator_complexity;
} boomer_outcome;

/* With the matched settings, for b all ones. It must converge. */
boomer_outcome boomer_solve(host_matrix a, bool uses_gmres);

#endif

/* A short simulation in a context of its own. It asserts nothing, so any thread may run it. */
#ifndef RAP_TEST_FAULTS_WORKLOAD_H
#define RAP_TEST_FAULTS_WORKLOAD_H

#include "support/harness.h"

enum { WORKERS = 4 };

typedef struct workload {
    int id; /* chooses the problem and the methods */
    int threads;
    rap_backend backend;
    int side;
    rap_status status; /* the first failure */
    double *x;         /* the last solution */
} workload;

workload new_workload(int id, int threads);
void run_workload(workload *work);

/* The workload must have got the bits that it gets alone. */
void assert_undisturbed(const workload *work);

#endif

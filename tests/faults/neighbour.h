#ifndef RAP_TEST_FAULTS_NEIGHBOUR_H
#define RAP_TEST_FAULTS_NEIGHBOUR_H

#include "support/harness.h"

/* Adds the case `neighbour`, if the back end under test is a real GPU. */
void add_neighbour_tests(Suite *suite);

#endif

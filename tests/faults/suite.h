#ifndef RAP_TEST_FAULTS_SUITE_H
#define RAP_TEST_FAULTS_SUITE_H

#include "support/harness.h"

void add_allocation_tests(TCase *tests);
void add_hierarchy_allocation_tests(TCase *tests);
void add_endurance_tests(TCase *tests);

#endif

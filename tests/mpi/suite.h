#ifndef RAP_TEST_MPI_SUITE_H
#define RAP_TEST_MPI_SUITE_H

#include "support/harness.h"

void add_level_tests(TCase *tests);

#endif

#ifndef RAP_TEST_COUPLED_SUITE_H
#define RAP_TEST_COUPLED_SUITE_H

#include "support/harness.h"

void add_contract_tests(TCase *tests);
void add_saddle_point_tests(TCase *tests);
void add_pressure_tests(TCase *tests);
void add_curl_tests(TCase *tests);

#endif

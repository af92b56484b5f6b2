#ifndef RAP_TEST_SPGEMM_SUITE_H
#define RAP_TEST_SPGEMM_SUITE_H

#include "support/harness.h"

void add_property_tests(TCase *tests);
void add_row_shape_tests(TCase *tests);
void add_hub_tests(TCase *tests);
void add_schedule_tests(TCase *tests);
void add_plan_tests(TCase *tests);
void add_error_tests(TCase *tests);
void add_overlap_tests(TCase *tests);
void add_galerkin_tests(TCase *tests);
void add_block_tests(TCase *tests);

#endif

#ifndef RAP_TEST_AMG_SUITE_H
#define RAP_TEST_AMG_SUITE_H

#include "support/harness.h"

void add_level_tests(TCase *tests);
void add_interpolation_tests(TCase *tests);
void add_cycle_tests(TCase *tests);
void add_smoother_tests(TCase *tests);
void add_fsai_tests(TCase *tests);
void add_factor_tests(TCase *tests);
void add_aggressive_tests(TCase *tests);
void add_node_tests(TCase *tests);
void add_found_node_tests(TCase *tests);
void add_frame_tests(TCase *tests);
void add_nodal_tests(TCase *tests);
void add_trial_tests(TCase *tests);
void add_unknown_tests(TCase *tests);
void add_air_tests(TCase *tests);
void add_copy_tests(TCase *tests);
void add_fixed_row_tests(TCase *tests);
void add_large_level_tests(TCase *tests);
void add_reordering_tests(TCase *tests);
void add_element_tests(TCase *tests);
void add_quadratic_solid_tests(TCase *tests);
void add_solve_tests(TCase *tests);
void add_stopping_tests(TCase *tests);
void add_guess_tests(TCase *tests);
void add_column_tests(TCase *tests);
void add_operator_tests(TCase *tests);
void add_update_tests(TCase *tests);
void add_drift_tests(TCase *tests);
void add_lagging_tests(TCase *tests);
void add_input_tests(TCase *tests);
void add_success_tests(TCase *tests);
void add_barrier_tests(TCase *tests);
void add_scale_tests(TCase *tests);
void add_singular_tests(TCase *tests);
void add_rebuild_tests(TCase *tests);
void add_cliff_tests(TCase *tests);
void add_error_tests(TCase *tests);
void add_quality_tests(TCase *tests);

#endif

#include "amg/suite.h"

Suite *test_suite(void)
{
    Suite *suite = suite_create("amg");
    add_level_tests(add_case(suite, "level"));
    add_interpolation_tests(add_case(suite, "interpolation"));
    add_cycle_tests(add_case(suite, "cycle"));
    add_smoother_tests(add_case(suite, "smoother"));
    add_fsai_tests(add_case(suite, "fsai"));
    add_factor_tests(add_case(suite, "factor"));
    add_aggressive_tests(add_case(suite, "aggressive"));
    add_node_tests(add_case(suite, "node"));
    add_found_node_tests(add_case(suite, "found_node"));
    add_frame_tests(add_case(suite, "frame"));
    add_nodal_tests(add_case(suite, "nodal"));
    add_trial_tests(add_case(suite, "trial"));
    add_unknown_tests(add_case(suite, "unknown"));
    add_air_tests(add_case(suite, "air"));
    add_copy_tests(add_case(suite, "copy"));
    add_fixed_row_tests(add_case(suite, "fixed_row"));
    add_large_level_tests(add_case(suite, "large_level"));
    add_reordering_tests(add_case(suite, "reordering"));
    add_element_tests(add_case(suite, "element"));
    add_quadratic_solid_tests(add_case(suite, "quadratic solid"));
    add_solve_tests(add_case(suite, "solve"));
    add_stopping_tests(add_case(suite, "stopping"));
    add_guess_tests(add_case(suite, "guess"));
    add_column_tests(add_case(suite, "column"));
    add_operator_tests(add_case(suite, "operator"));
    add_update_tests(add_case(suite, "update"));
    add_drift_tests(add_case(suite, "drift"));
    add_lagging_tests(add_case(suite, "lagging"));
    add_input_tests(add_case(suite, "input"));
    add_success_tests(add_case(suite, "success"));
    add_barrier_tests(add_case(suite, "barrier"));
    add_scale_tests(add_case(suite, "scale"));
    add_singular_tests(add_case(suite, "singular"));
    add_rebuild_tests(add_case(suite, "rebuild"));
    add_cliff_tests(add_case(suite, "cliff"));
    add_error_tests(add_case(suite, "error"));
    add_quality_tests(add_case(suite, "quality"));
    return suite;
}
